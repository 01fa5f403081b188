pragma circom 2.1.5;

include "aes.circom";
include "core/bits.circom";
include "lowmc.circom";
include "mimc.circom";
include "speedy.circom";

// One interface to every cipher. core/bits.circom says what packed and unpacked values are.

// How many signals a packed block has.
function keyproofBlockSignals(cipher) {
    return keyproofPackedSize(keyproofBlockBits(cipher));
}

// How many signals a packed key has.
function keyproofKeySignals(cipher) {
    return keyproofPackedSize(keyproofKeyBits(cipher));
}

// How many signals a key schedule has. Only AES expands its key.
function keyproofScheduleSignals(cipher) {
    if (keyproofFamily(cipher) == keyproofAesFamily()) return 128 * (keyproofRounds(cipher) + 1);
    return keyproofUnpackedSize(keyproofKeyBits(cipher));
}

// The schedule of an unpacked key, which many blocks can share. Does not check its input bits.
template KeyproofScheduleUnchecked(cipher) {
    signal input key[keyproofUnpackedSize(keyproofKeyBits(cipher))];
    signal output schedule[keyproofScheduleSignals(cipher)];

    if (keyproofFamily(cipher) == keyproofAesFamily()) {
        schedule <== KeyproofAesScheduleUnchecked(keyproofKeyBits(cipher), keyproofRounds(cipher))(key);
    } else {
        schedule <== key;
    }
}

// Encrypts an unpacked block under a schedule. Does not check its input bits; if they are bits, so
// are its outputs.
template KeyproofEncryptUnchecked(cipher) {
    var family = keyproofFamily(cipher);
    var size = keyproofUnpackedSize(keyproofBlockBits(cipher));
    signal input schedule[keyproofScheduleSignals(cipher)];
    signal input in[size];
    signal output out[size];

    if (family == keyproofAesFamily()) {
        out <== KeyproofAesUnchecked(keyproofRounds(cipher))(schedule, in);
    } else if (family == keyproofSpeedyFamily()) {
        out <== KeyproofSpeedyUnchecked(keyproofRounds(cipher))(schedule, in);
    } else if (family == keyproofLowmcFamily()) {
        out <== KeyproofLowmcUnchecked(cipher)(schedule, in);
    } else {
        out[0] <== KeyproofMimcEncrypt(cipher)(schedule[0], in[0]);
    }
}

// Encrypts a block given as bits, least significant first. Checks its input bits.
template KeyproofEncryptBits(cipher) {
    var blockBits = keyproofBlockBits(cipher);
    var keyBits = keyproofKeyBits(cipher);
    assert(blockBits > 0); // a field cipher has no bits: use KeyproofEncrypt
    signal input key[keyBits];
    signal input in[blockBits];
    signal output out[blockBits];

    KeyproofAssertBits(keyBits)(key);
    KeyproofAssertBits(blockBits)(in);
    out <== KeyproofEncryptUnchecked(cipher)(KeyproofScheduleUnchecked(cipher)(key), in);
}

// Encrypts a packed block under a packed key. Checks its inputs' range and bits.
template KeyproofEncrypt(cipher) {
    var blockBits = keyproofBlockBits(cipher);
    var keyBits = keyproofKeyBits(cipher);
    signal input key[keyproofPackedSize(keyBits)];
    signal input in[keyproofPackedSize(blockBits)];
    signal output out[keyproofPackedSize(blockBits)];

    signal schedule[keyproofScheduleSignals(cipher)] <== KeyproofScheduleUnchecked(cipher)(KeyproofUnpack(keyBits)(key));
    signal plaintext[keyproofUnpackedSize(blockBits)] <== KeyproofUnpack(blockBits)(in);
    out <== KeyproofPackUnchecked(blockBits)(KeyproofEncryptUnchecked(cipher)(schedule, plaintext));
}

// What modes mix unpacked blocks with: XOR, or addition in a field. Does not check its input bits.
template KeyproofCombineUnchecked(bits) {
    signal input left[keyproofUnpackedSize(bits)];
    signal input right[keyproofUnpackedSize(bits)];
    signal output out[keyproofUnpackedSize(bits)];

    if (bits == 0) out[0] <== left[0] + right[0];
    for (var i = 0; i < bits; i++) out[i] <== left[i] + right[i] - 2 * left[i] * right[i];
}

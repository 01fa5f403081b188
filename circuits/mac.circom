pragma circom 2.1.5;

include "cipher.circom";

// MACs of a message of a fixed number of bytes. The message is cut into chunks, of as many whole
// bytes as a block holds, or 31 for a field cipher. Each chunk is the big-endian integer of its
// bytes, packed. A short last chunk has its real bytes only: its padding is a constant of the circuit.

// CBC-MAC after one block that holds the length in bytes.
function keyproofPrefixed() { return 1; }
// CBC-MAC of whole chunks. Safe only if every message under a key has the same length.
function keyproofCbcMac() { return 2; }
// AES-CMAC.
function keyproofCmac() { return 3; }

function keyproofChunkBytes(blockBits) {
    return blockBits == 0 ? 31 : blockBits \ 8;
}

// How many signals `bytes` bytes of one chunk take.
function keyproofChunkSize(blockBits, bytes) {
    return bytes == 0 ? 0 : keyproofPackedSize(8 * bytes);
}

// How many signals a message takes.
function keyproofMessageSignals(cipher, bytes) {
    var blockBits = keyproofBlockBits(cipher);
    var whole = keyproofChunkBytes(blockBits);
    return (bytes \ whole) * keyproofChunkSize(blockBits, whole) + keyproofChunkSize(blockBits, bytes % whole);
}

// The unpacked block of a chunk with `bytes` real bytes, then the bit `marker`, then zeros.
// Checks a bit cipher's chunk, but not the range of a field cipher's.
template KeyproofChunkUnchecked(blockBits, bytes, marker) {
    var padding = 8 * (keyproofChunkBytes(blockBits) - bytes);
    signal input in[keyproofChunkSize(blockBits, bytes)];
    signal output out[keyproofUnpackedSize(blockBits)];

    if (blockBits == 0) {
        out[0] <== in[0] * (1 << padding);
    } else {
        signal real[8 * bytes];
        if (bytes > 0) real <== KeyproofUnpack(8 * bytes)(in);
        for (var i = 0; i < blockBits; i++) {
            if (i >= padding && i < padding + 8 * bytes) {
                out[i] <== real[i - padding];
            } else {
                out[i] <== i + 1 == padding ? marker : 0;
            }
        }
    }
}

// Multiplies by x in CMAC's field, mod x^128 + x^7 + x^2 + x + 1. Does not check its input bits.
template KeyproofCmacDoubleUnchecked() {
    signal input in[128];
    signal output out[128];

    out[0] <== in[127];
    for (var i = 1; i < 128; i++) {
        if ((0x87 >> i) & 1) {
            out[i] <== KeyproofXorUnchecked(2, 0)([in[i - 1], in[127]]);
        } else {
            out[i] <== in[i - 1];
        }
    }
}

// CMAC's subkey: K1 for a whole last block, and K2 for a padded one. Does not check its input bits.
template KeyproofCmacSubkeyUnchecked(cipher, padded) {
    assert(keyproofFamily(cipher) == keyproofAesFamily()); // cmac needs AES
    signal input schedule[keyproofScheduleSignals(cipher)];
    signal output out[128];

    var zero[128];
    signal first[128] <== KeyproofCmacDoubleUnchecked()(KeyproofEncryptUnchecked(cipher)(schedule, zero));
    if (padded) {
        out <== KeyproofCmacDoubleUnchecked()(first);
    } else {
        out <== first;
    }
}

// KeyproofMac for a message that the verifier supplies. It checks the key and a bit cipher's
// message, but not that a field cipher's chunks fit in their bytes.
template KeyproofMacUnchecked(cipher, mode, bytes) {
    var bits = keyproofBlockBits(cipher);
    var keyBits = keyproofKeyBits(cipher);
    var size = keyproofUnpackedSize(bits);
    var whole = keyproofChunkBytes(bits);
    var prefixed = mode == keyproofPrefixed();
    var cmac = mode == keyproofCmac();
    assert(prefixed || cmac || mode == keyproofCbcMac()); // the mode is keyproofPrefixed(), keyproofCbcMac() or keyproofCmac()
    assert(prefixed || cmac || (bytes > 0 && bytes % whole == 0)); // cbc-mac takes one or more whole chunks
    assert(!prefixed || bits == 0 || bits >= 64 || bytes >> bits == 0); // the length must fit in a block

    signal input key[keyproofPackedSize(keyBits)];
    signal input message[keyproofMessageSignals(cipher, bytes)];
    signal output tag[keyproofPackedSize(bits)];

    signal schedule[keyproofScheduleSignals(cipher)] <== KeyproofScheduleUnchecked(cipher)(KeyproofUnpack(keyBits)(key));

    var chunks = cmac && bytes == 0 ? 1 : (bytes + whole - 1) \ whole;
    var steps = prefixed + chunks;
    signal state[steps][size];
    if (prefixed) {
        var length[size];
        for (var i = 0; i < size && i < 64; i++) length[i] = bits == 0 ? bytes : (bytes >> i) & 1;
        state[0] <== KeyproofEncryptUnchecked(cipher)(schedule, length);
    }

    component chunk[chunks];
    signal block[chunks][size];
    for (var i = 0; i < chunks; i++) {
        var real = bytes - i * whole < whole ? bytes - i * whole : whole;
        chunk[i] = KeyproofChunkUnchecked(bits, real, cmac);
        for (var j = 0; j < keyproofChunkSize(bits, real); j++) {
            chunk[i].in[j] <== message[i * keyproofChunkSize(bits, whole) + j];
        }
        if (cmac && i == chunks - 1) {
            block[i] <== KeyproofCombineUnchecked(bits)(chunk[i].out, KeyproofCmacSubkeyUnchecked(cipher, real < whole)(schedule));
        } else {
            block[i] <== chunk[i].out;
        }

        var step = prefixed + i;
        if (step == 0) {
            state[0] <== KeyproofEncryptUnchecked(cipher)(schedule, block[0]);
        } else {
            state[step] <== KeyproofEncryptUnchecked(cipher)(schedule, KeyproofCombineUnchecked(bits)(state[step - 1], block[i]));
        }
    }
    tag <== KeyproofPackUnchecked(bits)(state[steps - 1]);
}

// The packed tag of a message of `bytes` bytes, in one of the three modes. Checks its inputs' range and bits.
template KeyproofMac(cipher, mode, bytes) {
    var count = keyproofMessageSignals(cipher, bytes);
    signal input key[keyproofKeySignals(cipher)];
    signal input message[count];
    signal output tag[keyproofBlockSignals(cipher)];

    if (keyproofBlockBits(cipher) == 0) {
        for (var i = 0; i < count; i++) _ <== KeyproofToBits(8 * (bytes - 31 * i < 31 ? bytes - 31 * i : 31))(message[i]);
    }
    tag <== KeyproofMacUnchecked(cipher, mode, bytes)(key, message);
}

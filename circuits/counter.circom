pragma circom 2.1.5;

include "cipher.circom";

// The unpacked block nonce + step, mod 2^bits or in the field. Checks the nonce's range only when
// `step` is 0, so use it beside that one.
template KeyproofCounterUnchecked(bits, step) {
    var limbs = keyproofPackedSize(bits);
    signal input nonce[limbs];
    signal output out[keyproofUnpackedSize(bits)];

    if (step == 0) {
        out <== KeyproofUnpack(bits)(nonce);
    } else if (bits == 0) {
        out[0] <== nonce[0] + step;
    } else {
        assert(step >> keyproofLimbBits(bits, 0) == 0); // more blocks than counters would reuse the keystream
        // A limb and its carry are both below 2^count, so their sum has one more bit.
        component sum[limbs];
        var carry = step;
        for (var limb = 0; limb < limbs; limb++) {
            var count = keyproofLimbBits(bits, limb);
            sum[limb] = KeyproofToBits(count + 1);
            sum[limb].in <== nonce[limb] + carry;
            for (var i = 0; i < count; i++) out[128 * limb + i] <== sum[limb].out[i];
            carry = sum[limb].out[count];
        }
        // The counter wraps.
        var last = limbs - 1;
        _ <== sum[last].out[keyproofLimbBits(bits, last)];
    }
}

// Counter mode on packed blocks: out[i] is in[i] combined with E_key(nonce + i). Checks its inputs'
// range and bits. To prove a decryption, give the plaintext as `in` and constrain `out`.
template KeyproofCounterMode(cipher, blocks) {
    assert(blocks >= 1);
    var bits = keyproofBlockBits(cipher);
    var keyBits = keyproofKeyBits(cipher);
    signal input key[keyproofPackedSize(keyBits)];
    signal input nonce[keyproofPackedSize(bits)];
    signal input in[blocks][keyproofPackedSize(bits)];
    signal output out[blocks][keyproofPackedSize(bits)];

    signal schedule[keyproofScheduleSignals(cipher)] <== KeyproofScheduleUnchecked(cipher)(KeyproofUnpack(keyBits)(key));
    signal plaintext[blocks][keyproofUnpackedSize(bits)];
    signal counter[blocks][keyproofUnpackedSize(bits)];
    signal keystream[blocks][keyproofUnpackedSize(bits)];
    for (var i = 0; i < blocks; i++) {
        plaintext[i] <== KeyproofUnpack(bits)(in[i]);
        counter[i] <== KeyproofCounterUnchecked(bits, i)(nonce);
        keystream[i] <== KeyproofEncryptUnchecked(cipher)(schedule, counter[i]);
        out[i] <== KeyproofPackUnchecked(bits)(KeyproofCombineUnchecked(bits)(plaintext[i], keystream[i]));
    }
}

pragma circom 2.1.5;

include "core/descriptor.circom";
include "generated/mimc.circom";

// MiMC. Every signal is a field element, so there are no bits to check. `cipher` is mimc5_bn254()
// or mimc5_bls12_381(), which are gnark's, or mimc7_bn254(), which is circomlib's.
// Their descriptors go on with the exponent, its inverse mod p - 1, whether p is the compiler's
// prime, and the round constants.

// out = E_key(in): x becomes (x + key + c)^exponent for each round constant c, and then x + key.
template KeyproofMimcEncrypt(cipher) {
    assert(keyproofFamily(cipher) == keyproofMimcFamily()); // this template needs a MiMC cipher
    var isInItsField = cipher[6];
    assert(isInItsField); // a bn254 MiMC needs --prime bn128, and a bls12_381 one needs --prime bls12381
    var rounds = keyproofRounds(cipher);
    var exponent = cipher[4];
    var evenPowers = exponent \ 2;

    signal input key;
    signal input in;
    signal output out;
    signal even[rounds][evenPowers];
    signal state[rounds - 1];

    var x = in;
    for (var round = 0; round < rounds; round++) {
        var base = x + key + cipher[7 + round];
        even[round][0] <== base * base;
        for (var i = 1; i < evenPowers; i++) even[round][i] <== even[round][i - 1] * even[round][0];
        if (round < rounds - 1) {
            state[round] <== even[round][evenPowers - 1] * base;
            x = state[round];
        } else {
            out <== even[round][evenPowers - 1] * base + key;
        }
    }
}

function keyproofMimcInverse(cipher, key, ciphertext) {
    var x = ciphertext - key;
    for (var round = keyproofRounds(cipher) - 1; round >= 0; round--) x = x ** cipher[5] - key - cipher[7 + round];
    return x;
}

// out = D_key(in). The output is a hint that must encrypt to `in`, and E_key is a permutation.
template KeyproofMimcDecrypt(cipher) {
    signal input key;
    signal input in;
    signal output out;

    out <-- keyproofMimcInverse(cipher, key, in);
    signal encrypted <== KeyproofMimcEncrypt(cipher)(key, out);
    encrypted === in;
}

// Miyaguchi-Preneel from the state `key`: gnark's hash, whose key is 0, and circomlib's MultiMiMC7.
// It has no padding and can be extended, so it is no MAC.
template KeyproofMimcHash(cipher, count) {
    assert(count >= 1);
    signal input key;
    signal input in[count];
    signal output out;
    signal encrypted[count];

    var state = key;
    for (var i = 0; i < count; i++) {
        encrypted[i] <== KeyproofMimcEncrypt(cipher)(state, in[i]);
        state += in[i] + encrypted[i];
    }
    out <== state;
}

// circomlib's 220-round Feistel permutation, on bn128 only.
template KeyproofMimcFeistel() {
    var rounds = 220;
    var constants[rounds] = keyproofMimcFeistelConstants();

    signal input key;
    signal input in[2];
    signal output out[2];
    signal square[rounds];
    signal fourth[rounds];
    signal mixed[rounds];

    var left = in[0];
    var right = in[1];
    for (var round = 0; round < rounds; round++) {
        var base = left + key + constants[round];
        square[round] <== base * base;
        fourth[round] <== square[round] * square[round];
        mixed[round] <== fourth[round] * base + right;
        right = left;
        left = mixed[round];
    }
    // The last round does not swap.
    out <== [right, left];
}

// circomlib's MiMCSponge, on bn128 only. It has no padding.
template KeyproofMimcSponge(inputCount, outputCount) {
    assert(inputCount >= 1 && outputCount >= 1);
    var steps = inputCount + outputCount - 1;

    signal input key;
    signal input in[inputCount];
    signal output out[outputCount];
    signal permuted[steps][2];

    var state[2] = [0, 0];
    for (var step = 0; step < steps; step++) {
        if (step < inputCount) state[0] += in[step];
        permuted[step] <== KeyproofMimcFeistel()(key, state);
        state = permuted[step];
        if (step >= inputCount - 1) out[step - inputCount + 1] <== state[0];
    }
}

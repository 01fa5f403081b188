pragma circom 2.1.5;

include "core/babyjubjub.circom";
include "core/bits.circom";
include "mimc.circom";

// One step of the MiMC hash, left + right + E_left(right), which is collision resistant in both
// inputs together. With a secret on the left it is a pseudorandom function of the right. Any two
// field elements will do, so there is nothing to check.
template KeyproofMimcCompress() {
    signal input left;
    signal input right;
    signal output out;

    out <== KeyproofMimcHash(mimc5_bn254(), 1)(left, [right]);
}

// Verifiable encryption of `count` field elements to a Baby Jubjub public key, on bn128 only. The
// envelope is the ephemeral point's x and y, the ciphertext and a tag. Whoever knows the recipient's
// secret gets `message` from it, whatever the prover chose. Checks its inputs' range and order.
// The message stays secret only if `ephemeral` is 248 random bits that are never used again.
template KeyproofEncryptTo(count) {
    assert(count >= 1);
    signal input recipient[2];
    signal input ephemeral;
    signal input message[count];
    signal output envelope[count + 3];

    // The recipient is s G for some s, so the prover's r (s G) is the recipient's s (r G). A key of
    // small or mixed order would have no s.
    KeyproofBabyAssertPrimeOrder()(recipient);
    // Both products take the same checked bits.
    signal bits[keyproofBabyScalarBits()] <== KeyproofToBits(keyproofBabyScalarBits())(ephemeral);
    signal point[2] <== KeyproofBabyMultiplyBaseUnchecked()(bits);
    signal shared[2] <== KeyproofBabyMultiplyUnchecked()(bits, recipient);
    // With r = 0 the shared point would be the identity, which everyone knows.
    _ <== KeyproofInverse()(point[0]);
    // A point of order l is known by its x.
    _ <== shared[1];
    signal key <== KeyproofMimcCompress()(shared[0], point[0]);

    // The key serves once, so counters start at 0. The first two blocks key a polynomial tag, as in
    // GCM, which a change to the ciphertext survives with a chance of (count + 1) / p. The leading
    // term binds the length: without it, zeros could be put in front.
    signal stream[count + 2];
    for (var i = 0; i < count + 2; i++) stream[i] <== KeyproofMimcEncrypt(mimc5_bn254())(key, i);
    signal horner[count];
    var sum = stream[0];
    for (var i = 0; i < count; i++) {
        envelope[2 + i] <== message[i] + stream[2 + i];
        horner[i] <== (sum + envelope[2 + i]) * stream[0];
        sum = horner[i];
    }
    envelope[0] <== point[0];
    envelope[1] <== point[1];
    envelope[count + 2] <== sum + stream[1];
}

pragma circom 2.1.5;

// The compiler reduces every literal, so a prime's own value is 0 in its field and in no other.

function keyproofIsBn254() {
    return 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001 == 0;
}

function keyproofIsBls12381() {
    return 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001 == 0;
}

// S-box coefficients hold for one field only, and a decomposition is unique only in a field that
// is wider than it. So this stops the compiler on any other prime, and otherwise returns 1.
function keyproofCheckPrime() {
    assert(keyproofIsBn254() || keyproofIsBls12381()); // keyproof needs --prime bn128 or --prime bls12381
    return 1;
}

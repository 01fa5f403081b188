pragma circom 2.1.5;

include "core/field.circom";

// Euler's criterion. The integer division reads -1 as p - 1.
function keyproofIsSquare(x) {
    return x ** ((-1) \ 2) == 1;
}

// No square in either of our fields, nor modulo the primes of Ethereum's challenges, which lets the
// tests hold these very constraints against the challenges' bits.
function keyproofNonResidue() {
    return 47;
}

// A root of a non-zero square, by Tonelli and Shanks. p - 1 is odd * 2^twos.
function keyproofSquareRoot(x) {
    var odd = -1;
    var twos = 0;
    while (odd % 2 == 0) {
        odd = odd \ 2;
        twos++;
    }
    var root = x ** ((odd + 1) \ 2);
    var excess = x ** odd; // root^2 = x * excess, and each turn halves the bound on its order
    var unity = keyproofNonResidue() ** odd;
    for (var order = twos - 1; order > 0; order--) {
        if (excess ** (2 ** (order - 1)) != 1) {
            root *= unity;
            excess *= unity * unity;
        }
        unity *= unity;
    }
    return root;
}

// The Legendre PRF, in 3 constraints a bit: out[i] is 1 if key + in[i] is a square, and 0 if not.
// Checks that no such sum is zero, which has no bit.
template KeyproofLegendre(count) {
    assert(keyproofCheckPrime());
    var nonResidue = keyproofNonResidue();
    assert(!keyproofIsSquare(nonResidue));
    signal input key;
    signal input in[count];
    signal output out[count];

    signal root[count];
    signal square[count];
    for (var i = 0; i < count; i++) {
        var sum = key + in[i];
        assert(sum != 0); // key + in[i] is zero, which has no Legendre bit
        out[i] <-- keyproofIsSquare(sum);
        var character = nonResidue + (1 - nonResidue) * out[i];
        root[i] <-- keyproofSquareRoot(character / sum);

        // sum * root^2 is 1 if the bit is set, and a non-residue if not. Neither is zero, so neither
        // is sum or root, and a non-zero square leaves sum's quadratic character as it is.
        out[i] * (out[i] - 1) === 0;
        square[i] <== root[i] * root[i];
        sum * square[i] === character;
    }
}

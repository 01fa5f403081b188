pragma circom 2.1.5;

include "core/descriptor.circom";
include "core/field.circom";

// LowMC. Only the S-boxes' inputs and the ciphertext get wires. Each of those bits is the parity of
// a sum of earlier "sources": key bits, then plaintext bits, then S-boxes. Any Boolean function of
// one S-box's three inputs is linear in their products, so a whole S-box adds just 0 or 1 to a sum.
//
// Sums are taken in groups, each in its own lane of one field element. An instance's descriptor,
// which `keyproof-circom lowmc` derives from its matrices, goes on after the usual four entries:
//
//     the layout's version, S-boxes per round, bits per lane, number of groups, then for each group:
//     lanes, widths, flips, first source, number of sources, and one word for each source.
//
// `widths`, `flips` and the words are split into lanes too. A lane of `widths` is the bit length of
// the lane's largest sum, and one of `flips` is the constant to XOR in. A lane of a word is 1 to add
// a key or plaintext bit. For an S-box its bit x - 1 is what to add when the input is x.

// The parity of each lane of `sums`, XORed with the lane's flip. Checks that each lane fits its width.
template KeyproofLaneParities(stride, lanes, widths, flips) {
    assert(keyproofCheckPrime());
    assert(stride * lanes <= 252); // a wider sum could wrap, and have a second set of bits

    var width[lanes];
    var carryCount = 0;
    for (var lane = 0; lane < lanes; lane++) {
        width[lane] = (widths >> (stride * lane)) % (1 << stride);
        assert(width[lane] >= 1 && width[lane] <= stride);
        carryCount += width[lane] - 1;
    }

    signal input sums;
    signal output out[lanes];
    signal carries[carryCount];

    // Every bit has its own power of two, so the decomposition is unique.
    var total = 0;
    var carry = 0;
    for (var lane = 0; lane < lanes; lane++) {
        var shift = stride * lane;
        var flip = (flips >> shift) & 1;
        out[lane] <-- ((sums >> shift) & 1) ^ flip;
        out[lane] * (out[lane] - 1) === 0;
        var sum = flip + (1 - 2 * flip) * out[lane];
        for (var i = 1; i < width[lane]; i++) {
            carries[carry] <-- (sums >> (shift + i)) & 1;
            carries[carry] * (carries[carry] - 1) === 0;
            sum += carries[carry] * (1 << i);
            carry++;
        }
        total += sum * (1 << shift);
    }
    total === sums;
}

// Encrypts one block; bit i has weight 2^i. Does not check its input bits.
template KeyproofLowmcUnchecked(cipher) {
    assert(cipher[4] == 1); // this LowMC file comes from a newer keyproof: upgrade the package
    var blockBits = keyproofBlockBits(cipher);
    var keyBits = keyproofKeyBits(cipher);
    var sboxes = keyproofRounds(cipher) * cipher[5];
    var stride = cipher[6];
    var groups = cipher[7];

    signal input key[keyBits];
    signal input in[blockBits];
    signal output out[blockBits];
    // For an S-box with input bits a, b and c, where c is the lowest: c, b, a, then bc, ac, ab and abc.
    signal monomials[sboxes][7];

    // The lowest bit of every lane.
    var ones = 0;
    for (var shift = 0; shift + stride <= 252; shift += stride) ones += 1 << shift;

    component parities[groups];
    var at = 8;
    var done = 0;
    for (var group = 0; group < groups; group++) {
        var lanes = cipher[at];
        parities[group] = KeyproofLaneParities(stride, lanes, cipher[at + 1], cipher[at + 2]);
        var source = cipher[at + 3];
        var end = source + cipher[at + 4];
        at += 5;

        // The compiler copies a sum whenever it grows, so this one grows by parts.
        var sums = 0;
        while (source < end) {
            var part = 0;
            for (var i = 0; i < 12 && source < end; i++) {
                var word = cipher[at];
                if (source < keyBits) {
                    part += word * key[source];
                } else if (source < keyBits + blockBits) {
                    part += word * in[source - keyBits];
                } else {
                    // From the values at the inputs 1 to 7 to the monomials' coefficients.
                    var m[7] = monomials[source - keyBits - blockBits];
                    var c = word & ones;
                    var b = (word >> 1) & ones;
                    var a = (word >> 3) & ones;
                    var bc = ((word >> 2) & ones) - b - c;
                    var ac = ((word >> 4) & ones) - a - c;
                    var ab = ((word >> 5) & ones) - a - b;
                    var abc = ((word >> 6) & ones) - a - b - c - bc - ac - ab;
                    part += c * m[0] + b * m[1] + a * m[2] + bc * m[3] + ac * m[4] + ab * m[5] + abc * m[6];
                }
                source++;
                at++;
            }
            sums += part;
        }
        parities[group].sums <== sums;

        // The lanes give the S-boxes' input bits in order, and then the ciphertext's.
        for (var lane = 0; lane < lanes; lane++) {
            var s = done \ 3;
            if (s < sboxes) {
                monomials[s][done % 3] <== parities[group].out[lane];
                if (done % 3 == 2) {
                    monomials[s][3] <== monomials[s][1] * monomials[s][0];
                    monomials[s][4] <== monomials[s][2] * monomials[s][0];
                    monomials[s][5] <== monomials[s][2] * monomials[s][1];
                    monomials[s][6] <== monomials[s][5] * monomials[s][0];
                }
            } else {
                out[done - 3 * sboxes] <== parities[group].out[lane];
            }
            done++;
        }
    }
}

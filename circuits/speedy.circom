pragma circom 2.1.5;

include "core/descriptor.circom";
include "core/xor.circom";
include "generated/speedy.circom";

// SPEEDY-r-192. Inside this file bits are numbered as in the paper: bit 6 i + j is row i, column j,
// and bit 0 is the most significant. KeyproofSpeedyUnchecked's own signals start with the least.

function keyproofSpeedy(rounds) {
    return [keyproofSpeedyFamily(), 192, 192, rounds];
}

function speedy_5_192() { return keyproofSpeedy(5); }
function speedy_6_192() { return keyproofSpeedy(6); }
function speedy_7_192() { return keyproofSpeedy(7); }

// Where ShiftColumns takes bit t from.
function keyproofSpeedyShifted(t) {
    return (t + 6 * (t % 6)) % 192;
}

// SubBox on each row; column 0 is the S-box's most significant bit. Does not check its input bits.
template KeyproofSpeedySubBoxUnchecked() {
    signal input in[192];
    signal output out[192];

    component sbox[32];
    for (var i = 0; i < 32; i++) {
        sbox[i] = KeyproofSpeedySboxUnchecked();
        for (var j = 0; j < 6; j++) sbox[i].in[5 - j] <== in[6 * i + j];
        for (var j = 0; j < 6; j++) out[6 * i + j] <== sbox[i].out[5 - j];
    }
}

// MixColumns, the round constant and the next round's key. Does not check its input bits.
//
// Row i is the XOR of the rows at offsets 0, 1, 5, 9, 15, 21 and 26. Offsets 0, 15 and 21 of row i
// are offsets 26, 9 and 15 of row i + 6, so rows 0 and 1 mod 4 each share a triple with that row.
template KeyproofSpeedyMixUnchecked(round) {
    signal input in[192];
    signal input key[192];
    signal output out[192];
    signal triple[16][6];

    var constant = keyproofSpeedyRoundConstant(round);
    var unshared[2][4] = [[1, 5, 9, 26], [0, 1, 5, 21]];
    for (var pair = 0; pair < 16; pair++) {
        var i = 4 * (pair \ 2) + pair % 2;
        for (var j = 0; j < 6; j++) {
            var column[32];
            for (var offset = 0; offset < 32; offset++) column[offset] = in[6 * ((i + offset) % 32) + j];
            triple[pair][j] <== KeyproofXorUnchecked(3, 0)([column[0], column[15], column[21]]);
            for (var side = 0; side < 2; side++) {
                var t = 6 * ((i + 6 * side) % 32) + j;
                var terms[6] = [0, 0, 0, 0, triple[pair][j], key[t]];
                for (var n = 0; n < 4; n++) terms[n] = column[6 * side + unshared[side][n]];
                out[t] <== KeyproofXorUnchecked(6, (constant >> (191 - t)) & 1)(terms);
            }
        }
    }
}

// Encrypts one block. Does not check its input bits.
template KeyproofSpeedyUnchecked(rounds) {
    assert(rounds >= 1 && rounds <= 9); // SPEEDY takes 1 to 9 rounds
    signal input key[192];
    signal input in[192];
    signal output out[192];

    // The key schedule only moves bits. It follows the designers' code; the paper's formula is its inverse.
    var roundKey[rounds + 1][192];
    for (var t = 0; t < 192; t++) roundKey[0][t] = key[191 - t];
    for (var round = 0; round < rounds; round++) {
        for (var t = 0; t < 192; t++) roundKey[round + 1][t] = roundKey[round][(7 * t + 1) % 192];
    }

    component first[rounds];
    component second[rounds];
    component mix[rounds - 1];
    for (var round = 0; round < rounds; round++) {
        first[round] = KeyproofSpeedySubBoxUnchecked();
        if (round == 0) {
            for (var t = 0; t < 192; t++) first[0].in[t] <== KeyproofXorUnchecked(2, 0)([in[191 - t], roundKey[0][t]]);
        } else {
            first[round].in <== mix[round - 1].out;
        }

        second[round] = KeyproofSpeedySubBoxUnchecked();
        for (var t = 0; t < 192; t++) second[round].in[t] <== first[round].out[keyproofSpeedyShifted(t)];

        if (round < rounds - 1) {
            mix[round] = KeyproofSpeedyMixUnchecked(round);
            mix[round].key <== roundKey[round + 1];
            for (var t = 0; t < 192; t++) mix[round].in[t] <== second[round].out[keyproofSpeedyShifted(t)];
        }
    }

    for (var t = 0; t < 192; t++) {
        out[191 - t] <== KeyproofXorUnchecked(2, 0)([second[rounds - 1].out[t], roundKey[rounds][t]]);
    }
}

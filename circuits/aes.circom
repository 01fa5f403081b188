pragma circom 2.1.5;

include "core/descriptor.circom";
include "core/xor.circom";
include "generated/aes.circom";

// AES, as in FIPS 197. A block or key is the big-endian integer of its bytes, and its bits start
// with the least significant: bit b of byte j of a block is at 8 (15 - j) + b.

function aes_128() { return [keyproofAesFamily(), 128, 128, 10]; }
function aes_256() { return [keyproofAesFamily(), 128, 256, 14]; }

// KeyExpansion. Bit b of byte j of the expanded key is schedule[8 j + b]. Does not check its input bits.
template KeyproofAesScheduleUnchecked(keyBits, rounds) {
    var keyWords = keyBits \ 32;
    var words = 4 * (rounds + 1);
    signal input key[keyBits];
    signal output schedule[32 * words];

    for (var j = 0; j < 4 * keyWords; j++) {
        for (var b = 0; b < 8; b++) schedule[8 * j + b] <== key[keyBits - 8 * (j + 1) + b];
    }

    component subWord[words][4];
    var rcon = 1;
    for (var i = keyWords; i < words; i++) {
        var rotate = i % keyWords == 0;
        var substitute = i % 4 == 0;
        for (var j = 0; j < 4; j++) {
            var temp[8];
            for (var b = 0; b < 8; b++) temp[b] = schedule[32 * (i - 1) + 8 * ((j + rotate) % 4) + b];
            if (substitute) {
                subWord[i][j] = KeyproofAesSboxUnchecked();
                subWord[i][j].in <== temp;
                temp = subWord[i][j].out;
            }
            var constant = rotate && j == 0 ? rcon : 0;
            for (var b = 0; b < 8; b++) {
                var at = 32 * i + 8 * j + b;
                schedule[at] <== KeyproofXorUnchecked(2, (constant >> b) & 1)([schedule[at - keyBits], temp[b]]);
            }
        }
        if (rotate) rcon = (rcon << 1) ^ (0x11b * (rcon >> 7));
    }
}

// MixColumns and AddRoundKey on one column. Does not check its input bits.
//
// Row r becomes xtime(in[r] + in[r + 1]) + in[r + 1] + in[r + 2] + in[r + 3] + key[r], where xtime
// shifts left and feeds the top bit back into the bits of 0x1b.
template KeyproofAesColumnUnchecked() {
    signal input in[4][8];
    signal input key[4][8];
    signal output out[4][8];
    signal top[4];

    component sum[4][8];
    for (var r = 0; r < 4; r++) {
        var next = (r + 1) % 4;
        top[r] <== KeyproofXorUnchecked(2, 0)([in[r][7], in[next][7]]);
        for (var b = 0; b < 8; b++) {
            var feedback = (0x1b >> b) & 1;
            var count = 4 + feedback + 2 * (b > 0);
            sum[r][b] = KeyproofXorUnchecked(count, 0);
            sum[r][b].in[0] <== key[r][b];
            for (var i = 1; i < 4; i++) sum[r][b].in[i] <== in[(r + i) % 4][b];
            if (b > 0) {
                sum[r][b].in[4] <== in[r][b - 1];
                sum[r][b].in[5] <== in[next][b - 1];
            }
            if (feedback) sum[r][b].in[count - 1] <== top[r];
            out[r][b] <== sum[r][b].out;
        }
    }
}

// Encrypts one block under an expanded key. Does not check its input bits.
template KeyproofAesUnchecked(rounds) {
    signal input schedule[128 * (rounds + 1)];
    signal input in[128];
    signal output out[128];

    // By round, column, row and bit.
    signal state[rounds][4][4][8];
    signal shifted[rounds][4][4][8];
    var roundKey[rounds + 1][4][4][8];

    for (var j = 0; j < 16; j++) {
        for (var b = 0; b < 8; b++) {
            for (var round = 0; round <= rounds; round++) {
                roundKey[round][j \ 4][j % 4][b] = schedule[128 * round + 8 * j + b];
            }
            state[0][j \ 4][j % 4][b] <== KeyproofXorUnchecked(2, 0)([in[8 * (15 - j) + b], schedule[8 * j + b]]);
        }
    }

    for (var round = 0; round < rounds; round++) {
        for (var c = 0; c < 4; c++) {
            // SubBytes and ShiftRows.
            for (var r = 0; r < 4; r++) shifted[round][c][r] <== KeyproofAesSboxUnchecked()(state[round][(c + r) % 4][r]);
            if (round < rounds - 1) {
                state[round + 1][c] <== KeyproofAesColumnUnchecked()(shifted[round][c], roundKey[round + 1][c]);
            }
        }
    }

    for (var j = 0; j < 16; j++) {
        for (var b = 0; b < 8; b++) {
            var last = shifted[rounds - 1][j \ 4][j % 4][b];
            out[8 * (15 - j) + b] <== KeyproofXorUnchecked(2, 0)([last, roundKey[rounds][j \ 4][j % 4][b]]);
        }
    }
}

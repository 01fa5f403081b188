pragma circom 2.1.5;

// The XOR of 2 to 7 bits and the constant bit `flip`, in one constraint up to 3 bits and in two
// beyond. Does not check its input bits. If they are bits, so is the output: each last constraint
// is linear in the parity, with a coefficient that no sum of bits makes zero.
template KeyproofXorUnchecked(count, flip) {
    assert(count >= 2 && count <= 7);
    signal input in[count];
    signal output out;

    var sum = 0;
    for (var i = 0; i < count; i++) sum += in[i];
    out <-- (sum + flip) & 1;
    var parity = flip + (1 - 2 * flip) * out;

    if (count == 2) {
        2 * in[0] * in[1] === sum - parity;
    } else if (count == 3) {
        // The parity's coefficient is 2 sum - 3.
        sum * (2 * parity + 2 - sum) === 3 * parity;
    } else if (count <= 6) {
        // The square is 0 or 4 for an odd sum, and 1 or 9 for an even one. The coefficient is 6 square - 9.
        signal square <== (sum - 3) * (sum - 3);
        square * (6 * parity + square - 10) === 9 * parity - 9;
    } else {
        // `odd` is one of 1, 3, 5, 7 or their negatives, so `cofactor` is unique. The last constraint
        // interpolates the parity over those eight values; its first factor divides 18900.
        var odd = 2 * sum - 7;
        signal cofactor <-- 105 / odd;
        odd * cofactor === 105;
        (105 * odd - 19 * cofactor) * (152 * parity - 76 - 19 * odd + cofactor) === -18900;
    }
}

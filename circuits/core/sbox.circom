pragma circom 2.1.5;

// out = table[in], on `bits` bits, least significant first. Does not check its input bits.
//
// The output is a hint, and a product of `factors` linear forms pins it:
//
//     products[0] = f0 * f1,   products[1] = products[0] * f2,   ...,   products[last] * f_last = 0
//
// forms[i] holds the coefficients of 1, the input bits, the output bits and the earlier products.
// Each form vanishes on some rows of the table and on no other pair of input and output, which the
// generator checks on every pair in each field.
template KeyproofSboxUnchecked(bits, table, factors, forms) {
    signal input in[bits];
    signal output out[bits];
    signal products[factors - 2];

    var index = 0;
    for (var i = 0; i < bits; i++) index += in[i] * (1 << i);
    for (var i = 0; i < bits; i++) {
        out[i] <-- (table[index] >> i) & 1;
        out[i] * (out[i] - 1) === 0;
    }

    var chain;
    for (var f = 0; f < factors; f++) {
        var form = forms[f][0];
        for (var i = 0; i < bits; i++) form += forms[f][1 + i] * in[i] + forms[f][1 + bits + i] * out[i];
        for (var i = 0; i + 1 < f; i++) form += forms[f][1 + 2 * bits + i] * products[i];

        if (f == 0) {
            chain = form;
        } else if (f < factors - 1) {
            products[f - 1] <== chain * form;
            chain = products[f - 1];
        } else {
            chain * form === 0;
        }
    }
}

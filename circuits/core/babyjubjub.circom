pragma circom 2.1.5;

include "field.circom";

// Baby Jubjub (EIP-2494): a x^2 + y^2 = 1 + d x^2 y^2 over BN254's scalar field. A point is [x, y],
// and the identity is [0, 1]. The group has order 8 l, for a prime l above 2^250. Since a is a square
// and d is not, the addition law holds for all points of the curve, and never divides by zero.

function keyproofBabyA() { return 168700; }
function keyproofBabyD() { return 168696; }

// The generator of order l, which circomlib calls BASE8.
function keyproofBabyBase() {
    assert(keyproofIsBn254()); // Baby Jubjub needs --prime bn128
    return [
        5299619240641551281634865583518297030282874472190772894086521144482721001553,
        16950150798460657717958625567821834550301663161624707787222815936182638968203
    ];
}

// Scalars are below 2^248, and so below l: no two of them give the same multiple of the generator.
function keyproofBabyScalarBits() { return 248; }

function keyproofBabySum(p, q) {
    var cross = keyproofBabyD() * p[0] * q[0] * p[1] * q[1];
    var inverse = 1 / (1 - cross * cross);
    return [
        (p[0] * q[1] + p[1] * q[0]) * (1 - cross) * inverse,
        (p[1] * q[1] - keyproofBabyA() * p[0] * q[0]) * (1 + cross) * inverse
    ];
}

// The point of order l whose eighth multiple is `point`, if there is one.
function keyproofBabyEighth(point) {
    var inverseOfEight = 2394026564107420727433200628387514462817212225638746351800188703329891451411;
    var sum[2] = [0, 1];
    for (var i = 250; i >= 0; i--) {
        sum = keyproofBabySum(sum, sum);
        if (((inverseOfEight >> i) & 1) == 1) sum = keyproofBabySum(sum, point);
    }
    return sum;
}

// Checks that `in` is not zero, since only then has it an inverse. A division through an inverse
// costs one constraint more than a hinted quotient, but its result is unique whatever the inputs.
template KeyproofInverse() {
    signal input in;
    signal output out;

    out <-- in == 0 ? 0 : 1 / in;
    out * in === 1;
}

// p + q. Does not check that they are on the curve.
template KeyproofBabyAddUnchecked() {
    signal input p[2];
    signal input q[2];
    signal output out[2];

    var a = keyproofBabyA();
    signal xy <== p[0] * q[1];
    signal yx <== p[1] * q[0];
    // mixed + a xy - yx is p.y q.y - a p.x q.x, for one product in place of two.
    signal mixed <== (p[1] - a * p[0]) * (q[0] + q[1]);
    signal cross <== keyproofBabyD() * xy * yx;
    signal overX <== KeyproofInverse()(1 + cross);
    signal overY <== KeyproofInverse()(1 - cross);
    out[0] <== (xy + yx) * overX;
    out[1] <== (mixed + a * xy - yx) * overY;
}

// 2 p. Does not check that p is on the curve, whose equation turns 1 + d x^2 y^2 into a x^2 + y^2.
template KeyproofBabyDoubleUnchecked() {
    signal input p[2];
    signal output out[2];

    signal axx <== keyproofBabyA() * p[0] * p[0];
    signal yy <== p[1] * p[1];
    signal xy <== p[0] * p[1];
    signal overX <== KeyproofInverse()(axx + yy);
    signal overY <== KeyproofInverse()(2 - axx - yy);
    out[0] <== 2 * xy * overX;
    out[1] <== (yy - axx) * overY;
}

// Checks that `point` has order l. Among such points, x alone tells one from another: the only other
// point with that x is (x, -y), whose order is 2 l.
template KeyproofBabyAssertPrimeOrder() {
    signal input point[2];

    // The hint is on the curve, so the doublings are the group's.
    signal eighth[2] <-- keyproofBabyEighth(point);
    signal xx <== eighth[0] * eighth[0];
    signal yy <== eighth[1] * eighth[1];
    keyproofBabyD() * xx * yy === keyproofBabyA() * xx + yy - 1;

    // Eight times any point of the curve has order l or 1, and the identity has x = 0.
    signal quarter[2] <== KeyproofBabyDoubleUnchecked()(eighth);
    signal half[2] <== KeyproofBabyDoubleUnchecked()(quarter);
    signal whole[2] <== KeyproofBabyDoubleUnchecked()(half);
    whole === point;
    _ <== KeyproofInverse()(point[0]);
}

// A multiple of the generator: the sum of one constant point for each three bits of the scalar,
// least significant first. Does not check its input bits.
template KeyproofBabyMultiplyBaseUnchecked() {
    var count = keyproofBabyScalarBits();
    var windows = (count + 2) \ 3;
    signal input bits[count];
    signal output out[2];

    signal both[windows];
    signal term[windows][2];
    signal sum[windows][2];
    var step[2] = keyproofBabyBase();
    for (var w = 0; w < windows; w++) {
        var table[9][2];
        table[0] = [0, 1];
        for (var k = 1; k <= 8; k++) table[k] = keyproofBabySum(table[k - 1], step);
        step = table[8];

        var high = 0;
        if (3 * w + 2 < count) high = bits[3 * w + 2];
        both[w] <== bits[3 * w] * bits[3 * w + 1];
        // For bits, exactly one of these is 1 and the rest are 0.
        var selects[4] = [1 - bits[3 * w] - bits[3 * w + 1] + both[w], bits[3 * w] - both[w], bits[3 * w + 1] - both[w], both[w]];
        for (var c = 0; c < 2; c++) {
            var lower = 0;
            var upper = 0;
            for (var k = 0; k < 4; k++) {
                lower += selects[k] * table[k][c];
                upper += selects[k] * table[k + 4][c];
            }
            term[w][c] <== lower + high * (upper - lower);
        }
    }
    sum[0] <== term[0];
    for (var w = 1; w < windows; w++) sum[w] <== KeyproofBabyAddUnchecked()(sum[w - 1], term[w]);
    out <== sum[windows - 1];
}

// A multiple of `point`, two bits at a time from the top. Checks neither its bits nor its point.
template KeyproofBabyMultiplyUnchecked() {
    var windows = keyproofBabyScalarBits() \ 2;
    signal input bits[2 * windows];
    signal input point[2];
    signal output out[2];

    var identity[2] = [0, 1];
    signal twice[2] <== KeyproofBabyDoubleUnchecked()(point);
    signal thrice[2] <== KeyproofBabyAddUnchecked()(twice, point);
    signal lower[windows][2];
    signal upper[windows][2];
    signal term[windows][2];
    for (var w = 0; w < windows; w++) {
        // For a bit b, u + b (v - u) is u or v. So the term is 0, 1, 2 or 3 times the point.
        for (var c = 0; c < 2; c++) {
            lower[w][c] <== identity[c] + bits[2 * w] * (point[c] - identity[c]);
            upper[w][c] <== twice[c] + bits[2 * w] * (thrice[c] - twice[c]);
            term[w][c] <== lower[w][c] + bits[2 * w + 1] * (upper[w][c] - lower[w][c]);
        }
    }

    signal sum[windows][2];
    signal doubled[windows - 1][2];
    signal quadrupled[windows - 1][2];
    sum[0] <== term[windows - 1];
    for (var i = 0; i < windows - 1; i++) {
        doubled[i] <== KeyproofBabyDoubleUnchecked()(sum[i]);
        quadrupled[i] <== KeyproofBabyDoubleUnchecked()(doubled[i]);
        sum[i + 1] <== KeyproofBabyAddUnchecked()(quadrupled[i], term[windows - 2 - i]);
    }
    out <== sum[windows - 1];
}

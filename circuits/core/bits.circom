pragma circom 2.1.5;

include "field.circom";

// A value of `bits` bits has two forms. Packed, it is one signal up to 248 bits, and 128-bit limbs
// beyond. Unpacked, it is its bits. Both start with the least significant part. With `bits` = 0
// the value is a field element, which is one signal in either form.

function keyproofPackedSize(bits) {
    return bits <= 248 ? 1 : (bits + 127) \ 128;
}

function keyproofUnpackedSize(bits) {
    return bits == 0 ? 1 : bits;
}

// How many bits packed signal number `limb` holds.
function keyproofLimbBits(bits, limb) {
    if (bits <= 248) return bits;
    return bits - 128 * limb < 128 ? bits - 128 * limb : 128;
}

// Checks that each input is 0 or 1.
template KeyproofAssertBits(count) {
    signal input in[count];
    for (var i = 0; i < count; i++) in[i] * (in[i] - 1) === 0;
}

// The bits of `in`. Checks that it has no more than `count`.
template KeyproofToBits(count) {
    assert(keyproofCheckPrime());
    assert(count <= 252); // a wider sum could wrap, and give a value a second set of bits
    signal input in;
    signal output out[count];

    var sum = 0;
    for (var i = 0; i < count; i++) {
        out[i] <-- (in >> i) & 1;
        out[i] * (out[i] - 1) === 0;
        sum += out[i] * (1 << i);
    }
    sum === in;
}

// From packed to unpacked. Checks that each limb is in range, so limbs cannot overlap.
template KeyproofUnpack(bits) {
    signal input in[keyproofPackedSize(bits)];
    signal output out[keyproofUnpackedSize(bits)];

    if (bits == 0) {
        out <== in;
    } else {
        component limbs[keyproofPackedSize(bits)];
        for (var limb = 0; limb < keyproofPackedSize(bits); limb++) {
            var count = keyproofLimbBits(bits, limb);
            limbs[limb] = KeyproofToBits(count);
            limbs[limb].in <== in[limb];
            for (var i = 0; i < count; i++) out[128 * limb + i] <== limbs[limb].out[i];
        }
    }
}

// From unpacked to packed. Does not check its input bits.
template KeyproofPackUnchecked(bits) {
    signal input in[keyproofUnpackedSize(bits)];
    signal output out[keyproofPackedSize(bits)];

    for (var limb = 0; limb < keyproofPackedSize(bits); limb++) {
        var count = keyproofUnpackedSize(keyproofLimbBits(bits, limb));
        var sum = 0;
        for (var i = 0; i < count; i++) sum += in[128 * limb + i] * (1 << i);
        out[limb] <== sum;
    }
}

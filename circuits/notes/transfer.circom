pragma circom 2.1.5;

include "../envelope.circom";

// The circuit of contracts/PrivateNotes.sol. With h for KeyproofMimcCompress:
//
//     viewing key    v = h(1, spending key), which must be below 2^248
//     address        v G, on Baby Jubjub
//     commitment     h(h(address.x, amount), blinding)
//     nullifier      h(h(h(2, v), commitment), the note's index in the tree)
//     tree node      h(left, right)

function keyproofAmountBits() { return 128; }

// `owner` is the x of an address. The blinding hides it and the amount. It does not check the
// amount's range.
template KeyproofNoteCommitment() {
    signal input owner;
    signal input amount;
    signal input blinding;
    signal output out;

    out <== KeyproofMimcCompress()(KeyproofMimcCompress()(owner, amount), blinding);
}

// The root above `leaf`. Checks that `index` has no more than `depth` bits, so that a place in the
// tree has one index. The depth is fixed, so an inner node cannot pass for a leaf.
template KeyproofMerkleRoot(depth) {
    signal input leaf;
    signal input index;
    signal input siblings[depth];
    signal output out;

    signal isRight[depth] <== KeyproofToBits(depth)(index);
    signal swap[depth];
    signal node[depth + 1];
    node[0] <== leaf;
    for (var i = 0; i < depth; i++) {
        // A bit leaves the pair as it is, or exchanges it.
        swap[i] <== isRight[i] * (siblings[i] - node[i]);
        node[i + 1] <== KeyproofMimcCompress()(node[i] + swap[i], siblings[i] - swap[i]);
    }
    out <== node[depth];
}

// Spends two notes of one owner and makes two. A spent note of amount 0 need not exist.
// The verifier must check that `root` is one of its own, that each nullifier is new and differs from
// the other, and that `deposit` and `withdrawal` are below 2^250.
template KeyproofNoteTransfer(depth) {
    signal input root;
    signal input deposit;
    signal input withdrawal;
    signal input context;

    signal input spendingKey;
    signal input spentAmounts[2];
    signal input spentBlindings[2];
    signal input spentIndices[2];
    signal input spentSiblings[2][depth];
    signal input recipients[2][2];
    signal input amounts[2];
    signal input blindings[2];
    signal input ephemerals[2];

    signal output nullifiers[2];
    signal output commitments[2];
    signal output envelopes[2][5];

    // The context is in a constraint, so every setup binds it.
    signal contextSquare <== context * context;

    // The viewing key is a hash of the spending key, so it does not give a witness. Being below the
    // group's order, it is the only scalar for its address, which so has one nullifier key.
    signal viewingKey <== KeyproofMimcCompress()(1, spendingKey);
    signal address[2] <== KeyproofBabyMultiplyBaseUnchecked()(KeyproofToBits(keyproofBabyScalarBits())(viewingKey));
    _ <== address[1];
    signal nullifierKey <== KeyproofMimcCompress()(2, viewingKey);

    signal spent[2];
    signal roots[2];
    signal keyed[2];
    for (var i = 0; i < 2; i++) {
        spent[i] <== KeyproofNoteCommitment()(address[0], spentAmounts[i], spentBlindings[i]);
        roots[i] <== KeyproofMerkleRoot(depth)(spent[i], spentIndices[i], spentSiblings[i]);
        // A note is in the tree, or is worth nothing.
        spentAmounts[i] * (roots[i] - root) === 0;
        // The leaf fixes the key and the path fixes the index, so a note has one nullifier. The index
        // keeps two equal notes apart, so that a sender cannot pay twice with what spends once.
        keyed[i] <== KeyproofMimcCompress()(nullifierKey, spent[i]);
        nullifiers[i] <== KeyproofMimcCompress()(keyed[i], spentIndices[i]);
    }

    for (var i = 0; i < 2; i++) {
        // The same three signals go into the envelope and the commitment, so the owner can open it.
        envelopes[i] <== KeyproofEncryptTo(2)(recipients[i], ephemerals[i], [amounts[i], blindings[i]]);
        commitments[i] <== KeyproofNoteCommitment()(recipients[i][0], amounts[i], blindings[i]);
    }

    // With every amount below 2^128 neither side wraps, so this holds in the integers.
    for (var i = 0; i < 2; i++) {
        _ <== KeyproofToBits(keyproofAmountBits())(spentAmounts[i]);
        _ <== KeyproofToBits(keyproofAmountBits())(amounts[i]);
    }
    spentAmounts[0] + spentAmounts[1] + deposit === amounts[0] + amounts[1] + withdrawal;
}

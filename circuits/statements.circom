pragma circom 2.1.5;

include "counter.circom";
include "mac.circom";

// Main components. Values are packed. Each statement squares its context, so that the context is
// in a constraint and every proof system binds it.

// The prover knows a key that encrypts `plaintext` to `ciphertext`. Checks its inputs' range and bits.
//
//     component main {public [plaintext, context]} = KeyproofBlockStatement(aes_128());
template KeyproofBlockStatement(cipher) {
    signal input plaintext[keyproofBlockSignals(cipher)];
    signal input context;
    signal input key[keyproofKeySignals(cipher)];
    signal output ciphertext[keyproofBlockSignals(cipher)];

    signal contextSquare <== context * context;
    ciphertext <== KeyproofEncrypt(cipher)(key, plaintext);
}

// The prover knows a key under which `message` has `tag`. Checks its inputs' range and bits, apart
// from a field cipher's chunks, which the verifier computes from the message's bytes.
//
//     component main {public [message, context]} = KeyproofMacStatement(aes_128(), keyproofCmac(), 40);
template KeyproofMacStatement(cipher, mode, bytes) {
    signal input message[keyproofMessageSignals(cipher, bytes)];
    signal input context;
    signal input key[keyproofKeySignals(cipher)];
    signal output tag[keyproofBlockSignals(cipher)];

    signal contextSquare <== context * context;
    tag <== KeyproofMacUnchecked(cipher, mode, bytes)(key, message);
}

// gnark's MiMC hash of a salt and `count` field elements, which hides them if the salt is random
// and secret. It starts from the domain and the count, so one commitment cannot be extended into
// another. There are no bits to check.
template KeyproofCommitment(domain, count) {
    assert(keyproofCheckPrime());
    signal input salt;
    signal input values[count];
    signal output out;

    component hash;
    if (keyproofIsBn254()) {
        hash = KeyproofMimcHash(mimc5_bn254(), count + 1);
    } else {
        hash = KeyproofMimcHash(mimc5_bls12_381(), count + 1);
    }
    hash.key <== 256 * count + domain;
    hash.in[0] <== salt;
    for (var i = 0; i < count; i++) hash.in[i + 1] <== values[i];
    out <== hash.out;
}

function keyproofKeyDomain() { return 1; }
function keyproofPlaintextDomain() { return 2; }

// Verifiable encryption: `ciphertext` is the committed plaintext in counter mode, under the
// committed key. Checks its inputs' range and bits. The verifier must know the key's commitment
// beforehand: with a key of the prover's choice, any ciphertext holds some plaintext.
//
//     component main {public [nonce, context]} = KeyproofEncryptionStatement(aes_128(), 2);
template KeyproofEncryptionStatement(cipher, blocks) {
    var size = keyproofBlockSignals(cipher);
    signal input nonce[size];
    signal input context;
    signal input key[keyproofKeySignals(cipher)];
    signal input keySalt;
    signal input plaintext[blocks][size];
    signal input plaintextSalt;
    signal output ciphertext[blocks][size];
    signal output keyCommitment;
    signal output plaintextCommitment;

    signal contextSquare <== context * context;
    ciphertext <== KeyproofCounterMode(cipher, blocks)(key, nonce, plaintext);
    keyCommitment <== KeyproofCommitment(keyproofKeyDomain(), keyproofKeySignals(cipher))(keySalt, key);

    var values[blocks * size];
    for (var i = 0; i < blocks * size; i++) values[i] = plaintext[i \ size][i % size];
    plaintextCommitment <== KeyproofCommitment(keyproofPlaintextDomain(), blocks * size)(plaintextSalt, values);
}

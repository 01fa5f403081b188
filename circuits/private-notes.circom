pragma circom 2.1.5;

// The main component whose verifier contracts/PrivateNotes.sol takes. Compile it for bn128.

include "notes/transfer.circom";

component main {public [root, deposit, withdrawal, context]} = KeyproofNoteTransfer(20);

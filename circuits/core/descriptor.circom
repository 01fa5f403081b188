pragma circom 2.1.5;

// A cipher is named to a template by a function such as aes_128(), which returns its descriptor:
// [family, block bits, key bits, rounds, then whatever the family needs].
// A field cipher has 0 block bits and 0 key bits.

function keyproofAesFamily() { return 1; }
function keyproofSpeedyFamily() { return 2; }
function keyproofLowmcFamily() { return 3; }
function keyproofMimcFamily() { return 4; }

function keyproofFamily(cipher) { return cipher[0]; }
function keyproofBlockBits(cipher) { return cipher[1]; }
function keyproofKeyBits(cipher) { return cipher[2]; }
function keyproofRounds(cipher) { return cipher[3]; }

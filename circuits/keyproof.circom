pragma circom 2.1.5;

// The file to include. It has everything but the LowMC instances, which are large: include those
// from generated/. docs/circom.md lists the names that are offered; all others may change.

include "cipher.circom";
include "counter.circom";
include "legendre.circom";
include "mac.circom";
include "statements.circom";

// The constraints of a version never change, so its setups stay good.
function keyproofCircuitVersion() { return 1; }

pragma circom 2.1.5;

// Everything but the LowMC instances, which are large: include those from generated/.

include "cipher.circom";
include "counter.circom";
include "mac.circom";
include "statements.circom";

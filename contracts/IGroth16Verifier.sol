// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

/// @title What keyproof's verifiers offer on every curve
interface IGroth16Verifier {
    /// @notice How many public signals the circuit has, outputs included.
    function SIGNAL_COUNT() external view returns (uint256);

    /// @notice Every public signal must be below this.
    function SCALAR_MODULUS() external view returns (uint256);

    /// @notice Whether `proof`, the bytes of A, B and C, holds for `signals`.
    function verify(bytes calldata proof, uint256[] calldata signals) external view returns (bool);
}

// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuard} from "@openzeppelin/contracts/utils/ReentrancyGuard.sol";
import {MerkleTree} from "@openzeppelin/contracts/utils/structs/MerkleTree.sol";
import {IGroth16Verifier} from "./IGroth16Verifier.sol";

/// @title A pool of one ERC-20 token, held as notes whose amounts and owners are hidden
/// @notice It has had no audit. Whoever knows the secrets of the verifier's setup can empty it.
/// The token must neither take fees nor change balances by itself.
contract PrivateNotes is ReentrancyGuard {
    using MerkleTree for MerkleTree.Bytes32PushTree;
    using SafeERC20 for IERC20;

    /// @notice What leaves the pool. A proof binds every field.
    struct Terms {
        address recipient;
        uint128 withdrawal;
        address relayer;
        uint128 fee;
        // Discard the two new notes. This is how funds leave once the tree is full.
        bool exit;
    }

    /// @notice Two notes spent and two made: the outputs of circuits/private-notes.circom, and its root.
    struct Transfer {
        uint256[2] nullifiers;
        uint256[2] commitments;
        uint256[5][2] envelopes;
        uint256 root;
        Terms terms;
    }

    uint256 private constant MODULUS = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    uint256 private constant SIGNAL_COUNT = 18;
    uint8 private constant DEPTH = 20;
    uint256 private constant MIMC_ROUNDS = 110;
    bytes32 private constant MIMC_SEED = keccak256("seed");

    /// @notice The verifier of circuits/private-notes.circom.
    IGroth16Verifier public immutable verifier;
    /// @notice The token that notes are of.
    IERC20 public immutable token;
    /// @notice Whether the tree ever had this root. Leaves never change, so old roots stay good.
    mapping(uint256 root => bool) public isKnownRoot;
    /// @notice Whether the note with this nullifier is spent.
    mapping(uint256 nullifier => bool) public isSpent;

    // Notes come in pairs, so this is the tree above their parents.
    MerkleTree.Bytes32PushTree internal pairs;

    /// @notice A note joined the tree. Its owner's viewing key opens the envelope.
    event NoteMade(uint256 index, uint256 commitment, uint256[5] envelope);
    /// @notice A note was spent. Only its owner's viewing key tells which.
    event NoteSpent(uint256 nullifier);

    /// @notice The verifier is on another curve, or takes another number of signals.
    error WrongVerifier();
    /// @notice The tree never had this root.
    error UnknownRoot();
    /// @notice A note was spent before, or twice in this transfer.
    error AlreadySpent();
    /// @notice The proof is not for this transfer, deposit, contract and chain.
    error InvalidProof();
    /// @notice The tree has no room for more notes. A transfer with `exit` still works.
    error TreeFull();
    /// @notice The pool did not receive exactly the deposit, as when the token takes a fee.
    error InexactDeposit();
    /// @notice A payment is to the zero address or to the pool, and would be lost.
    error BadPayee();

    /// @notice Opens an empty pool.
    constructor(IGroth16Verifier verifier_, IERC20 token_) {
        if (verifier_.SIGNAL_COUNT() != SIGNAL_COUNT || verifier_.SCALAR_MODULUS() != MODULUS) {
            revert WrongVerifier();
        }
        verifier = verifier_;
        token = token_;
        isKnownRoot[uint256(pairs.setup(DEPTH - 1, compress(0, 0), compress))] = true;
    }

    /// @notice Takes `amount` from the caller, who must have approved it, into the transfer's new notes.
    function deposit(uint128 amount, Transfer calldata transfer, bytes calldata proof) external nonReentrant {
        record(amount, transfer, proof);
        uint256 expected = token.balanceOf(address(this)) + amount;
        token.safeTransferFrom(msg.sender, address(this), amount);
        if (token.balanceOf(address(this)) != expected) revert InexactDeposit();
        payOut(transfer.terms);
    }

    /// @notice Transfers or withdraws. It takes no tokens from the caller, so a relayer can send it.
    function transact(Transfer calldata transfer, bytes calldata proof) external nonReentrant {
        record(0, transfer, proof);
        payOut(transfer.terms);
    }

    /// @notice The circuit's last public signal. It makes a proof worthless under any other terms, at
    /// any other contract and on any other chain.
    function context(Terms calldata terms) public view returns (uint256) {
        return uint256(keccak256(abi.encode(block.chainid, address(this), terms))) >> 8;
    }

    function record(uint128 amount, Transfer calldata transfer, bytes calldata proof) private {
        if (!isKnownRoot[transfer.root]) revert UnknownRoot();
        // The first is marked before the second is looked up, so they must differ. State stops a replay,
        // whatever the proof's bytes.
        for (uint256 i = 0; i < 2; i++) {
            uint256 nullifier = transfer.nullifiers[i];
            if (isSpent[nullifier]) revert AlreadySpent();
            isSpent[nullifier] = true;
            emit NoteSpent(nullifier);
        }
        // The verifier refuses a signal at or above the modulus, so a nullifier has one spelling.
        if (!verifier.verify(proof, signals(amount, transfer))) revert InvalidProof();
        if (transfer.terms.exit) return;

        if (pairs._nextLeafIndex == 1 << (DEPTH - 1)) revert TreeFull();
        bytes32 parent = compress(bytes32(transfer.commitments[0]), bytes32(transfer.commitments[1]));
        (uint256 pair, bytes32 root) = pairs.push(parent, compress);
        isKnownRoot[uint256(root)] = true;
        for (uint256 i = 0; i < 2; i++) {
            emit NoteMade(2 * pair + i, transfer.commitments[i], transfer.envelopes[i]);
        }
    }

    function signals(uint128 amount, Transfer calldata transfer) private view returns (uint256[] memory all) {
        all = new uint256[](SIGNAL_COUNT);
        for (uint256 i = 0; i < 2; i++) {
            all[i] = transfer.nullifiers[i];
            all[2 + i] = transfer.commitments[i];
            for (uint256 j = 0; j < 5; j++) {
                all[4 + 5 * i + j] = transfer.envelopes[i][j];
            }
        }
        all[14] = transfer.root;
        // These are below 2^129, so the circuit's balance cannot wrap.
        all[15] = amount;
        all[16] = uint256(transfer.terms.withdrawal) + transfer.terms.fee;
        all[17] = context(transfer.terms);
    }

    function payOut(Terms calldata terms) private {
        pay(terms.recipient, terms.withdrawal);
        pay(terms.relayer, terms.fee);
    }

    function pay(address payee, uint256 amount) private {
        if (amount == 0) return;
        if (payee == address(0) || payee == address(this)) revert BadPayee();
        token.safeTransfer(payee, amount);
    }

    /// @dev left + right + E_left(right) under mimc5-bn254, for inputs below the modulus. Each round
    /// constant is the hash of the one before.
    function compress(bytes32 left, bytes32 right) private pure returns (bytes32 node) {
        bytes32 seed = MIMC_SEED;
        assembly ("memory-safe") {
            let p := MODULUS
            let x := right
            mstore(0, seed)
            for { let round := MIMC_ROUNDS } round { round := sub(round, 1) } {
                let roundConstant := keccak256(0, 32)
                mstore(0, roundConstant)
                x := addmod(add(x, left), roundConstant, p)
                let square := mulmod(x, x, p)
                x := mulmod(mulmod(square, square, p), x, p)
            }
            node := addmod(add(x, left), add(left, right), p)
        }
    }
}

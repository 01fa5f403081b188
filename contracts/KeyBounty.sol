// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {IGroth16Verifier} from "./IGroth16Verifier.sol";

/// @title Pays whoever proves that they know the key behind a ciphertext or a MAC
/// @notice The key stays secret. The funder fixes both halves of the statement, so a claimant
/// chooses nothing but the recipient: one who could choose the plaintext, or one block of the
/// message, would win with any key. Whoever knows the secrets of the verifier's setup can take
/// the reward without the key.
contract KeyBounty {
    /// @notice The verifier of the statement's circuit, which fixes the cipher.
    IGroth16Verifier public immutable verifier;
    /// @notice The digest of the statement's kind, circuit version, cipher, mode and length.
    bytes32 public immutable statementDigest;
    /// @notice Who locked the reward, and may take it back after the deadline.
    address public immutable funder;
    /// @notice The last timestamp at which a claim is paid.
    uint256 public immutable deadline;
    /// @notice Whether the reward has been claimed or taken back.
    bool public settled;

    uint256[] private pinned;

    /// @notice A proof won the reward.
    event Claimed(address indexed recipient, uint256 amount);
    /// @notice The funder took the reward back.
    event Reclaimed(address indexed recipient, uint256 amount);

    /// @notice The constructor was sent no ether.
    error NoReward();
    /// @notice It is too late to open the bounty, or to claim it.
    error DeadlinePassed();
    /// @notice It is too early to take the reward back.
    error DeadlineNotPassed();
    /// @notice The funder must give every signal but the context, and there must be at least one.
    error StatementNotPinned();
    /// @notice No proof could ever match this signal.
    error SignalOutOfRange(uint256 index);
    /// @notice The reward has been claimed or taken back.
    error AlreadySettled();
    /// @notice The proof is not for this statement, recipient, contract and chain.
    error InvalidProof();
    /// @notice Only the funder may take the reward back.
    error NotFunder();
    /// @notice The recipient is the zero address.
    error NoRecipient();
    /// @notice The recipient reverted when it was paid.
    error PaymentRefused();

    /// @notice Locks the ether that is sent until `deadline_`, a Unix time in seconds.
    /// @param pinnedSignals_ The circuit's public signals without the last, the context: the ciphertext
    /// and plaintext of a `block` statement, or the tag and message of a `mac` statement.
    constructor(
        IGroth16Verifier verifier_,
        bytes32 statementDigest_,
        uint256[] memory pinnedSignals_,
        uint256 deadline_
    ) payable {
        if (msg.value == 0) revert NoReward();
        if (deadline_ <= block.timestamp) revert DeadlinePassed();
        uint256 count = pinnedSignals_.length;
        if (count == 0 || count + 1 != verifier_.SIGNAL_COUNT()) revert StatementNotPinned();
        uint256 modulus = verifier_.SCALAR_MODULUS();
        for (uint256 i = 0; i < count; i++) {
            if (pinnedSignals_[i] >= modulus) revert SignalOutOfRange(i);
        }
        verifier = verifier_;
        statementDigest = statementDigest_;
        funder = msg.sender;
        deadline = deadline_;
        pinned = pinnedSignals_;
    }

    /// @notice The public signals that the funder fixed.
    function pinnedSignals() external view returns (uint256[] memory) {
        return pinned;
    }

    /// @notice The challenge to prove under. It makes a proof worthless to any other recipient, at
    /// any other contract and on any other chain, forks of this one included.
    function challenge(address recipient) public view returns (bytes memory) {
        return abi.encodePacked(recipient, address(this), block.chainid);
    }

    /// @notice The circuit's last public signal: the first 31 bytes of Keccak-256(digest, challenge).
    function context(address recipient) public view returns (uint256) {
        return uint256(keccak256(abi.encodePacked(statementDigest, challenge(recipient)))) >> 8;
    }

    /// @notice Pays the reward to `recipient`. Anyone may send the proof, so a relayer can pay the gas.
    function claim(address payable recipient, bytes calldata proof) external {
        if (settled) revert AlreadySettled();
        if (block.timestamp > deadline) revert DeadlinePassed();

        uint256 count = pinned.length;
        uint256[] memory signals = new uint256[](count + 1);
        for (uint256 i = 0; i < count; i++) {
            signals[i] = pinned[i];
        }
        signals[count] = context(recipient);
        if (!verifier.verify(proof, signals)) revert InvalidProof();

        emit Claimed(recipient, address(this).balance);
        settle(recipient);
    }

    /// @notice Lets the funder send an unclaimed reward to `recipient` once the deadline has passed.
    function reclaim(address payable recipient) external {
        if (msg.sender != funder) revert NotFunder();
        if (settled) revert AlreadySettled();
        if (block.timestamp <= deadline) revert DeadlineNotPassed();

        emit Reclaimed(recipient, address(this).balance);
        settle(recipient);
    }

    function settle(address payable recipient) private {
        if (recipient == address(0)) revert NoRecipient();
        // Set before the call, so that a recipient cannot re-enter.
        settled = true;
        (bool paid,) = recipient.call{value: address(this).balance}("");
        if (!paid) revert PaymentRefused();
    }
}

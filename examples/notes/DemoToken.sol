// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// @title A token whose whole supply starts with its deployer
contract DemoToken is ERC20("Demo", "DEMO") {
    constructor() {
        _mint(msg.sender, 1000);
    }
}

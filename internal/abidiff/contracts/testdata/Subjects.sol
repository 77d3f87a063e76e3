// SPDX-License-Identifier: UNLICENSED
pragma solidity >=0.8.24;

// Each flawed contract has a repaired twin, whose name ends in Fixed.

contract Replay {
    mapping(bytes32 => bool) used;
    function pay(address, uint256, bytes calldata) external {
        bytes32 id = keccak256(msg.data);
        require(!used[id], "replayed");
        used[id] = true;
    }
}

contract ReplayFixed {
    mapping(bytes32 => bool) used;
    function pay(address to, uint256 amount, bytes calldata note) external {
        bytes32 id = keccak256(abi.encode(to, amount, note));
        require(!used[id], "replayed");
        used[id] = true;
    }
}

contract Allow {
    function run(address target, bytes calldata data) external {
        bytes4 selector;
        assembly { selector := calldataload(100) }
        require(selector == bytes4(keccak256("harmless()")), "not allowed");
        (bool ok,) = target.call(data);
        require(ok);
    }
}

contract AllowFixed {
    function run(address target, bytes calldata data) external {
        require(bytes4(data[:4]) == bytes4(keccak256("harmless()")), "not allowed");
        (bool ok,) = target.call(data);
        require(ok);
    }
}

contract Deny {
    function run(address target, bytes calldata data) external {
        require(bytes4(msg.data[100:104]) != bytes4(keccak256("drain()")), "forbidden");
        (bool ok,) = target.call(data);
        require(ok);
    }
}

contract DenyFixed {
    function run(address target, bytes calldata data) external {
        require(msg.data.length == 4 + abi.encode(target, data).length, "not canonical");
        require(bytes4(data[:4]) != bytes4(keccak256("drain()")), "forbidden");
        (bool ok,) = target.call(data);
        require(ok);
    }
}

struct Order { address maker; uint64 expiry; }

contract Hash {
    function hash(Order calldata order) external pure returns (bytes32 digest) {
        assembly {
            calldatacopy(0, order, 64)
            digest := keccak256(0, 64)
        }
    }
}

contract HashFixed {
    function hash(Order calldata order) external pure returns (bytes32) {
        return keccak256(abi.encode(order.maker, order.expiry));
    }
}

contract Logger {
    event Seen(bytes32 indexed digest, uint256 size);
    function see(uint256) external { emit Seen(keccak256(msg.data), msg.data.length); }
}

contract Relay {
    function relay(uint256) external {
        (bool ok,) = address(0xbeef).call(msg.data);
        require(ok);
    }
}

// What a call costs is no difference.
contract Meter {
    event Spent(uint256 gas);
    function spend(bytes calldata) external returns (uint256 spent) {
        uint256 before = gasleft();
        bytes memory copy = msg.data;
        spent = before - gasleft() + 0 * copy.length;
        emit Spent(spent);
    }
}

contract Meta {
    address immutable forwarder;
    address public last;
    constructor(address trusted) { forwarder = trusted; }
    function touch(bytes calldata) external {
        last = msg.sender == forwarder ? address(bytes20(msg.data[msg.data.length - 20:])) : msg.sender;
    }
}

library Sums {
    enum Side { Left, Right }
    function add(uint256 a, uint256 b) external pure returns (uint256) { return a + b; }
    function pick(Order memory order, Side, Hash) external pure returns (address) { return order.maker; }
}

interface Token { function transfer(address, uint256) external returns (bool); }

// Its function is reached only through the constructor, the owner, a library and a stub.
contract Owned {
    address owner;
    Token token;
    constructor(Token given, uint256 fee) { require(fee < 10); owner = msg.sender; token = given; }
    function pay(address to, uint256 amount) external {
        require(msg.sender == owner && Sums.add(amount, 5) == amount + 5 && token.transfer(to, amount));
    }
}

contract Guarded {
    address keeper;
    bytes32 seen;
    function enter(uint256) external { require(msg.sender == keeper, "keeper"); seen = keccak256(msg.data); }
    function never() external pure { revert("never"); }
    function spin(uint256 n) external pure { while (n + 1 > 0) {} }
    function take() external payable {}
}

contract Threshold {
    mapping(bytes32 => bool) used;
    function pay(uint256 amount, bytes calldata) external {
        if (amount < 1 ether) return;
        used[keccak256(msg.data)] = true;
    }
}

contract Packed {
    mapping(bytes32 => address) public owners;
    function claim(string calldata a, string calldata b) external { owners[keccak256(abi.encodePacked(a, b))] = msg.sender; }
    function join(string memory a, string memory b) external pure returns (bytes32) {
        return keccak256(abi.encodePacked(a, ":", b));
    }
    function lists(address[] calldata a, address[] calldata b) external pure returns (bytes32) {
        return keccak256(abi.encodePacked(a, b));
    }
}

contract PackedFixed {
    mapping(bytes32 => address) public owners;
    function claim(string calldata a, string calldata b) external { owners[keccak256(abi.encode(a, b))] = msg.sender; }
    function join(string memory a, string memory b) external pure returns (bytes32) {
        return keccak256(abi.encodePacked(bytes(a).length, a, b));
    }
}

contract Inner {
    mapping(bytes32 => bool) used;
    function redeem(bytes calldata voucher) external {
        (address to,) = abi.decode(voucher, (address, string));
        require(to != address(0));
        used[keccak256(voucher)] = true;
    }
}

contract InnerFixed {
    mapping(bytes32 => bool) used;
    function redeem(bytes calldata voucher) external {
        (address to, string memory note) = abi.decode(voucher, (address, string));
        used[keccak256(abi.encode(to, note))] = true;
    }
}

contract Multicall {
    address immutable forwarder = msg.sender;
    mapping(address => uint256) public notes;
    function sender() internal view returns (address) {
        bool isForwarded = msg.sender == forwarder && msg.data.length >= 20;
        return isForwarded ? address(bytes20(msg.data[msg.data.length - 20:])) : msg.sender;
    }
    function note(uint256 n) external { notes[sender()] = n; }
    function multicall(bytes[] memory calls) external {
        bytes memory context = msg.sender == sender() ? new bytes(0) : msg.data[msg.data.length - 20:];
        for (uint256 i; i < calls.length; i++) {
            (bool ok,) = address(this).delegatecall(bytes.concat(calls[i], context));
            require(ok);
        }
    }
}

contract Signed {
    address immutable signer = address(0x5160);
    uint256 public paid;
    function pay(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(amount)), v, r, s) == signer, "signature");
        paid = msg.data.length;
    }
}

contract Child {}

// Its Foundry test must not put code at a precompile or where a contract is made, or depend on gas.
contract Maker {
    event Made(address child, bytes32 digest, uint256 gas);
    function make(bytes32 salt) external {
        require(address(2).code.length == 0);
        emit Made(address(new Child{salt: salt}()), sha256(msg.data), gasleft());
    }
}

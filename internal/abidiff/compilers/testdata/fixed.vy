struct S0:
    m0: uint8
    m1: bool

struct S1:
    m0: uint256[2]
    m1: Bytes[96]

struct S2:
    m0: Bytes[96]
    m1: uint256[1]

struct S3:
    m0: bool
    m1: uint256

struct S4:
    m0: S3
    m1: DynArray[uint256, 4]

struct S5:
    m0: uint256
    m1: Bytes[96]

reached: uint256

@external
def nothing():
    pass

@external
def encode0() -> uint256:
    v0: uint256 = 7
    return v0

@external
def pass_771b6515(v0: uint256) -> uint256:
    self.reached = 1
    return v0

@external
def pass_ff510332(wire: Bytes[128]) -> uint256:
    self.reached = 2
    return abi_decode(wire, uint256)

@external
def encode1() -> uint24:
    v0: uint24 = 16777215
    return v0

@external
def pass_f774df54(v0: uint24) -> uint24:
    self.reached = 3
    return v0

@external
def pass_dc0a00e9(wire: Bytes[128]) -> uint24:
    self.reached = 4
    return abi_decode(wire, uint24)

@external
def encode2() -> int24:
    v0: int24 = -1
    return v0

@external
def pass_96f18037(v0: int24) -> int24:
    self.reached = 5
    return v0

@external
def pass_283b7663(wire: Bytes[128]) -> int24:
    self.reached = 6
    return abi_decode(wire, int24)

@external
def encode3() -> int256:
    v0: int256 = -57896044618658097711785492504343953926634992332820282019728792003956564819968
    return v0

@external
def pass_a8704ffb(v0: int256) -> int256:
    self.reached = 7
    return v0

@external
def pass_fc359cc7(wire: Bytes[128]) -> int256:
    self.reached = 8
    return abi_decode(wire, int256)

@external
def encode4() -> bool:
    v0: bool = True
    return v0

@external
def pass_fe0bab5c(v0: bool) -> bool:
    self.reached = 9
    return v0

@external
def pass_c23fa68b(wire: Bytes[128]) -> bool:
    self.reached = 10
    return abi_decode(wire, bool)

@external
def encode5() -> address:
    v0: address = 0x00112233445566778899AABbCCdDeeFf00112233
    return v0

@external
def pass_ad65bcf3(v0: address) -> address:
    self.reached = 11
    return v0

@external
def pass_be862f42(wire: Bytes[128]) -> address:
    self.reached = 12
    return abi_decode(wire, address)

@external
def encode6() -> bytes4:
    v0: bytes4 = 0x01020304
    return v0

@external
def pass_c55d4e90(v0: bytes4) -> bytes4:
    self.reached = 13
    return v0

@external
def pass_e725f295(wire: Bytes[128]) -> bytes4:
    self.reached = 14
    return abi_decode(wire, bytes4)

@external
def encode7() -> Bytes[96]:
    v0: Bytes[96] = b""
    return v0

@external
def pass_11e5ff5c(v0: Bytes[96]) -> Bytes[96]:
    self.reached = 15
    return v0

@external
def pass_381278d3(wire: Bytes[448]) -> Bytes[96]:
    self.reached = 16
    return abi_decode(wire, Bytes[96])

@external
def encode8() -> Bytes[96]:
    v0: Bytes[96] = b"\x61\x62"
    return v0

@external
def encode9() -> String[96]:
    v0: String[96] = convert(b"\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9", String[96])
    return v0

@external
def pass_a72880fd(v0: String[96]) -> String[96]:
    self.reached = 19
    return v0

@external
def pass_f61594f0(wire: Bytes[448]) -> String[96]:
    self.reached = 20
    return abi_decode(wire, String[96])

@external
def encode10() -> DynArray[uint8, 4]:
    v0: DynArray[uint8, 4] = empty(DynArray[uint8, 4])
    return v0

@external
def pass_2da34725(v0: DynArray[uint8, 4]) -> DynArray[uint8, 4]:
    self.reached = 21
    return v0

@external
def pass_46b9eb19(wire: Bytes[448]) -> DynArray[uint8, 4]:
    self.reached = 22
    return abi_decode(wire, DynArray[uint8, 4])

@external
def encode11() -> DynArray[uint8, 4]:
    v0: DynArray[uint8, 4] = [11, 22, 33]
    return v0

@external
def encode12() -> uint8[2]:
    v0: uint8[2] = [11, 22]
    return v0

@external
def pass_897f92e7(v0: uint8[2]) -> uint8[2]:
    self.reached = 25
    return v0

@external
def pass_26f31161(wire: Bytes[256]) -> uint8[2]:
    self.reached = 26
    return abi_decode(wire, uint8[2])

@external
def encode13() -> DynArray[uint8[2], 4]:
    a1: uint8[2] = [11, 22]
    a2: uint8[2] = [33, 44]
    v0: DynArray[uint8[2], 4] = [a1, a2]
    return v0

@external
def pass_7b4ad092(v0: DynArray[uint8[2], 4]) -> DynArray[uint8[2], 4]:
    self.reached = 27
    return v0

@external
def pass_5b5d2ed1(wire: Bytes[960]) -> DynArray[uint8[2], 4]:
    self.reached = 28
    return abi_decode(wire, DynArray[uint8[2], 4])

@external
def encode14() -> DynArray[Bytes[96], 4]:
    v0: DynArray[Bytes[96], 4] = [b"\x61", b"", b"\x62\x63"]
    return v0

@external
def pass_b32bee29(v0: DynArray[Bytes[96], 4]) -> DynArray[Bytes[96], 4]:
    self.reached = 29
    return v0

@external
def pass_781e4be0(wire: Bytes[1728]) -> DynArray[Bytes[96], 4]:
    self.reached = 30
    return abi_decode(wire, DynArray[Bytes[96], 4])

@external
def encode15() -> DynArray[DynArray[uint256, 4], 4]:
    a1: DynArray[uint256, 4] = [11, 22]
    a2: DynArray[uint256, 4] = empty(DynArray[uint256, 4])
    v0: DynArray[DynArray[uint256, 4], 4] = [a1, a2]
    return v0

@external
def pass_3cb56205(v0: DynArray[DynArray[uint256, 4], 4]) -> DynArray[DynArray[uint256, 4], 4]:
    self.reached = 31
    return v0

@external
def pass_5fa84798(wire: Bytes[1728]) -> DynArray[DynArray[uint256, 4], 4]:
    self.reached = 32
    return abi_decode(wire, DynArray[DynArray[uint256, 4], 4])

@external
def encode16() -> S0:
    v0: S0 = S0(m0=7, m1=True)
    return v0

@external
def pass_50619666(v0: S0) -> S0:
    self.reached = 33
    return v0

@external
def pass_24c5802c(wire: Bytes[256]) -> S0:
    self.reached = 34
    return abi_decode(wire, S0)

@external
def encode17() -> S1:
    v0: S1 = S1(m0=[11, 22], m1=b"\x61")
    return v0

@external
def pass_60cb88af(v0: S1) -> S1:
    self.reached = 35
    return v0

@external
def pass_e39c3d66(wire: Bytes[704]) -> S1:
    self.reached = 36
    return abi_decode(wire, S1)

@external
def encode18() -> S2:
    v0: S2 = S2(m0=b"\x61", m1=[7])
    return v0

@external
def pass_e5daac2a(v0: S2) -> S2:
    self.reached = 37
    return v0

@external
def pass_63badd11(wire: Bytes[640]) -> S2:
    self.reached = 38
    return abi_decode(wire, S2)

@external
def encode19() -> S4:
    v0: S4 = S4(m0=S3(m0=True, m1=7), m1=[11])
    return v0

@external
def pass_8f6f7404(v0: S4) -> S4:
    self.reached = 39
    return v0

@external
def pass_4524e462(wire: Bytes[704]) -> S4:
    self.reached = 40
    return abi_decode(wire, S4)

@external
def encode20() -> DynArray[S5, 4]:
    v0: DynArray[S5, 4] = [S5(m0=7, m1=b"\x61"), S5(m0=8, m1=b"")]
    return v0

@external
def pass_ede01814(v0: DynArray[S5, 4]) -> DynArray[S5, 4]:
    self.reached = 41
    return v0

@external
def pass_58223a46(wire: Bytes[2240]) -> DynArray[S5, 4]:
    self.reached = 42
    return abi_decode(wire, DynArray[S5, 4])

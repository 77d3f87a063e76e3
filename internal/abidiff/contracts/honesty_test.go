package contracts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
)

// These tests have flaws that leave no branch open, and correct code that looks flawed. They need no compiler.

func onlyFunction(r *Report) Function { return r.Contracts[0].Functions[0] }

func TestADifferenceThatEmptyStorageHides(t *testing.T) {
	for body, place := range map[string]string{
		"hash-calldata SLOAD ISZERO require":                    inStatus,
		"0 hash-calldata SSTORE":                                inStorage,
		"hash-calldata SLOAD 160 SHR 0 MSTORE 32 0 RETURN":      inReturn,
		"hash-calldata 1 SLOAD MUL 2 SLOAD MUL 0 0 LOG1":        inLogs,
		"hash-calldata 0xffff AND 1 SLOAD MUL 48 SHR 0 SSTORE ": inStorage,
	} {
		r := auditOne(t, assembled("C", "function f(uint256)", body), Options{})
		if grave(r) != "C malleable in "+place || len(r.Findings[0].MadeUp) == 0 {
			t.Errorf("%s: %q", body, grave(r))
		}
		repaired := strings.ReplaceAll(body, "hash-calldata", "hash-argument")
		r = auditOne(t, assembled("C", "function f(uint256)", repaired), Options{})
		if len(r.Findings) > 0 || onlyFunction(r).Status != Checked {
			t.Errorf("%s: %q, %+v", repaired, summary(r), onlyFunction(r))
		}
	}
	r := auditOne(t, assembled("C", "function f(uint256)", "0 hash-calldata SSTORE"), Options{NoMadeUpState: true})
	if f := onlyFunction(r); len(r.Findings) > 0 || !strings.Contains(f.Reason, "reads other storage") {
		t.Errorf("with nothing made up: %q, %+v", summary(r), f)
	}
}

func TestEveryPartOfALayoutIsChanged(t *testing.T) {
	// These follow the position of a byte string's offset.
	const (
		lengthOf = " CALLDATALOAD 4 ADD CALLDATALOAD "
		padded   = lengthOf + "31 ADD 5 SHR 5 SHL "
	)
	for name, c := range map[string][2]string{
		"a word far past the end": {"f(uint256)", "5000 CALLDATALOAD 0 SSTORE"},
		"one byte past the end":   {"f(uint256)", "60 CALLDATALOAD 248 SHR 0 SSTORE"},
		"a length in kilobytes":   {"f(uint256)", "CALLDATASIZE 10 SHR 0 SSTORE"},
		"a length's position":     {"f(bytes)", "36 CALLDATALOAD 0 SSTORE"},
		"an offset, with the length checked": {"f(bytes,bytes)",
			"4" + padded + "36" + padded + "ADD 132 ADD CALLDATASIZE EQ require 4 CALLDATALOAD 0 SSTORE"},
		"the second string's padding, on a late way": {"f(uint256,bytes,bytes)",
			"4 CALLDATALOAD 777 EQ @late JUMPI STOP late: 68 CALLDATALOAD 36 ADD 68" + lengthOf +
				"ADD DUP1 CALLDATASIZE GT require CALLDATALOAD 248 SHR 0 SSTORE"},
	} {
		r := auditOne(t, assembled("C", "function "+c[0], c[1]), Options{})
		if grave(r) != "C malleable in storage" {
			t.Errorf("%s: %q, %+v", name, grave(r), onlyFunction(r))
		}
	}
}

func TestTheSelectorZeroKeepsItsBranches(t *testing.T) {
	c := assembled("C", "function blockHashAddendsInexpansible(uint256)", "")
	const dispatcher = "0 CALLDATALOAD 224 SHR ISZERO require 35 CALLDATASIZE GT require "
	const body = "4 CALLDATALOAD 777 EQ @rare JUMPI 0 0 SUB STOP rare:"
	c.Runtime.Text = fmt.Sprintf("%x", assemble(dispatcher+body+mark))
	if got := grave(auditOne(t, c, Options{})); got != "C malleable in storage" {
		t.Errorf("%q", got)
	}
}

// toItself calls g(uint256) of the same contract with the word at the stack's top.
func toItself(op string) string {
	g := assembled("C", "function g(uint256)", "").Items[0].Selector()
	value := map[string]string{"CALL": "0"}[op]
	return fmt.Sprintf(" 32 MSTORE %s 0 MSTORE 0 0 36 28 %s ADDRESS GAS %s POP ", g, value, op)
}

func TestCallsToItself(t *testing.T) {
	const undone = "hash-argument 0 MSTORE" + callOut + " 0 require"
	for name, c := range map[string]struct{ f, g, reason string }{
		"an argument":    {"hash-argument" + toItself("CALL"), "", ""},
		"raw calldata":   {"hash-calldata" + toItself("CALL"), "", "calls itself"},
		"an undone call": {"hash-calldata" + toItself("CALL"), undone, "calls itself"},
	} {
		r := auditOne(t, assembled("C", "function f(uint256)", c.f, "function g(uint256)", c.g), Options{})
		f := onlyFunction(r)
		if grave(r) != "" || (f.Status == Checked) != (c.reason == "") || !strings.Contains(f.Reason, c.reason) {
			t.Errorf("%s: %q, %+v", name, grave(r), f)
		}
	}
}

func TestOnlyATrustedCallerIsAForwarder(t *testing.T) {
	const useSender = " 1 20 CALLDATASIZE SUB CALLDATALOAD 96 SHR SSTORE"
	for before, trustsAnyone := range map[string]bool{
		"":                             true,
		"7" + toItself("DELEGATECALL"): true,
		"CALLER 0xf0f0 EQ require":     false,
		"CALLER 0 MSTORE 32 0 32 0 0xbeef GAS STATICCALL POP 0 MLOAD require": false,
	} {
		r := auditOne(t, assembled("C", "function f(uint256)", before+useSender, "function g(uint256)", ""), Options{})
		if len(r.Findings) != 1 || strings.Contains(r.Findings[0].Title, "any caller") != trustsAnyone {
			t.Errorf("%q: %s", before, r.Text())
		}
	}
}

func TestCollisionsThatTheFirstCutMisses(t *testing.T) {
	const (
		both      = "0" + copyFirst
		marksHash = " 0 MLOAD 1 SWAP1 SSTORE"
	)
	hashBy := func(precompile string) string {
		return both + copySecond + " 32 0 DUP3 0 " + precompile + " GAS STATICCALL POP" + marksHash
	}
	for name, body := range map[string]string{
		"SHA-256":          hashBy("2"),
		"RIPEMD-160":       hashBy("3"),
		"a long separator": both + " 0xff DUP2 MSTORE8 0xff DUP2 99 ADD MSTORE8 100 ADD" + copySecond + hashToTop,
		"a short second":   "6 36 CALLDATALOAD 4 ADD CALLDATALOAD LT require " + both + copySecond + hashToTop,
		"a mapping's key":  both + copySecond + " 0 KECCAK256 0 MSTORE 5 32 MSTORE 64" + hashToTop,
	} {
		r := auditOne(t, assembled("C", "function f(string a, string b)", body), Options{})
		i := slices.IndexFunc(r.Findings, func(f *Finding) bool { return f.Kind == Collision })
		if i < 0 {
			t.Errorf("%s: %q", name, summary(r))
			continue
		}
		detail, slot := r.Findings[i].Detail, r.Findings[i].watched.slots[0].Key.Hex()
		if name != "a mapping's key" && !strings.Contains(detail, slot) {
			t.Errorf("%s: %s The slot is %s.", name, detail, slot)
		}
	}
}

func TestAHashThatIsBoundToALengthIsNoCollision(t *testing.T) {
	const bind = " 0 KECCAK256 0 MSTORE 4 CALLDATALOAD 4 ADD CALLDATALOAD 32 MSTORE 64"
	c := assembled("C", "function f(string a, string b)", "0"+copyFirst+copySecond+bind+hashToTop)
	r := auditOne(t, c, Options{})
	if f := onlyFunction(r); grave(r) != "" || !strings.Contains(f.Reason, "tells them apart") {
		t.Errorf("%q, %+v", grave(r), f)
	}
}

func TestValueInWholeUnitsIsTaken(t *testing.T) {
	c := assembled("C", "function f()", "1000000000 CALLVALUE MOD ISZERO require")
	c.Items[0].Mutability = "nonpayable"
	if got := grave(auditOne(t, c, Options{})); got != "C payable value" {
		t.Errorf("%q", got)
	}
}

func TestARealCallLeavesItsEther(t *testing.T) {
	const isFunded = "8 SELFBALANCE GT CALLVALUE ISZERO AND require"
	c := assembled("C", "function fund()", "", "function f(uint256)", isFunded+mark)
	calls := testenv.Must(ParseCalls(fmt.Appendf(nil, `[{"input":"%s","value":"0x9"}]`, c.Items[0].Selector())))
	if got := grave(auditOne(t, c, Options{Calls: calls, NoMadeUpState: true})); got != "C malleable in storage" {
		t.Errorf("%q", got)
	}
}

func TestAFieldThatIsNoEncodingIsNotChecked(t *testing.T) {
	c := assembled("C", "function f(bytes voucher)", "4 CALLDATALOAD 4 ADD CALLDATALOAD 7 EQ require")
	r := auditOne(t, c, Options{Fields: []*Field{testenv.Must(ParseField("voucher=(uint256)"))}})
	if f := onlyFunction(r); f.Status != PartlyChecked || !strings.Contains(f.Reason, "--field") {
		t.Errorf("%+v", f)
	}
}

func TestALibraryIsFoundByItsSource(t *testing.T) {
	all := []*abijson.Contract{{Name: "Math", Source: "a.sol"}, {Name: "Math", Source: "b.sol"}}
	for library, want := range map[string]int{"a.sol:Math": 0, "b.sol:Math": 1, "Math": 0, "a.sol:Other": -1} {
		if got := findLibrary(all, library); got != want {
			t.Errorf("%s is %d", library, got)
		}
	}
}

package contracts

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// These tests need no compiler.

func auditOne(t *testing.T, c *abijson.Contract, o Options) *Report {
	return audit(t, []*abijson.Contract{c}, o)
}

// grave is the summary less the lenient findings, since assembled code validates little.
func grave(r *Report) string {
	isLenient := func(line string) bool { return strings.Contains(line, "lenient") }
	return strings.Join(slices.DeleteFunc(summary(r), isLenient), "; ")
}

// A flaw is a body of f(uint256) that hashes its calldata. Its repair hashes the argument.
type flaw struct {
	name, body, place string
	// madeUp is a part of what the finding must declare, if it must declare anything.
	madeUp string
}

const (
	mark    = " 1 hash-calldata SSTORE"
	callOut = " 0 0 32 0 0 0xbeef GAS CALL POP"
)

var flaws = []flaw{
	{"Plain", mark, inStorage, ""},
	{"Threshold", "1000000000000000000 4 CALLDATALOAD LT @small JUMPI" + mark + " small:", inStorage, ""},
	{"Arithmetic", "7 4 CALLDATALOAD 3 MUL ADD 8 SHR 0xabcdef EQ require" + mark, inStorage, ""},
	{"Transient", "1 hash-calldata TSTORE", inTransient, ""},
	{"Logs", "hash-calldata 0 0 LOG1", inLogs, ""},
	{"Returns", "hash-calldata 0 MSTORE 32 0 RETURN", inReturn, ""},
	{"LateCall", "1100 loop:" + callOut + " 1 SWAP1 SUB DUP1 @loop JUMPI hash-calldata 0 MSTORE" + callOut,
		inCalls, ""},
	{"NoCodeCaller", "CALLER EXTCODESIZE ISZERO require" + mark, inStorage, ""},
	{"KnownCaller", "CALLER 0xad314 EQ require" + mark, inStorage, ""},
	{"Paid", "CALLVALUE 12345 EQ require" + mark, inStorage, ""},
	{"Flag", "5 SLOAD 160 SHR 0xff AND 3 EQ require" + mark, inStorage, "slot 0x"},
	{"Answer", "32 0 0 0 0xbeef GAS STATICCALL POP 0 MLOAD 777 EQ require" + mark, inStorage, "stubs answer"},
	{"Signature", "32 0 128 0 1 GAS STATICCALL POP 0 MLOAD 0x5160 EQ require" + mark, inStorage, "signature"},
	{"Spends", "0 0 0 0 5000 0xbeef GAS CALL require" + mark, inStorage, "ether"},
}

func (f flaw) contract() *abijson.Contract { return assembled(f.name, "function f(uint256)", f.body) }

func TestEachFlawIsFoundAndItsRepairIsChecked(t *testing.T) {
	for _, flaw := range flaws {
		r := auditOne(t, flaw.contract(), Options{})
		if got := grave(r); got != flaw.name+" malleable in "+flaw.place {
			t.Errorf("%s: %q, %+v", flaw.name, got, r.Contracts[0].Functions)
			continue
		}
		madeUp := strings.Join(r.Findings[0].MadeUp, "; ")
		if (madeUp == "") != (flaw.madeUp == "") || !strings.Contains(madeUp, flaw.madeUp) {
			t.Errorf("%s declares %q", flaw.name, madeUp)
		}
		if plain := auditOne(t, flaw.contract(), Options{NoMadeUpState: true}); (grave(plain) == "") != (madeUp != "") {
			t.Errorf("%s with nothing made up: %q", flaw.name, grave(plain))
		}
		flaw.body = strings.ReplaceAll(flaw.body, "hash-calldata", "hash-argument")
		r = auditOne(t, flaw.contract(), Options{})
		if f := r.Contracts[0].Functions[0]; len(r.Findings) > 0 || f.Status != Checked {
			t.Errorf("the repair of %s: %q, %+v", flaw.name, summary(r), f)
		}
	}
}

func TestABranchThatWasNeverTakenIsListed(t *testing.T) {
	const secret = "hash-argument 0x5ec4e7 EQ @rare JUMPI STOP rare: "
	for rare, want := range map[string]Status{
		mark: PartlyChecked, "0 0 REVERT": Checked, "@back @routine JUMP back: 0 0 REVERT routine: JUMP": Checked,
	} {
		c := assembled("C", "function f(uint256)", secret+rare)
		f := auditOne(t, c, Options{}).Contracts[0].Functions[0]
		if f.Status != want || (len(f.Untaken) == 1) != (want == PartlyChecked) {
			t.Errorf("%s: %+v", rare, f)
		}
		for _, way := range f.Untaken {
			if op := c.Runtime.Text[2*way.PC:][:2]; op != "57" || !way.Jumps {
				t.Errorf("%+v is at the opcode %s", way, op)
			}
		}
	}
}

func TestStateIsKeptBetweenCalls(t *testing.T) {
	c := assembled("C", "function claim(uint256)", "1 SLOAD require"+mark,
		"function open()", "0 SLOAD require 1 1 SSTORE", "function initialize()", "1 0 SSTORE")
	r := auditOne(t, c, Options{})
	if grave(r) != "C malleable in storage" || len(r.Findings[0].Before) != 2 || r.Findings[0].MadeUp != nil {
		t.Fatalf("%+v", r.Findings)
	}
	if got := r.Findings[0].Before[0].Input; got != c.Items[2].Selector().String() {
		t.Errorf("the first call is %s", got)
	}
}

func TestRealCallsRunInOrder(t *testing.T) {
	password := model.Word{0x5ec4e7}
	hash := model.Keccak(string(password.PaddedBytes(32)))
	c := assembled("C", "function initialize(uint256)", fmt.Sprintf("hash-argument %#x EQ require 1 0 SSTORE", hash),
		"function claim(uint256)", "0 SLOAD require"+mark)
	initialize := fmt.Sprintf("%s%x\n", c.Items[0].Selector(), password.Bytes32())
	claim := fmt.Sprintf("%s%064x\n", c.Items[1].Selector(), 9)
	for text, want := range map[string]string{initialize + claim: "C malleable in storage", claim: ""} {
		r := auditOne(t, c, Options{Calls: testenv.Must(ParseCalls([]byte(text))), NoMadeUpState: true})
		if grave(r) != want || want != "" && r.Findings[0].Calls[0] != strings.TrimSpace(claim) {
			t.Errorf("%q: %+v", text, r.Findings)
		}
	}
}

func TestAConstructorHasNoCode(t *testing.T) {
	c := withConstructor(assembled("C", "function f()", "0 SLOAD require"),
		"ADDRESS EXTCODESIZE ISZERO require 1 0 SSTORE")
	got := auditOne(t, c, Options{}).Contracts[0]
	if got.Functions[0].Succeeds != AsDeployed {
		t.Errorf("%+v", got)
	}
}

func TestTheLastingReasonIsNamed(t *testing.T) {
	custom := testenv.Must(abijson.Decode("errors", []byte("error Closed(uint256 until)")))[0]
	const body = "4 CALLDATALOAD 999 EQ require TIMESTAMP 7 EQ @open JUMPI %s 0 MSTORE 7 32 MSTORE 36 28 REVERT open:"
	c := assembled("C", "function f(uint256)", fmt.Sprintf(body, custom.Items[0].Selector()))
	f := audit(t, []*abijson.Contract{c, custom}, Options{}).Contracts[0].Functions[0]
	if f.Status != PartlyChecked || f.Succeeds != Never || !strings.HasSuffix(f.Reason, "reverts with Closed(7)") {
		t.Errorf("%+v", f)
	}
}

const (
	// copyFirst copies the first argument, a byte string, to the memory at the stack's top, and leaves its end there.
	copyFirst = " 4 CALLDATALOAD 4 ADD DUP1 CALLDATALOAD DUP1 SWAP2 32 ADD DUP4 CALLDATACOPY ADD "
	hashToTop = " 0 KECCAK256 1 SWAP1 SSTORE"
)

var copySecond = strings.Replace(copyFirst, "4 CALLDATALOAD", "36 CALLDATALOAD", 1)

func TestArgumentsThatPackAlike(t *testing.T) {
	for between, want := range map[string]bool{
		"":                        true,
		"0x3a DUP2 MSTORE8 1 ADD": true,  // a colon
		"DUP1 DUP1 MSTORE 32 ADD": false, // the first one's length
		"0 KECCAK256 0 MSTORE 32": false, // its hash in its place
	} {
		c := assembled("C", "function f(string a, string b)", "0"+copyFirst+between+copySecond+hashToTop)
		got := summary(auditOne(t, c, Options{}))
		if has := slices.Contains(got, "C collision "+string(PackedAlike)); has != want {
			t.Errorf("%q: %q", between, got)
		}
	}
}

func TestAFieldIsDamagedOnlyIfItIsNamed(t *testing.T) {
	field := []*Field{testenv.Must(ParseField("voucher=(uint256)"))}
	isMalleable := func(body string, fields []*Field) bool {
		r := auditOne(t, assembled("C", "function f(bytes voucher)", "0"+copyFirst+body), Options{Fields: fields})
		return slices.ContainsFunc(r.Findings, func(f *Finding) bool {
			return f.Kind == Malleable && strings.HasSuffix(f.Form, "of voucher")
		})
	}
	if !isMalleable(hashToTop, field) || isMalleable(hashToTop, nil) || isMalleable("32"+hashToTop, field) {
		t.Error("only a hash of the whole field, with the field named, is malleable")
	}
	_, err := Audit(t.Context(), []*abijson.Contract{flaws[0].contract()}, Options{Fields: field})
	if err == nil || !strings.Contains(err.Error(), "voucher") {
		t.Errorf("a field of no function gives %v", err)
	}
}

func TestTheReportIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var all []*abijson.Contract
	for _, flaw := range flaws {
		if flaw.place != inCalls {
			all = append(all, flaw.contract())
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var texts []string
	for _, workers := range []int{1, 4} {
		runtime.GOMAXPROCS(workers)
		r := audit(t, all, Options{})
		text := string(testenv.Must(markup.JSON(r)))
		for _, f := range r.Findings {
			text += testenv.Must(f.FoundryTest(1))
		}
		texts = append(texts, text)
	}
	if texts[0] != texts[1] {
		t.Error("the reports differ")
	}
}

func TestACallThatDoesTooMuchIsNamed(t *testing.T) {
	r := audit(t, testenv.Must(abijson.Read("testdata/slow-contract.json")).Contracts, Options{})
	if f := r.Contracts[0].Functions[0]; f.Status != NotReached || !strings.Contains(f.Reason, "too much") {
		t.Errorf("%+v", f)
	}
}

// An ending is a context that ends once it has been asked so many times.
type ending struct {
	context.Context
	left int
}

func (e *ending) Err() error {
	if e.left--; e.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnEndIsSeenInsideACall(t *testing.T) {
	slow := testenv.Must(abijson.Read("testdata/slow-contract.json")).Contracts[0]
	for _, code := range [][]byte{common.FromHex(slow.Runtime.Text), assemble("loop: @loop JUMP")} {
		world := evm.NewWorld(&ending{context.WithoutCancel(t.Context()), 3}, evm.UsualBlock)
		scene := evm.Scene{State: new(evm.State).WithCode(home, code)}
		o := world.Call(scene, evm.Message{From: deployer, To: home}, evm.Effects)
		if !errors.Is(o.Err, context.Canceled) || o.Work > 1_000_000 {
			t.Errorf("%v after %d of work", o.Err, o.Work)
		}
	}
}

// The heap must not grow with what the calls return.
func BenchmarkRealCallsThatReturnMuch(b *testing.B) {
	c := assembled("C", "function f(uint256)", "0x40000 0 RETURN")
	var text strings.Builder
	for i := range maxRealCalls {
		fmt.Fprintf(&text, "%s%064x\n", c.Items[0].Selector(), i)
	}
	o := Options{Limit: time.Hour, Calls: testenv.Must(ParseCalls([]byte(text.String())))}
	for b.Loop() {
		testenv.Must(Audit(b.Context(), []*abijson.Contract{c}, o))
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapSys>>20), "heap-MiB")
}

func TestWhatTimeCutsShortIsNotClean(t *testing.T) {
	c := flaws[0].contract()
	line := fmt.Sprintf("%s%064x\n", c.Items[0].Selector(), 9)
	calls := testenv.Must(ParseCalls([]byte(strings.Repeat(line, maxRealCalls))))
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, limit := range map[context.Context]time.Duration{t.Context(): time.Nanosecond, stopped: time.Hour} {
		r := testenv.Must(Audit(ctx, []*abijson.Contract{c}, Options{Limit: limit, Calls: calls}))
		if len(r.Incomplete) != 2 || len(r.Findings) > 0 || statusOf(r, "Plain", "f").Status != NotReached {
			t.Errorf("%q, %+v", r.Incomplete, r.Contracts[0])
		}
	}
}

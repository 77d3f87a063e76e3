package contracts

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
)

func TestCallsAsPeopleSaveThem(t *testing.T) {
	const a, b = "0xa9059cbb01", "0xa9059cbb02"
	objects := `{"data":"` + a + `"}` + "\n" + `{"input":"` + b + `","value":"0x0","to":null}`
	for _, text := range []string{
		a + "\n" + b, a + "\r" + b + "\r", "My calls\r\n\r\n 0XA9059CBB 01 \r\n# next\r\n" + b,
		"a9059cbb01 # first\n" + b + " // second", `"` + a + `",` + "\n" + b, `["` + a + `","` + b + `"]`,
		"My calls\n" + objects, `{"id":1,"result":{"input":"` + a + `"}} {"id":2,"result":{"input":"` + b + `"}}`,
		objects, "# mine\n" + objects, "\n[" + strings.Replace(objects, "\n", ",", 1) + "]",
	} {
		calls, err := ParseCalls([]byte(text))
		if err != nil || len(calls) != 2 || suite.Hex(calls[0].Data) != a || suite.Hex(calls[1].Data) != b {
			t.Errorf("%q: %v, %v", text, calls, err)
		}
	}
	for _, text := range []string{"", "0xa9059cbb0", a + "\nwords", "a9059cbb01 first\n" + b, "[{}]", `{"data":7}`,
		`{"id":1,"result":null}`,
		strings.Replace(objects, "\n", "}\n", 1), objects + "]", `{"data":"` + a + `","input":"` + b + `"}`,
		strings.Repeat(a+"\n", maxRealCalls+1)} {
		if _, err := ParseCalls([]byte(text)); err == nil {
			t.Errorf("%.80q is read", text)
		}
	}
}

func stateOf(format string, code ...string) *State {
	for _, text := range code {
		format = strings.Replace(format, "CODE", text, 1)
	}
	return testenv.Must(ParseState([]byte(format)))
}

const (
	first20  = "0x000000000000000000000000000000000000c0de"
	second20 = "0x000000000000000000000000000000000000d00d"
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testenv.Must(w.Write([]byte(text)))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return suite.Hex(packed.Bytes())
}

func TestAStateGivesItsBlockAndItsContract(t *testing.T) {
	c := assembled("C", "function f(uint256)",
		"TIMESTAMP 0x71 EQ require CHAINID 31337 EQ require immutable 0 SLOAD EQ require 0 SLOAD require"+mark)
	deployed := strings.Replace(c.Runtime.Text, strings.Repeat("00", 32), fmt.Sprintf("%064x", 0x123), 1)
	const account = `{"` + first20 + `":{"nonce":1,"balance":"0x0","code":"0xCODE","storage":{"0x0":"0x123"}}}`
	const dump = `{"block":{"number":"0x2","timestamp":"0x71"},"accounts":` + account + `,"best_block_number":2}`
	packed := gzipped(t, strings.Replace(dump, "CODE", deployed, 1))
	for _, file := range []string{
		`{"config":{"chainId":31337},"timestamp":"0x71","alloc":` + account + `}`,
		dump, packed, `"` + packed + `"`, `{"jsonrpc":"2.0","id":1,"result":"` + packed + `"}`,
	} {
		r := auditOne(t, c, Options{State: stateOf(file, deployed), NoMadeUpState: true})
		if grave(r) != "C malleable in storage" || r.Contracts[0].NotInState {
			t.Errorf("%s: %+v", file, r.Contracts[0])
		}
	}
	r := auditOne(t, c, Options{State: stateOf(account, strings.Replace(deployed, "6071", "6072", 1))})
	if !strings.Contains(strings.Join(strings.Fields(r.Text()), " "), "deployed afresh: C.") {
		t.Errorf("other code is taken for the contract's: %s", r.Text())
	}
}

// proxy returns code that passes on its calldata, and after it so many bytes of its own.
func proxy(appended int) string {
	return fmt.Sprintf("%x", assemble(fmt.Sprintf(`CALLDATASIZE 0 0 CALLDATACOPY
		0 0 CALLDATASIZE %d ADD 0 0x1967 SLOAD GAS DELEGATECALL
		RETURNDATASIZE 0 0 RETURNDATACOPY require RETURNDATASIZE 0 RETURN`, appended)))
}

func TestTheCodeBehindAProxyIsJudged(t *testing.T) {
	const file = `{"` + first20 + `":{"code":"0xCODE","storage":{"0x1967":"` + second20 + `"}},"` +
		second20 + `":{"code":"0xCODE"}}`
	for body, want := range map[string]string{mark: "C malleable in storage", "1 hash-argument SSTORE": ""} {
		for _, appended := range []int{0, 22} {
			c := assembled("C", "function f(uint256)", body)
			r := auditOne(t, c, Options{State: stateOf(file, proxy(appended), c.Runtime.Text),
				Address: new(common.HexToAddress(first20))})
			// What a clone appends fills a cut wire, which is lenient.
			hasOthers := appended == 0 && strings.Join(summary(r), "") != want
			if grave(r) != want || hasOthers || statusOf(r, "C", "f").Status != Checked {
				t.Errorf("%q, %+v", summary(r), r.Contracts[0])
			}
		}
	}
}

func TestAProxyWithNoImplementationIsNotReached(t *testing.T) {
	refusesFirst := fmt.Sprintf("%x", assemble("0x1967 SLOAD require DELEGATECALL"))
	for _, code := range []string{proxy(0), proxy(22), refusesFirst} {
		c := flaws[0].contract()
		c.Runtime.Text = code
		r := auditOne(t, c, Options{})
		if f := statusOf(r, "Plain", "f"); len(r.Findings) > 0 || f.Status != NotReached || r.Incomplete == nil {
			t.Errorf("%q, %+v", summary(r), f)
		}
	}
}

func TestALibrarysBranchesCountAndItsCodeMustBeThere(t *testing.T) {
	const file = `{"` + first20 + `":{"code":"0xCODE"},"` + second20 + `":{"code":"0xCODE"}}`
	library := func(body string) *abijson.Contract {
		return assembled("L", "function other()", "", "function g(uint256)", body)
	}
	c := assembled("C", "function f(uint256)", library("").Items[1].Selector().String()+
		" 0 MSTORE 4 CALLDATALOAD 32 MSTORE 0 0 36 28 "+second20+" GAS DELEGATECALL require")
	for code, want := range map[string]string{
		library("4 CALLDATALOAD 777 EQ @rare JUMPI rare:").Runtime.Text: "",
		library("hash-argument 777 EQ @rare JUMPI rare:").Runtime.Text:  "of " + common.HexToAddress(second20).Hex(),
		"": "whose code is missing",
	} {
		f := statusOf(auditOne(t, c, Options{State: stateOf(file, c.Runtime.Text, code)}), "C", "f")
		if (f.Status == Checked) != (want == "") || !strings.Contains(f.Reason, want) {
			t.Errorf("%q: %+v", want, f)
		}
	}
}

func TestVypersDefaultIsNoSelector(t *testing.T) {
	c := assembled("C", "function f()", "")
	c.Items = append(c.Items, assembled("C", "function __default__()", "", "function g()", "").Items...)
	if r := auditOne(t, c, Options{}); len(r.Findings) != 1 || r.Findings[0].Function != "g()" {
		t.Errorf("%+v", r.Findings)
	}
}

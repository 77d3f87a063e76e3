package protocol_test

import (
	"log"
	"os"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func ExampleServe() {
	requests := strings.NewReader(`{"id":1,"op":"encode","type":"uint8","value":"7"}
		{"id":2,"op":"selector","signature":"transfer(address,uint256)"}
		{"id":3,"op":"decode","type":"bool"}`)
	if err := protocol.Serve(requests, os.Stdout, protocol.Model(model.Solidity.Codec(), "")); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"id":1,"wire":"0x0000000000000000000000000000000000000000000000000000000000000007"}
	// {"id":2,"wire":"0xa9059cbb"}
	// {"id":3,"error":"the request has no wire"}
}

func TestAPanicIsReportedAsACrashAndNotAsARefusal(t *testing.T) {
	impl := protocol.Model(model.Solidity.Codec(), "")
	impl.Selector = func(string) ([]byte, error) { panic("unfinished") }
	response := impl.Respond(protocol.Request{ID: 4, Op: string(protocol.Selector), Signature: "f()"})
	if response.ID != 4 || response.Panic != "unfinished" || response.Error != nil {
		t.Errorf("%+v", response)
	}
}

func TestAValueGoesToJSONAndBack(t *testing.T) {
	typ := testenv.Must(model.Solidity.ParseType("(int8,string,bool[])"))
	v := testenv.Must(model.Solidity.ParseValue(typ, `(-1,"a",[true])`))
	data := protocol.MarshalValue(typ, &v)
	back, err := protocol.UnmarshalValue(typ, data)
	if string(data) != `["-1","0x61",[true]]` || err != nil || !back.Equal(&v) {
		t.Errorf("%s comes back as %+v, %v", data, back, err)
	}
	for _, bad := range []string{`null`, `["-1","0x61"]`, `["1.5","0x61",[]]`, `["1","a",[]]`} {
		if _, err := protocol.UnmarshalValue(typ, []byte(bad)); err == nil {
			t.Errorf("%s was taken for a value", bad)
		}
	}
}

func TestAGreetingMayHaveOnlyWordsThatMeanSomething(t *testing.T) {
	for word, isKnown := range map[string]bool{"function": true, protocol.ZeroSize: true, "functoin": false} {
		hello := protocol.Hello{Dialect: new(model.Solidity), Unsupported: []string{word}}
		if err := hello.Check(); (err == nil) != isKnown {
			t.Errorf("%s: %v", word, err)
		}
	}
}

package calldata

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// A wrong length would print code as an argument, so only the right one or a refusal will do.
func TestTheArgumentsOfRealDeploymentsAreFound(t *testing.T) {
	set := testenv.Must(abijson.Read(testenv.Package(t, "@safe-global/safe-contracts/build/artifacts/contracts"),
		testenv.Package(t, "@account-abstraction/contracts/artifacts")))
	codec := model.Solidity.Codec()
	universe := testenv.Must(enum.New(codec, enum.DefaultBounds()))
	found, refused := 0, 0
	for _, c := range set.Contracts {
		i := slices.IndexFunc(c.Items, func(item abijson.Item) bool { return item.Kind == "constructor" })
		if i < 0 || c.Creation.Text == "" || len(c.Items[i].Parameters) == 0 {
			continue
		}
		args := testenv.Must(codec.CompileArgs(c.Items[i].Args))
		code := testenv.Must(c.Creation.Bytes(func(string) [20]byte { return [20]byte{1} }))
		wire := testenv.Must(args.Encode(new(suite.Distinct(args.Type(), universe.Least(args.Type())))))
		whole := slices.Concat(code, wire)
		if n, err := CodeLength(whole, args, set.Contracts); n != len(code) {
			t.Errorf("%s, with its artifact: got %d, %v", c.Name, n, err)
		}
		switch n, err := CodeLength(whole, args, nil); {
		case errors.Is(err, ErrCodeOfUnknownLength):
			refused++
		case n == len(code):
			found++
		default:
			t.Errorf("%s: got %d, want %d", c.Name, n, len(code))
		}
		if n, err := CodeLength(code, args, nil); err == nil {
			t.Errorf("%s, with no arguments: got %d", c.Name, n)
		}
		if n, err := CodeLength(wire, args, set.Contracts); n != 0 || err != nil {
			t.Errorf("%s, with no code: got %d, %v", c.Name, n, err)
		}
	}
	if t.Log(found, "found,", refused, "refused"); found < 5*(refused+1) {
		t.Error("too few were found")
	}
}

func TestANodesJSONIsRead(t *testing.T) {
	const log = `{"address":"0x01","topics":["0xaa"],"data":"0x0102","logIndex":"0x0"}`
	for _, text := range []string{log, "[" + log + "]", "\ufeffThe log:\r\n" + log + "\r\n",
		`{"id":1,"result":[` + log + `]}`, `{"result":{"status":"0x1","logs":[` + log + `]}}`} {
		got, err := Parse(text)
		if err != nil || !bytes.Equal(got.Bytes, []byte{1, 2}) || !slices.Equal(got.Topics, []string{"0xaa"}) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{`{"result":"0x0102"}`, `{"result":{"hash":"0xff","input":"0x0102"}}`,
		`{"error":{"code":3,"data":"0x0102"}}`} {
		if got, err := Parse(text); err != nil || !bytes.Equal(got.Bytes, []byte{1, 2}) || got.Topics != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"[" + log + "," + log + "]", `{"result":[]}`, `{"result":null}`, `{}`, log[:30],
		log + "\n" + log, `{"topics":["0xaa"]}`, `{"error":{"message":"no"}}`} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

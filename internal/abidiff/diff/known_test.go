package diff_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/gethabi"
	"example.com/abicheck/internal/common/planted"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func bug(name string) change { return testenv.Must(planted.Named(name)).Plant }

func strung(edit func([]byte) []byte) change {
	return planted.ChangesAtoms("string", func(v *model.Value) { v.Bytes = edit(v.Bytes) })
}

func refuses(which func(t *model.Type, v *model.Value) bool) change {
	return func(impl *protocol.Implementation) {
		own := impl.Decode
		impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
			v, err := own(t, wire)
			if err == nil && which(t, v) {
				return nil, errors.New("no")
			}
			return v, err
		}
	}
}

func isListOf(name string, least int) func(*model.Type, *model.Value) bool {
	return func(t *model.Type, v *model.Value) bool { return t.Signature() == name && len(v.Items) >= least }
}

func listOf(t *testing.T, target diff.Target, tasks []suite.Task) diff.Options {
	data := testenv.Must(report(t, target, tasks, diff.Options{}).KnownFile())
	return diff.Options{Known: testenv.Must(diff.ParseKnown(data, target.Info()))}
}

// Each regression has the check and the symptom of the divergence that is known.
func TestARegressionBehindAKnownEntryFails(t *testing.T) {
	t.Parallel()
	addsTo := func(name string, n uint64) change {
		return planted.ChangesAtoms(name, func(v *model.Value) { v.Word[0] ^= n })
	}
	for name, c := range map[string][2]change{
		"upper case": {bug("drops-byte-order-mark"), strung(bytes.ToUpper)},
		"another prefix": {bug("drops-byte-order-mark"), strung(func(b []byte) []byte {
			return bytes.TrimLeft(b, " ")
		})},
		"another width":   {bug("wrong-uint32"), addsTo("uint40", 1)},
		"another error":   {bug("wrong-uint32"), addsTo("uint32", 2)},
		"smaller numbers": {bug("rounds-through-float"), addsTo("uint56", 1)},
		"shorter lists":   {refuses(isListOf("bool[]", 2)), refuses(isListOf("bool[]", 1))},
		"other elements":  {refuses(isListOf("bool[]", 1)), refuses(isListOf("int24[]", 1))},
		"zero-size":       {refuses(isListOf("()[]", 1)), refuses(isListOf("()", 0))},
		"range":           {bug("geth-range"), bug("ethers-237")},
		"selector":        {bug("web3-alias"), bug("abi-decoder-48")},
		"packed":          {bug("ethkit-108"), bug("ethereumjs-abi-packed")},
		"event":           {bug("viem-197"), bug("web3-indexed-array")},
		"resource":        {bug("web3-3782"), bug("ethereumjs-abi-97")},
		"damaged wires":   {bug("ignores-offsets"), bug("deadbeef-on-trailing-bytes")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			isNamed := func(op protocol.Op) bool { return strings.Contains(string(op), name) }
			isOfOp := slices.ContainsFunc(protocol.Ops(), isNamed)
			tasks := slices.DeleteFunc(slices.Clone(small()), func(task suite.Task) bool {
				if isOfOp {
					return !isNamed(task.Op)
				}
				return task.Op != "" || task.Type.Nodes() > 2
			})
			o := listOf(t, changed(c[0]), tasks)
			r := report(t, changed(c[0]), tasks, o)
			if r.Verdict != diff.Agrees || len(r.Divergences) == 0 || r.Gone != nil {
				t.Errorf("unchanged, it is %s with %d groups: %q, and %q gone", r.Verdict,
					len(r.Divergences), newIDs(r), r.Gone)
			}
			if report(t, changed(c[0], c[1]), tasks, o).Verdict != diff.Diverges {
				t.Error("the regression is hidden")
			}
			r = report(t, changed(), tasks, o)
			if len(r.Fixed) != len(o.Known.Divergences) || !slices.Equal(r.Fixed, r.Gone) {
				t.Errorf("repaired, %q is fixed and %q gone", r.Fixed, r.Gone)
			}
		})
	}
}

func TestAListHoldsOnOtherSeeds(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, target := range []local{{gethabi.Implementation()},
		changed(bug("drops-byte-order-mark"), bug("wrong-uint32"))} {
		tasks := slices.DeleteFunc(slices.Clone(standard()), func(t suite.Task) bool {
			return t.Op == protocol.Resource
		})
		o := listOf(t, target, tasks)
		for seed := range uint64(5) {
			random := tasksOf(model.Solidity, suite.Selection{Random: true, Seed: seed, N: 1000, Depth: 3})
			if r := report(t, target, random, o); r.Verdict != diff.Agrees || len(r.Divergences) == 0 {
				t.Errorf("seed %d: %q of %d groups are new", seed, newIDs(r), len(r.Divergences))
			}
		}
	}
}

const listOfRelease1 = `{"abidiffKnown": 1, "target": "local", "divergences": [
	{"id": "decode: another value: string", "type": "string", "value": "\"\\ufeffa\""},
	{"id": "decode: refused: zero-size: abi: cannot marshal in to go", "type": "()[]", "value": "[()]"},
	{"id": "decode: refused: array", "type": "bool[]", "value": "[false]"},
	{"id": "policy: accepted: trailing: trailing bytes", "type": "uint8", "value": "0"}]}`

func TestListsOfRelease1StillWork(t *testing.T) {
	t.Parallel()
	old := []change{bug("drops-byte-order-mark"), refuses(isListOf("()[]", 1)), refuses(isListOf("bool[]", 1))}
	tasks := slices.DeleteFunc(slices.Clone(small()), func(t suite.Task) bool {
		return t.Op != "" || t.Type.Nodes() > 2
	})
	o := diff.Options{Known: testenv.Must(diff.ParseKnown([]byte(listOfRelease1), changed().Info()))}
	if r := report(t, changed(old...), tasks, o); r.Verdict != diff.Agrees || len(r.Gone) != 1 {
		t.Errorf("%q is new, and %q gone", newIDs(r), r.Gone)
	}
	if report(t, changed(append(old, strung(bytes.ToUpper))...), tasks, o).Verdict != diff.Diverges {
		t.Error("the old list hides a regression")
	}
	o.Policy = new(model.Strict)
	if ids := newIDs(report(t, changed(), tasks, o)); slices.Contains(ids, o.Known.Divergences[3].ID) || ids == nil {
		t.Errorf("under the strict policy, %q is new", ids)
	}
}

func TestWhatIsNoListIsRefused(t *testing.T) {
	edit := func(old, with string) string { return strings.Replace(listOfRelease1, old, with, 1) }
	for _, bad := range []string{"", "{}", listOfRelease1[:40], edit("local", "viem"),
		edit(": 1", ": 4"), edit(": 1", ": 3"), edit(": 1", ": 2"),
		`{"abidiffKnown": 3, "target": "local", "triggers": {"encode": [" "]}}`,
		`{"abidiffKnown": 3, "target": "local", "wires": [null]}`,
		`{"abidiffKnown": 3, "target": "local", "answers": 7}`,
		`{"abidiffKnown": 3, "target": "local", "declares": "packed selecter"}`,
		`{"abidiffKnown": 3, "target": "local", "damages": "encode-call"}`,
		edit("[", "[null,"), edit(`"type"`, `"covers": {"atoms": ["string"]}, "t"`)} {
		if _, err := diff.ParseKnown([]byte(bad), changed().Info()); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
	merged := edit("\t{\"id\": \"policy", "<<<<<<< HEAD\n\t{\"id\": \"policy")
	if _, err := diff.ParseKnown([]byte(merged), changed().Info()); !strings.Contains(fmt.Sprint(err), "line 5:") {
		t.Errorf("a conflict's marker gives %v", err)
	}
}

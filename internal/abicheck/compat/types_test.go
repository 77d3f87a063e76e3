package compat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func compile(codec *model.Codec, text string) *model.Node {
	return testenv.Must(codec.Compile(testenv.Must(codec.Dialect().ParseType(text))))
}

func compareTypes(ctx context.Context, o Options, before, after string) *Report {
	return Types(ctx, o, compile(o.Codec, before), compile(o.Codec, after))
}

func optionsOf(d model.Dialect) Options { return Options{Codec: d.Codec(), Policy: d.Policy()} }

// A change has each finding as the reader, the kind, the value and what is read.
type change struct {
	dialect       model.Dialect
	before, after string
	want          []string
}

var changes = []change{
	{model.Solcore, "enum{Pay(word),Refund(word),Burn(word)}", "enum{Pay(word),Refund(word)}",
		[]string{"new misread Burn(5) Refund(5)", "old refused Pay(5)"}},
	{model.Solcore, "pair(enum{A(word),B(word),C(word)},word)", "pair(enum{A(word),B(word)},word)",
		[]string{"new misread (A(5),6) (A(5),0)", "old refused (A(5),6)"}},
	{model.SolcoreRS, "enum{Pay(word),Refund(word),Burn(word)}", "enum{Pay(word),Refund(word)}",
		[]string{"new refused Burn(5)"}},
	{model.SolcoreRS, "enum{A(word),B(bool)}", "enum{B(bool),A(word)}", nil},
	{model.Solcore, "word", "tup(word)", nil},
	{model.Solcore, "word", "bool", []string{"new refused 5"}},
	{model.Solcore, "struct P{a:word,b:word}", "struct Q{c:word,b:word}", nil},
	{model.Solcore, "struct P{a:word,b:word}", "struct P{b:word,a:word}",
		[]string{"new misread P((5,6)) P((5,6))", "old misread P((5,6)) P((5,6))"}},
	{model.Solcore, "struct P{b:word}", "struct P{a:word,b:word}",
		[]string{"old misread P((5,6)) P(5)", "new refused P(5)"}},
	{model.Solcore, "pair(pair(word,word),word)", "pair(pair(word,pair(word,word)),word)",
		[]string{"old misread ((5,(6,7)),8) ((5,6),7)", "new refused ((5,6),7)"}},
	{model.Solidity, "(uint256 a,address b)", "(uint256 amount,address to)", nil},
	{model.Solidity, "(uint256 a,uint256 b)", "(uint256 b,uint256 a)",
		[]string{"new misread (5,6) (5,6)", "old misread (5,6) (5,6)"}},
	{model.Solidity, "(bool a,bool b)", "(bool b,bool a)",
		[]string{"new misread (true,false) (true,false)", "old misread (true,false) (true,false)"}},
	{model.Solidity, "(uint256 a,uint256 b)", "((uint256 a,uint256 b) both)", nil},
	{model.Solidity, "(uint256 a,uint256 b)", "((uint256 b,uint256 a) both)",
		[]string{"new misread (5,6) ((5,6))", "old misread ((5,6)) (5,6)"}},
	// Members are followed into structs, and out of them.
	{model.Solidity, "(uint8 a,uint8 b,uint8 c,uint8 d)", "((uint8 a,uint8 b) x,(uint8 c,uint8 d) y)", nil},
	{model.Solidity, "((uint8 a,uint8 b) p,uint8 c)", "(((uint8 a,uint8 b) p,uint8 c) all)", nil},
	{model.Solidity, "((uint8 a) p,(uint8 a) q)", "(((uint8 a) p,(uint8 a) q) all)", nil},
	{model.Solidity, "(uint8 a,uint8 b,uint8 c,uint8 d)", "(uint8 a,(uint8 b,uint8 d,uint8 c) s)",
		[]string{"new misread (5,6,7,8) (5,(6,7,8))", "old misread (5,(6,7,8)) (5,6,7,8)"}},
	{model.Solidity, "(bool a,bool b,uint16 c)", "((bool a,bool b) x,uint8 renamed)",
		[]string{"new refused (true,true,256)"}},
	{model.Solcore, "struct P{a:word,b:word,c:word}", "struct P{q:struct Q{a:word,b:word},c:word}", nil},
	{model.Solcore, "struct P{a:word,b:word,c:word}", "struct P{q:struct Q{a:word,c:word},b:word}",
		[]string{"new misread P((5,(6,7))) P((Q((5,6)),7))", "old misread P((Q((5,6)),7)) P((5,(6,7)))"}},
	{model.Solidity, "uint8[9]", "(uint8,uint8,uint8,uint8,uint16,uint8,uint8,uint8,uint8)",
		[]string{"old refused (5,6,7,8,256,9,10,11,12)"}},
	{model.Solidity, "uint16[9]", "(uint16,uint16,uint16,uint16,uint8,uint16,uint16,uint16,uint16)",
		[]string{"new refused [5,6,7,8,256,9,10,11,12]"}},
	{model.Solidity, "uint256", "uint128", []string{"new refused 340282366920938463463374607431768211456"}},
	{model.Solidity, "uint8", "int16", []string{"old refused 256"}},
	{model.Solidity, "bytes4", "bytes32", []string{"old refused 0x" + strings.Repeat("0", 63) + "5"}},
	{model.Solidity, "bytes", "string", nil},
	{model.Solidity, "ufixed128x18", "ufixed128x6", []string{"new misread 5 5", "old misread 5 5"}},
	{model.Solidity, "enum{A,B,C}", "enum{A,C}", []string{"new misread 1 1", "old misread 1 1", "new refused 2"}},
	// The length of the name is taken for the new member.
	{model.Solidity, "(string name)", "(string name,uint256 supply)", nil},
	{model.Solidity, "(string name)", "(string name,uint8 decimals)",
		[]string{`new refused (concat("z" * 256))`}},
}

func TestChangesOfAType(t *testing.T) {
	for _, c := range changes {
		r := compareTypes(t.Context(), optionsOf(c.dialect), c.before, c.after)
		var got []string
		for _, f := range r.Findings {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Reader, " ", f.Kind, " ", f.Value, " ", f.Read)))
		}
		if !slices.Equal(got, c.want) || len(r.Undecided) > 0 || (r.Verdict == Safe) != (c.want == nil) {
			t.Errorf("%s to %s: got %s %q %q, want %q", c.before, c.after, r.Verdict, got, r.Undecided, c.want)
		}
	}
}

func TestADroppedConstructorMovesWhatFollows(t *testing.T) {
	writer := compile(model.Solcore.Codec(), "pair(enum{A(word),B(word),C(word)},word)")
	reader := compile(model.Solcore.Codec(), "pair(enum{A(word),B(word)},word)")
	v := testenv.Must(model.Solcore.ParseValue(writer.Type(), "(A(1),77)"))
	f := newChannel(writer, reader, model.SolcorePolicy).describe(Finding{}, &v)
	if f.Kind != Misread || f.Read != "(A(1),0)" {
		t.Errorf("got %+v", f)
	}
}

func TestAWideTypeThatStaysInStepIsSafeAtLittleCost(t *testing.T) {
	wide := "(" + strings.Repeat("bytes[],(uint256,string)[2],", 10)
	r := compareTypes(t.Context(), optionsOf(model.Solidity), wide+"bytes last)", wide+"string last)")
	if r.Verdict != Safe || r.Scope.OutOfStep != 0 || r.Scope.Cases > 20_000 {
		t.Errorf("got %s, %+v", r.Verdict, r.Scope)
	}
}

func TestASearchThatIsCutIsNotSafe(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	little := optionsOf(model.Solidity)
	little.Work = 10
	for name, r := range map[string]*Report{
		"stopped":     compareTypes(stopped, optionsOf(model.Solidity), "bytes", "string"),
		"little work": compareTypes(t.Context(), little, "bytes", "string"),
		"long length": compareTypes(t.Context(), optionsOf(model.Solidity), "(string a)", "(string a,uint24 b)"),
	} {
		if r.Verdict != Incomplete {
			t.Errorf("%s: got %s", name, r.Verdict)
		}
	}
}

func TestAnEmptyArrayIsNoMisreadOfEmptyBytes(t *testing.T) {
	r := compareTypes(t.Context(), optionsOf(model.Solidity), "uint8[]", "bytes")
	if f := r.Findings[0]; f.Kind != Misread || f.Value != "[5]" || f.Read != "0x00" {
		t.Errorf("got %+v", f)
	}
}

// needingElements has Solidity's rules, with a side condition on an array's length.
func needingElements(least int) Options {
	rules := model.Solidity.Rules()
	stock := rules.Array.Encode
	rules.Array.Encode = func(w *model.Writer, at, cursor int) int {
		w.Require(w.Len() >= least, "long-array")
		return stock(w, at, cursor)
	}
	return Options{Codec: rules.Codec(), Policy: model.SolcPolicy}
}

func TestASideConditionThatHidesCasesIsNotSafe(t *testing.T) {
	for least, want := range map[int]Verdict{1: Breaking, 2: Incomplete} {
		r := compareTypes(t.Context(), needingElements(least), "(bool[],uint16)", "(bool[],uint8)")
		if r.Verdict != want {
			t.Errorf("with %d elements or more: got %s", least, r.Verdict)
		}
	}
}

func TestAKnownFindingOfAStructCoversOnlyItsOwnFields(t *testing.T) {
	const before = "struct P{a:word,b:word}"
	first := compareTypes(t.Context(), optionsOf(model.Solcore), before, "struct P{b:word,a:word}")
	second := compareTypes(t.Context(), optionsOf(model.Solcore), before, "struct P{x:word,a:word}")
	second.Accept(first.Findings)
	if second.Verdict != Breaking || first.Old != "enum{P(a:word,b:word)}" {
		t.Errorf("got %s, for %s", second.Verdict, first.Old)
	}
}

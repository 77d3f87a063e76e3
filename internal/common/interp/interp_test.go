package interp

import (
	"bytes"
	"fmt"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/interp/testdata/tour"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func load(text string) (*Rules, error) {
	p, err := Load(Stock(), Change{[]File{{"mine.go", text}}, "Change"})
	if err != nil {
		return nil, err
	}
	return p.Rules(model.Solcore)
}

const header = "package mine\nimport \"example.com/abicheck/model\"\n"

func encoder(body string) string {
	return header + "func Change(r *model.Rules) { n := 0; var kept model.Word; _, _ = n, &kept\n" +
		"r.Bool.Encode = func(w *model.Writer, at, cursor int) int {\n" + body + "\nreturn cursor } }"
}

func TestTheDeclarationsAreTheModels(t *testing.T) {
	scope := testenv.Must(Load(Stock(), Change{})).model.Scope()
	plain := strings.NewReplacer("model.", "", "uint256.Int", "Word", "[]uint8", "[]byte")
	for name, real := range map[string]reflect.Type{"Writer": reflect.TypeFor[*model.Writer](),
		"Reader": reflect.TypeFor[*model.Reader](), "Word": reflect.TypeFor[*model.Word]()} {
		declared := scope.Lookup(name).Type().(*types.Named)
		if name != "Word" && declared.NumMethods() != real.NumMethod() {
			t.Errorf("%s has %d methods, and %d are declared", name, real.NumMethod(), declared.NumMethods())
		}
		for method := range declared.Methods() {
			found, _ := real.MethodByName(method.Name())
			if want, got := plain.Replace(found.Type.String()), unnamed(method.Signature(), "*"+name); got != want {
				t.Errorf("%s.%s is %s, and is declared as %s", name, method.Name(), want, got)
			}
			key := method.Name()
			_, isOperator := smt.WordOperators[key]
			isKnown := map[string]bool{"Writer": writerMethods[key] != nil || key == "Require",
				"Reader": readerMethods[key] != nil,
				"Word":   isOperator || wordResults[key] != nil || wordQuestions[key] != nil}
			if !isKnown[name] {
				t.Errorf("%s.%s has no meaning", name, method.Name())
			}
		}
	}
	for name, want := range map[string]int{"WordBytes": model.WordBytes, "SolcoreRS": int(model.SolcoreRS),
		"Solidity": int(model.Solidity), "RoleTag": int(model.RoleTag), "RoleLength": int(model.RoleLength),
		"RoleOffset": int(model.RoleOffset), "RolePadding": int(model.RolePadding), "EnumTag": int(model.EnumTag),
		"BoolWord": int(model.BoolWord), "DirtyValue": int(model.DirtyValue), "Padding": int(model.Padding),
		"Trailing": int(model.Trailing), "Truncated": int(model.Truncated), "OffsetGap": int(model.OffsetGap)} {
		if got := scope.Lookup(name).(*types.Const).Val().String(); got != fmt.Sprint(want) {
			t.Errorf("%s is %d, and is declared as %s", name, want, got)
		}
	}
}

// unnamed prints a signature as reflect does.
func unnamed(s *types.Signature, receiver ...string) string {
	list := receiver
	for v := range s.Params().Variables() {
		if inner, isFunction := v.Type().(*types.Signature); isFunction {
			list = append(list, unnamed(inner))
		} else {
			list = append(list, typeName(v.Type()))
		}
	}
	text := "func(" + strings.Join(list, ", ") + ")"
	for v := range s.Results().Variables() {
		text += " " + typeName(v.Type())
	}
	return text
}

func TestEveryFormOfTheSubsetComputesAsCompiled(t *testing.T) {
	compiled := model.Solcore.Rules()
	tour.Change(&compiled)
	source := string(testenv.Must(os.ReadFile("testdata/tour/tour.go")))
	interpreted := testenv.Must(load("\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"))).Mixed()
	if !slices.Equal(interpreted.Changes(), compiled.Changes()) {
		t.Errorf("it changes %v, and compiled %v", interpreted.Changes(), compiled.Changes())
	}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.Make[model.Layout]()).Draw(t, "parts")
		size := rapid.IntRange(-9, 300).Draw(t, "size")
		for _, rule := range [][2]model.Rule{{interpreted.Pair, compiled.Pair}, {interpreted.Sum, compiled.Sum}} {
			if got, want := rule[0].Layout(parts, size), rule[1].Layout(parts, size); got != want {
				t.Errorf("%+v, want %+v", got, want)
			}
		}
	})
}

func TestTheInterpreterEqualsTheCompiledRulesOnEveryStepOfDepth4(t *testing.T) {
	p := testenv.Must(Load(Stock(), Change{}))
	for _, d := range model.Dialects() {
		rules := testenv.Must(p.Rules(d)).Interpreted()
		for _, form := range d.Forms() {
			if uses := rules.Uses(form)[:3]; len(slices.DeleteFunc(uses, changedIn(rules))) > 0 {
				t.Fatalf("only %v are interpreted", rules.Changes())
			}
		}
		l := testenv.Must(testenv.Must(enum.New(d.Codec(), enum.DefaultBounds())).Layouts(t.Context(), 4))
		codec, copies := rules.Codec(), map[*model.Node]*model.Node{}
		want, got := newRecorder(), newRecorder()
		for step := range l.Steps() {
			n := step.Production.Node
			if copies[n] == nil {
				var parts []*model.Node
				for i := range n.Type().Parts {
					parts = append(parts, n.Part(i))
				}
				copies[n] = &model.Node{}
				codec.Assemble(copies[n], n.Type(), parts)
			}
			want.run(t, l, step, n)
			got.run(t, l, step, copies[n])
			if n.Frame() != copies[n].Frame() || !got.equal(want) {
				t.Fatalf("%s: %s", d, l.Describe(step.State, step.Production))
			}
		}
	}
}

// A recorder keeps all that a step's encoder and decoder did.
type recorder struct {
	encoder model.Encoder
	decoder model.Decoder
	probing model.Probing
	value   model.Value
	wire    []byte
	decoded *model.Value
}

func newRecorder() *recorder {
	r := &recorder{}
	r.encoder = model.Encoder{Trace: &model.Trace{}, Probing: &r.probing}
	r.decoder = model.Decoder{Trace: &model.Trace{}, Probing: &r.probing, Policy: model.Lenient}
	return r
}

func (r *recorder) run(t *testing.T, l *enum.Layouts, step *enum.Step, n *model.Node) {
	t.Helper()
	l.Load(&r.value, &r.probing, step.Production)
	r.wire = testenv.Must(r.encoder.Place(n, &r.value, step.State.At(), step.State.Cursor()))
	r.probing.Next = step.State.Cursor() * model.WordBytes
	r.decoded = testenv.Must(r.decoder.DecodeAt(n, r.wire, 0, step.State.At()))
}

func (r *recorder) equal(other *recorder) bool {
	sameTrace := func(a, b *model.Trace) bool {
		return slices.Equal(a.Spans, b.Spans) && slices.Equal(a.Uses, b.Uses) &&
			slices.EqualFunc(a.Visits, b.Visits, func(x, y model.Visit) bool {
				x.Node, x.Value = y.Node, y.Value
				return x == y
			})
	}
	return bytes.Equal(r.wire, other.wire) && r.decoded.Equal(other.decoded) && r.probing.Next == other.probing.Next &&
		sameTrace(r.encoder.Trace, other.encoder.Trace) && sameTrace(r.decoder.Trace, other.decoder.Trace)
}

func TestOnlyANameThatStandsForNothingGetsAHint(t *testing.T) {
	const listed = "that docs/rules.md lists"
	for body, wantEnd := range map[string]string{
		"r.Store = nil":          "change a rule's Encode or Decode",
		"r.Stores = nil":         listed,
		"_ = model.Keccak":       listed,
		"Load()":                 listed,
		"undefined := 1":         "declared and not used: undefined",
		"var b bool = r; _ = b ": "in variable declaration",
	} {
		source := File{"mine.go", header + "func Change(r *model.Rules){ " + body + " }"}
		_, err := Load(Stock(), Change{[]File{source}, "Change"})
		if err == nil || !strings.HasSuffix(err.Error(), wantEnd) {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestSourceOutsideTheSubsetGetsItsLineAndAdvice(t *testing.T) {
	for source, want := range map[string]string{
		"":                                         "not Go",
		header + "var _ model.Rule":                "mine.go:3: a package variable",
		header + "type t model.Rule":               "mine.go:3: a rules file declares no types",
		header + "func change(*model.Rules){}":     "needs a function `func Change(r *model.Rules)`",
		header + "func Change(model.Rules){}":      "needs a function",
		header + "func init(){}; var _ model.Rule": "plain function",
		header + "func Change(r *model.Rules){ r.Store = nil }":              "mine.go:3: r.Store undefined",
		header + "func Change(r *model.Rules){ r.Sum = model.Rule{} }":       "needs a Layout",
		header + "func Change(r *model.Rules){ r.Dialect = model.Solidity }": "--dialect",
		header +
			"func Change(r *model.Rules){ for {} }": "mine.go:3: one call of a rule took more than",
		header + "func Change(r *model.Rules){ Change(r) }":  "calls nest",
		header + "func f(p []model.Layout){ p[0].Head = 0 }": "may not write to an element",
		"package p\nimport \"os\"\n":                         "mine.go:2: a rules file imports only",
		header + strings.Repeat("\n", MaxSource):             "at most 256 KiB",
		encoder("n++"): "mine.go:5: a write to the captured " +
			"variable n",
		encoder("f := func() int { return at }; at = 1; f()"): "after a function literal has " +
			"captured it",
		encoder("for range 2 { at++; _ = func() int { return at } }"): "after a function literal has " +
			"captured it",
		encoder("var f func(); f = func() { f() }"): "after a function literal has " +
			"captured it",
		encoder("saved := *w; _ = saved"):           "a Writer is not copied",
		encoder("x := *w.Atom(); _ = x"):            "a Word is not copied",
		encoder("defer func() { _ = recover() }()"): "this statement is not in the subset",
		encoder("go w.Enter(1)"):                    "this statement is not in the subset",
		encoder("a: for { break a }"):               "no labels",
		encoder("cursor /= at"):                     "with a constant",
		encoder("cursor |= 1"):                      "with a constant",
		encoder("cursor <<= 63"):                    "at most 62 bits",
		encoder("cursor = int(uint8(cursor))"):      "has the type uint8",
		encoder("cursor = int(float64(cursor))"):    "has the type float64",
		encoder("_ = w.Bytes()[1:]"):                "only the parts can be indexed",
		encoder("p := &cursor; _ = p"):              "has the type *int",
		encoder("_ = w.Len"):                        "a method is only called",
		encoder("println()"):                        "the built-ins are",
		encoder("_ = model.WordAt"):                 "docs/rules.md",
	} {
		if _, err := load(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\n gives %v, want %q", source, err, want)
		}
	}
}

func TestARuleThatWouldKeepStateOrNeverEndIsStopped(t *testing.T) {
	for body, want := range map[string]string{
		"kept.SetOne()":                  "mine.go:5: a rule changes a Word from outside it",
		"r.Bool.Encode = r.Unit.Encode":  "mine.go:5: a rule changes the rules",
		"for cursor >= 0 { w.Frame() }":  "mine.go:5: one call of a rule took more than 100000 steps",
		"var f func(); f()":              "nil pointer or function",
		"_ = []model.Layout{}[at]":       "mine.go:5: an index is out of range",
		"w.Tag(at, 0)":                   "mine.go:4: runtime error",
		"if at == 0 { panic(\"mine\") }": "mine.go:5: \"mine\"",
	} {
		rules := testenv.Must(load(encoder(body))).Mixed()
		n := testenv.Must(rules.Codec().Compile(&model.Type{Kind: model.Bool}))
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("%s gives %s, want %q", body, got, want)
				}
			}()
			_, _ = n.Encode(&model.Value{})
		}()
	}
}

func changedIn(rules model.Rules) func(name string) bool {
	return func(name string) bool { return slices.Contains(rules.Changes(), name) }
}

package model_test

// The proof and the induction both take the Writer and Reader at their word. These tests hold them to it.
//
// Each method has a statement: a few plain lines on a map of words, with no buffer, limb or shortcut. A test
// installs a rule that makes random calls on the real one and on the plain one, and compares what comes of them.
// The policies are those without a real compiler's quirks, which other tests hold to that compiler.

import (
	"maps"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

const size = model.WordBytes

func TestEveryMethodHasAStatement(t *testing.T) {
	for real, stated := range map[reflect.Type][]string{
		reflect.TypeFor[*model.Writer](): slices.Sorted(maps.Keys(writerStatements)),
		reflect.TypeFor[*model.Reader](): slices.Sorted(maps.Keys(readerStatements)),
	} {
		var methods []string
		for method := range real.Methods() {
			methods = append(methods, method.Name)
		}
		if !slices.Equal(methods, stated) {
			t.Errorf("%s has the methods\n%v, and there are statements for\n%v", real, methods, stated)
		}
	}
}

// A subject is the node whose rule makes the calls. Its parts are atoms under their own rules.
type subject struct {
	*rapid.T
	// Rand is seeded by rapid, whose own draws favour small numbers too much for rare bit patterns.
	*rand.Rand
	node  *model.Node
	typ   *model.Type
	scale model.Scale
	// trace is nil in half of the runs, since only those take the shortcut.
	trace *model.Trace
	// spans is what a trace should hold.
	spans []model.Span
}

var subjects = []struct {
	dialect model.Dialect
	text    string
	// narrowWords is set if the type exists at every word width.
	narrowWords bool
}{
	{model.Solcore, "word", true}, {model.Solcore, "bytes", false}, {model.Solcore, "address", false},
	{model.Solcore, "array(word)", true}, {model.Solcore, "array(bytes)", false},
	{model.Solcore, "pair(word,bool)", true}, {model.Solcore, "sum(address,bytes)", false},
	{model.Solcore, "enum{A(word),B(bool),C}", true}, {model.Solcore, "enum{A(bytes32),B(bytes)}", false},
	{model.Solidity, "enum{A,B,C}", false}, {model.Solidity, "uint8[3]", false},
	{model.Solidity, "(uint64,bytes,uint200)", false}, {model.Solidity, "f(bytes,uint256)", false},
}

// anySubject compiles a type whose outermost node has the rule that change makes.
func anySubject(t *rapid.T, change func(*model.Rule)) subject {
	s := subject{T: t, Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))}
	chosen := subjects[s.IntN(len(subjects))]
	s.scale = model.Scale(s.IntN(2))
	compile := (*model.Codec).Compile
	if signature, err := chosen.dialect.ParseSignature(chosen.text); err == nil && signature.Name == "f" {
		s.typ, compile = signature.Args, (*model.Codec).CompileArgs
	} else {
		s.typ = testenv.Must(chosen.dialect.ParseType(chosen.text))
	}
	rules, bits := chosen.dialect.Rules(), 256
	form := testenv.Must(compile(rules.Codec(), s.typ)).Form()
	change(reflect.ValueOf(&rules).Elem().FieldByName(form.Rule).Addr().Interface().(*model.Rule))
	rules.Waived, rules.TagBytes = "waived", []int{0, 0, 0, 4, 31}[s.IntN(5)]
	if chosen.narrowWords {
		bits = []int{256, 256, 256, 200, 64, 9}[s.IntN(6)]
	}
	s.node = testenv.Must(compile(testenv.Must(model.New(rules, bits)), s.typ))
	if s.oneIn(2) {
		s.trace = &model.Trace{}
	}
	return s
}

// makeCalls runs random statements for as long as the run is alive. One that does not apply returns false.
func makeCalls[Pair any](s *subject, statements map[string]func(Pair) bool, pair Pair, ran map[string]int,
	alive func() bool) {
	names := slices.Sorted(maps.Keys(statements))
	for range 40 {
		name := names[s.IntN(len(names))]
		if alive() && statements[name](pair) {
			ran[name]++
		}
	}
}

func requireAllRan[Statement any](t *testing.T, statements map[string]Statement, ran map[string]int) {
	for name := range statements {
		if ran[name] == 0 && !t.Failed() {
			t.Errorf("%s was never called", name)
		}
	}
}

func (s *subject) oneIn(n int) bool { return s.IntN(n) == n-1 }

// count is a number from 0 to most, of any magnitude, and often beside a power of two.
func (s *subject) count(most int) int {
	power := 1 << s.IntN(big.NewInt(int64(most)).BitLen()+1)
	if s.oneIn(2) {
		return min(max(power+s.IntN(3)-1, 0), most)
	}
	return min(s.IntN(power), most)
}

// farWord is the number of a word of the wire.
func (s *subject) farWord() int {
	switch {
	case s.oneIn(1000):
		return s.count(1<<20 + 1)
	case s.oneIn(30):
		return s.count(1<<16 + 1)
	}
	return s.count(1<<12 + 1)
}

// anyBase is where a region starts, in words. It need not be on the wire.
func (s *subject) anyBase() int {
	if s.oneIn(4) {
		return s.count(1<<36) - s.count(1<<10)
	}
	return s.farWord()
}

// anyWord has one pattern in some of its limbs, so that limbs can cancel, or any bits at all.
func (s *subject) anyWord() (x model.Word) {
	patterns := []uint64{1 << s.IntN(64), 1<<64 - 1, uint64(s.count(1 << 41)), s.Uint64()}
	pattern, isMixed := patterns[s.IntN(len(patterns))], s.oneIn(4)
	for i := range x {
		if isMixed {
			pattern = s.Uint64()
		}
		if s.oneIn(2) {
			x[i] = pattern
		}
	}
	return x
}

func (s *subject) anyBytes() []byte {
	data, first := make([]byte, s.count(70_000)), byte(s.Uint64())
	for i := range data {
		data[i] = first + byte(i%251)
	}
	return data
}

func (s *subject) anyRole() model.Role { return model.Role(s.IntN(int(model.RolePadding) + 1)) }

func lowBits(x model.Word, bits int) model.Word {
	return wordOf(new(big.Int).Mod(x.ToBig(), new(big.Int).Lsh(big.NewInt(1), uint(bits))))
}

func wordOf(n *big.Int) (x model.Word) {
	x.SetFromBig(n)
	return x
}

func (s *subject) bits(t *model.Type) int { return min(t.Bits(), s.node.Codec().WordBits()) }

func (s *subject) branches() int {
	if s.typ.Kind.IsChoice() {
		return len(s.typ.Parts)
	}
	return 1
}

func (s *subject) tag(i int) model.Word { return s.node.Codec().Tag(s.typ.Names[i], s.typ.Parts[i]) }

func (s *subject) hasTags() bool { return s.typ.Kind == model.Enum }

// layoutOf is an atom's, under the dialect's own rules.
func layoutOf(t *model.Type) model.Layout {
	if t.Kind == model.Unit {
		return model.Layout{}
	}
	return model.Layout{Head: 1, Dynamic: t.Kind == model.Bytes}
}

func (s *subject) record(role model.Role, start, length, base int) {
	s.spans = append(s.spans, model.Span{Role: role, Start: start, Len: length, Base: base})
}

func (s *subject) compareTrace() {
	isAlike := func(got, want model.Span) bool {
		return got.Role == want.Role && got.Start == want.Start && got.Len == want.Len && got.Base == want.Base
	}
	if s.trace != nil && !slices.EqualFunc(s.trace.Spans, s.spans, isAlike) {
		s.Fatalf("the trace has\n%+v, not\n%+v", s.trace.Spans, s.spans)
	}
}

// same fails the test unless a method returned what its statement says.
func same[T comparable](t *rapid.T, got, want T) bool {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, and the statement says %v", got, want)
	}
	return true
}

func wordsIn(bytes int) int { return (bytes + size - 1) / size }

package bounded_test

import (
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

// A pairOfSums is sum(bool,word) and sum(bool,bool) over one node of bool, as a cursor makes them. Their rule for bool
// has state, so that a test can count its runs and change it between the two.
type pairOfSums struct {
	first, second model.Node
	encoded       int
	// A bool is stored plus writeKey, and read minus readKey.
	writeKey, readKey uint64
}

func newPairOfSums(bits int) *pairOfSums {
	p, rules := &pairOfSums{}, model.Solcore.Rules()
	rules.Bool.Encode = func(w *model.Writer, at, cursor int) int {
		p.encoded++
		x := w.Atom()
		w.Data(at, x.AddUint64(x, p.writeKey))
		return cursor
	}
	rules.Bool.Decode = func(r *model.Reader, at int) {
		x := r.Atom(at)
		x.SubUint64(x, p.readKey)
	}
	codec := testenv.Must(model.New(rules, bits))
	flag := testenv.Must(codec.Compile(&model.Type{Kind: model.Bool}))
	word := testenv.Must(codec.Compile(&model.Type{Kind: model.Uint, Size: 256}))
	for n, other := range map[*model.Node]*model.Node{&p.first: word, &p.second: flag} {
		t := &model.Type{Kind: model.Sum, Parts: []*model.Type{flag.Type(), other.Type()}}
		codec.Assemble(n, t, []*model.Node{flag, other})
	}
	return p
}

func inl(flag uint64) *model.Value {
	return &model.Value{Items: []model.Value{{Word: model.Word{flag}}}}
}

var withLookalikes = bounded.Options{MaxWords: -1, Prefixes: 1, Lookalikes: true}

func sharingChecker(options bounded.Options) *bounded.Checker {
	checker := bounded.NewChecker(bounded.Laws, options)
	checker.Reset(true)
	return checker
}

func TestALookalikeSkipsTheLemmasOnlyWhereThatWasAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*bounded.Checker)
		isShared bool
	}{
		"asked for":             {func(*bounded.Checker) {}, true},
		"not asked for":         {func(c *bounded.Checker) { c.Lookalikes = false; c.Reset(true) }, false},
		"no parts are shared":   {func(c *bounded.Checker) { c.Reset(false) }, false},
		"every policy":          {func(c *bounded.Checker) { c.NamedPolicies = true }, false},
		"a condition is waived": {func(c *bounded.Checker) { c.Drop = model.DistinctTags }, false},
	} {
		sums, checker := newPairOfSums(256), sharingChecker(withLookalikes)
		c.change(checker)
		checker.Check(&sums.first, inl(0))
		sums.encoded = 0
		checker.Check(&sums.second, inl(0))
		if isShared := sums.encoded == 1; isShared != c.isShared {
			t.Errorf("%s: the second sum was encoded %d times", name, sums.encoded)
		}
	}
}

func TestALookalikeHasTheSameValueAndTheSameWire(t *testing.T) {
	for name, c := range map[string]struct{ flag, key uint64 }{"another wire": {1, 5}, "another value": {0, 1}} {
		sums, checker := newPairOfSums(256), sharingChecker(withLookalikes)
		checker.Check(&sums.first, inl(1))
		sums.encoded, sums.writeKey, sums.readKey = 0, c.key, c.key
		checker.Check(&sums.second, inl(c.flag))
		if sums.encoded == 1 {
			t.Errorf("%s was taken for a lookalike", name)
		}
	}
}

func TestT1RunsOnALookalike(t *testing.T) {
	sums, checker := newPairOfSums(256), sharingChecker(withLookalikes)
	checker.Check(&sums.first, inl(1))
	sums.readKey = 1
	checker.Check(&sums.second, inl(1))
	if t1 := checker.Tallies[0]; t1.Met != 2 || t1.Smallest == nil {
		t.Errorf("%+v", t1)
	}
}

func TestAStaticWireThatIsTooLongIsLeftOutOfT1Alone(t *testing.T) {
	sums, checker := newPairOfSums(1), sharingChecker(withLookalikes)
	for _, n := range []*model.Node{&sums.first, &sums.second} {
		if leftOut := checker.Check(n, inl(0)); !leftOut {
			t.Errorf("%s has two words, and fits at one bit", n.Type())
		}
	}
	if t1, static := checker.Tallies[0], checker.Tallies[1]; t1.Met != 0 || static.Met != 2 {
		t.Errorf("%s met %d cases, and %s %d", t1.Name, t1.Met, static.Name, static.Met)
	}
	sums, checker = newPairOfSums(2), sharingChecker(withLookalikes)
	if checker.Check(&sums.first, inl(0)) || checker.Check(&sums.second, inl(0)) {
		t.Error("two words were left out at two bits")
	}
}

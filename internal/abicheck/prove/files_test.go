package prove

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// quick proves only the steps that a change can affect.
func quick(t *testing.T, d model.Dialect, change interp.Change) Options {
	o := options(t, d, change)
	o.OnlyChanged = true
	return o
}

// outsideTheSubset is the one file of testdata that the interpreter refuses.
const outsideTheSubset = "size-for-length.go"

func fileAt(path ...string) interp.Change {
	return file(string(testenv.Must(os.ReadFile(filepath.Join(path...)))))
}

// replays checks that each counterexample fails again when it is read back from its text.
func replays(t *testing.T, o Options, r *laws.Result) {
	for _, law := range r.Laws {
		if e := law.Counterexample; e != nil && law.Name != strictSection {
			o.Laws = []string{law.Name}
			if again := testenv.Must(laws.Replay(o.Config, e.Type, e.Value)); again.Verdict != laws.Violated {
				t.Errorf("%s: %s = %s is %s when it is replayed", law.Name, e.Type, e.Value, again.Verdict)
			}
		}
	}
}

// The cross-check is off, so that each verdict is the steps' own.
func TestEachFaultyFileHasOneCauseOnItsOwnLine(t *testing.T) {
	for name, c := range inOrder(map[string]struct {
		dialect model.Dialect
		want    laws.Verdict
		// rule and line are the cause's, and says is a part of its sentence.
		rule string
		line int
		says string
	}{
		"inline-arguments":     {model.Solidity, laws.Violated, "Tuple.Encode", 5, "head is left off the wire"},
		"left-aligned-numbers": {model.Solidity, laws.Violated, "Uint.Encode", 5, "needs the leniency enum-tag"},
		"empty-tuple-decoder":  {model.Solcore, laws.Incomplete, "Tuple.Decode", 5, "no form of the solcore dialect"},
		"late-callback":        {model.Solcore, laws.Violated, "Array.Decode", 10, "takes item 0 from word"},
		"null-option":          {model.Solcore, laws.Incomplete, "Sum.Decode", 20, "w.Null, and test it with r.IsNull"},
		"overflowing-skip":     {model.Solcore, laws.Violated, "Array.Decode", 10, "Go's integers overflow"},
		"packed-length":        {model.Solcore, laws.Violated, "Bytes.Decode", 15, "65536, and comes back as 0"},
		"string-offset":        {model.Solcore, laws.Violated, "String.Encode", 9, "which is not its own"},
	}) {
		o := quick(t, c.dialect, fileAt("testdata", "faulty", name+".go"))
		o.NoCrossCheck, o.MaxParts, o.Laws = true, 2, []string{t1}
		r := prove(t, o)
		if r.Verdict != c.want || len(r.Causes) != 1 {
			t.Errorf("%s is %s, with the causes %+v", name, r.Verdict, r.Causes)
			continue
		}
		cause := r.Causes[0]
		if cause.Rule != c.rule || cause.Where != fmt.Sprint("mine.go:", c.line) ||
			!strings.Contains(cause.Says, c.says) {
			t.Errorf("%s: %+v", name, cause)
		}
		replays(t, o, r)
	}
}

func TestEachExampleIsProvedAndItsFaultyCopyRefuted(t *testing.T) {
	testenv.Slow(t)
	for _, example := range testenv.Examples() {
		if r := prove(t, quick(t, model.Solcore, file(example.Source))); r.Verdict != laws.Proved || r.Causes != nil {
			t.Errorf("%s: %v", example.Name, r.Err())
		}
		o := quick(t, model.Solcore, file(example.Faulty))
		o.NoCrossCheck = true
		r := prove(t, o)
		if r.Law(t1).Verdict != laws.Violated || len(r.Causes) != 1 ||
			!strings.HasPrefix(r.Causes[0].Where, "mine.go:") {
			t.Fatalf("the faulty copy of %s: %v, with the causes %+v", example.Name, r.Err(), r.Causes)
		}
		t.Logf("%s: %+v", example.Name, r.Causes[0])
		for _, law := range r.Laws {
			if law.Verdict != laws.Proved && !slices.Contains(r.Causes[0].Laws, law.Name) {
				t.Errorf("the faulty copy of %s: %s is %s for no cause", example.Name, law.Name, law.Verdict)
			}
		}
		replays(t, o, r)
	}
}

func TestVerdictsOnNaturalLayouts(t *testing.T) {
	testenv.Slow(t)
	for name, c := range inOrder(map[string]struct {
		dialect model.Dialect
		want    laws.Verdict
	}{
		"biased-int":          {model.Solidity, laws.Proved},
		"counted-fixed-array": {model.Solidity, laws.Proved},
		"ended-array":         {model.Solcore, laws.Holds},
		"length-after-data":   {model.Solcore, laws.Violated},
		"length-in-head":      {model.Solcore, laws.Proved},
		"null-none":           {model.Solcore, laws.Proved},
		"relative-offsets":    {model.Solcore, laws.Proved},
		"sized-tup":           {model.Solcore, laws.Proved},
		"tag-in-head":         {model.Solcore, laws.Proved},
	}) {
		if r := prove(t, quick(t, c.dialect, fileAt("testdata", "layouts", name+".go"))); r.Verdict != c.want {
			t.Errorf("%s is %s: %v", name, r.Verdict, r.Err())
		}
	}
	_, err := interp.Load(interp.Stock(), fileAt("testdata", "layouts", outsideTheSubset))
	if err == nil || !strings.Contains(err.Error(), "mine.go:19") {
		t.Errorf("a division by a width gives %v", err)
	}
}

func TestTheCrossCheckFindsWhatTheStepsCannotSee(t *testing.T) {
	o := quick(t, model.Solcore, interp.Change{})
	o.Laws = []string{t1}
	// The real codec alone gets this fault, so it stands for a wrong meaning given to a method.
	o.Rules.Store = func(s model.Stored) model.Word {
		if s.Role == model.RoleLength {
			s.Word[0] &= 1023
		}
		return s.Word
	}
	r := prove(t, o)
	if r.Law(t1).Verdict != laws.Violated || r.Law(t1).FailedSteps > 0 || r.Causes == nil {
		t.Errorf("%v, with the causes %+v", r.Err(), r.Causes)
	}
}

func TestEachFormHasSamplesAndALongOneWhereItCan(t *testing.T) {
	for _, d := range model.Dialects() {
		k := newKit(d.Codec())
		for _, f := range formsOf(d, 3) {
			longest, own := 0, 0
			for _, c := range k.samples(f) {
				n := testenv.Must(d.Codec().Compile(c.Type))
				if n.Form().Name == f.row.Name {
					own, longest = own+1, max(longest, len(testenv.Must(n.Encode(&c.Value))))
				}
			}
			mayBeLong := len(f.Parts) > 0 || f.isByteString()
			if own == 0 || mayBeLong && longest < 1000*model.WordBytes {
				t.Errorf("%s, %s: %d samples, of up to %d bytes", d, f.name(d), own, longest)
			}
		}
	}
}

func TestALayoutThatWidensWithoutEndMeetsALimit(t *testing.T) {
	o := quick(t, model.Solcore, changing(`r.Tup.Layout = func(p []model.Layout, size int) model.Frame {
		return model.Boxed(p[0].Dynamic, p[0].Head*256) }`))
	nested := func(depth int) error {
		text := strings.Repeat("tup(", depth) + "word" + strings.Repeat(")", depth)
		_, err := o.Rules.Codec().Compile(testenv.Must(model.Solcore.ParseType(text)))
		return err
	}
	// At depth 8 the width would wrap to 0.
	if nested(2) != nil || !errors.Is(nested(3), model.ErrLimit) || !errors.Is(nested(8), model.ErrLimit) {
		t.Error(nested(2), nested(3), nested(8))
	}
}

// The steps see an argument list's offset, and a real decoder does not.
func TestAHiddenOffsetMeansTheSameInAStepAndOnAWire(t *testing.T) {
	const members = "r.Claim(r.Frame().Inner); r.Children(r.Members(), 0) }"
	for _, c := range []struct{ encode, decode string }{
		{"w.Enter(cursor); w.Offset(at-cursor, 0)",
			"r.Enter(at+1); if !r.IsNull(-1) { r.Lenient(model.OffsetGap, -1) }"},
		{"w.Offset(at, cursor); w.Enter(cursor)", "r.Enter(at+1); r.Skip(1); r.Follow(-1); r.Enter(-1)"},
	} {
		o := quick(t, model.Solcore, changing(
			"r.Arguments"+encoder+"if !w.Frame().Dynamic { return stock.Arguments.Encode(w, at, cursor) }\n"+
				c.encode+"; return cursor+w.Children(0, w.Frame().Inner) }\n"+
				"r.Arguments"+decoder+"if !r.Frame().Dynamic { stock.Arguments.Decode(r, at); return }\n"+
				c.decode+"\n"+members))
		o.Laws, o.NoCrossCheck = []string{t1}, true
		isProved := prove(t, o).Verdict == laws.Proved
		holds := testenv.Must(laws.Replay(o.Config, "f(bytes)", "(0x01)")).Verdict == laws.Holds
		if isProved != holds {
			t.Errorf("%s: proved is %t, and a real case holds is %t", c.decode, isProved, holds)
		}
	}
}

func TestACollisionOfShortTagsIsBlamedOnTheirLength(t *testing.T) {
	o := quick(t, model.Solcore, changing("r.TagBytes = 1\nr.Enum.Layout = r.Sum.Layout"))
	o.Drop, o.Laws, o.NoCrossCheck, o.MaxParts = model.DistinctTags, []string{t1}, true, 2
	if r := prove(t, o); len(r.Causes) != 1 || r.Causes[0].Rule != tagBytes {
		t.Errorf("%+v", r.Causes)
	}
}

package prove

import (
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

func condition(t *testing.T, r *laws.Result, name string) laws.Condition {
	i := slices.IndexFunc(r.Proof.Conditions, func(c laws.Condition) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("%s is not among %+v: %v", name, r.Proof.Conditions, r.Err())
	}
	return r.Proof.Conditions[i]
}

func isGiven(law *laws.LawResult, text string) bool {
	return slices.ContainsFunc(law.Hypotheses, func(h string) bool { return strings.Contains(h, text) })
}

// storingLength changes the array to store the first expression in n, and to take its length from the second in x.
func storingLength(require, stored, length, isStray string) string {
	return "r.Array" + encoder + require + "n := w.Len()\n" +
		"w.Offset(at, cursor); w.Number(cursor, model.RoleLength, " + stored + "); w.Enter(cursor+1)\n" +
		"return cursor+1+w.Children(0, n*w.Part(0).Head) }\n" +
		"r.Array" + decoder + "r.Follow(at); x := r.Number(0, model.RoleLength); n := " + length + "\n" +
		"if " + isStray + " { r.Lenient(model.DirtyValue, 0) }\n" +
		"r.Claim(1+n*r.Part(0).Head); r.Enter(1); r.Children(r.Elements(n), 0) }"
}

func TestALengthThatNeedsRoomIsProvedUnderAConditionThatIsStated(t *testing.T) {
	for _, c := range []struct{ stored, length, isStray, says string }{
		{"n+1", "max(x-1, 0)", "x == 0", "2^255 elements"},
		{"2*n+1", "x/2", "x%2 == 0", "2^255 elements"},
		{"n*32", "x/32", "x%32 != 0", "2^251 elements"},
	} {
		o := quick(t, model.Solcore, changing(storingLength("", c.stored, c.length, c.isStray)))
		o.NoCrossCheck = true
		r := prove(t, o)
		room := condition(t, r, "length-room")
		if r.Verdict != laws.Proved || room.Where != "mine.go:5" || !isGiven(r.Law(t1), c.says) {
			t.Errorf("%s: %v, given %+v", c.stored, r.Err(), room)
		}
		if isGiven(r.Law("decode_encode_static"), c.says) {
			t.Errorf("%s: a static type needs no such condition", c.stored)
		}
	}
	// The Go reader cannot count that far, though 256 bits can.
	o := quick(t, model.Solcore, changing(storingLength("", "n<<30", "x>>30", "x%(1<<30) != 0")))
	o.NoCrossCheck, o.Laws = true, []string{t1}
	if r := prove(t, o); r.Verdict != laws.Violated {
		t.Error(r.Err())
	}
}

func TestAConditionIsGivenAndDroppingItFindsTheCase(t *testing.T) {
	o := quick(t, model.Solcore, changing(storingLength(`w.Require(w.Len() < 1<<32, "short"); `,
		"n%(1<<32)", "x", "x >= 1<<32")))
	o.NoCrossCheck = true
	r := prove(t, o)
	short := condition(t, r, "short")
	if r.Verdict != laws.Proved || !short.Needed || short.Empties != nil ||
		!isGiven(r.Law(strictSection), "short: w.Len() < 1<<32 (mine.go:4)") {
		t.Errorf("%v, given %+v", r.Err(), short)
	}
	o.Rules.Waived, o.Laws = "short", []string{t1}
	r = prove(t, o)
	e := r.Law(t1).Counterexample
	if e == nil || e.Value != "[() * 4294967296]" || e.Decoded != "[]" || isGiven(r.Law(t1), "short:") {
		t.Errorf("%v: %+v", r.Err(), e)
	}
}

func TestACaseThatCannotBeBuiltIsSaidAndNotClaimed(t *testing.T) {
	o := quick(t, model.Solcore, changing("r.Bytes"+decoder+
		"r.Follow(at); r.Claim(1); r.Blob(1, r.Number(0, model.RoleLength)%(1<<32)) }"))
	o.Laws, o.NoCrossCheck = []string{t1}, true
	r := prove(t, o)
	if r.Law(t1).Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Unconfirmed, "4,294,967,296 bytes") ||
		!strings.Contains(r.Law(t1).Unconfirmed, "too large to build") {
		t.Error(r.Err())
	}
}

func TestWhatAConditionLeavesOfAForm(t *testing.T) {
	for _, c := range []struct {
		rule, holds string
		want        laws.Verdict
		empties     []string
	}{
		{"Array", "w.Len() < 10", laws.Proved, nil},
		{"Array", "w.Len() > 5000", laws.Proved, nil},
		{"Sum", "w.Branch() == 0", laws.Proved, []string{"It leaves branch 1 of sum with no value."}},
		{"FixedBytes", "w.Bits() > 32", laws.Proved, []string{"It leaves bytes4 with no value."}},
		{"Tup", "!w.Frame().Dynamic", laws.Proved, []string{"It leaves tup where it is dynamic with no value."}},
		{"Array", "w.Len() < 0", laws.Incomplete, []string{"It leaves array with no value."}},
		// Numbers meet this one, but the codec takes no type that has them.
		{"Pair", "w.Part(0).Head > 1<<30", laws.Incomplete, nil},
	} {
		o := quick(t, model.Solcore, changing("r."+c.rule+encoder+"w.Require("+c.holds+`, "mine")`+
			"\nreturn stock."+c.rule+".Encode(w, at, cursor) }"))
		o.Laws, o.NoCrossCheck = []string{t1}, true
		r := prove(t, o)
		mine := condition(t, r, "mine")
		if r.Verdict != c.want || mine.Needed || !slices.Equal(mine.Empties, c.empties) {
			t.Errorf("%s, given %s: %v; %+v", c.rule, c.holds, r.Err(), mine)
		}
		if c.want == laws.Incomplete && r.Causes[0].Where != "mine.go:4" {
			t.Errorf("%s, given %s: %+v", c.rule, c.holds, r.Causes)
		}
	}
}

func TestWithoutDistinctTagsTwoShortOnesCollide(t *testing.T) {
	testenv.Slow(t)
	o := quick(t, model.Solcore, changing("r.TagBytes = 4"))
	o.Drop, o.Laws = model.DistinctTags, []string{t1}
	r := prove(t, o)
	e := r.Law(t1).Counterexample
	if e == nil || len(r.Causes) != 1 {
		t.Fatal(r.Err(), r.Causes)
	}
	enum := testenv.Must(model.Solcore.ParseType(e.Type))
	short := testenv.Must(o.Rules.Codec().Compile(enum))
	whole := testenv.Must(model.Solcore.Codec().Compile(enum))
	if short.Tag(0) != short.Tag(1) || whole.Tag(0) == whole.Tag(1) {
		t.Errorf("%s has no two constructors of which just the short tags are equal", e.Type)
	}
}

func TestALoopThatIsCutShortDoesNotShowThatAConditionIsIdle(t *testing.T) {
	o := quick(t, model.Solcore, changing("r.Array"+encoder+`w.Require(w.Len() < 256, "short")
		n := model.StartArray(w, at, cursor); end := n*w.Part(0).Head
		for i := range n { end = w.Child(i%256, i*w.Part(0).Head, end) }; return cursor+1+end }`))
	o.Laws, o.NoCrossCheck = []string{t1}, true
	if r := prove(t, o); r.Verdict != laws.Holds || !condition(t, r, "short").Needed {
		t.Error(r.Verdict, r.Proof.Conditions)
	}
}

func TestADecoderThatAsksThePolicyIsListedWithIt(t *testing.T) {
	o := quick(t, model.Solcore, changing("r.Bool"+decoder+
		"if x := r.Atom(at); x.GtUint64(1) { "+
		"if !r.Allows(model.Trailing) { r.Lenient(model.BoolWord, at) }; x.SetOne() } }"))
	o.Laws, o.NoCrossCheck, o.NoDrawings = []string{t1}, true, false
	want := laws.Tolerance{Leniency: model.Trailing, Where: "mine.go:4", Asked: true, Allowed: true}
	if got := prove(t, o).Proof.Specification.Forms[0].Layout.LetsThrough; !slices.Contains(got, want) {
		t.Errorf("%+v", got)
	}
}

package compare

import (
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func proofOf(t *testing.T, before, after *interp.Rules, maxParts int) *prove.EqualOptions {
	return &prove.EqualOptions{Sides: [2]*interp.Rules{before, after}, MaxParts: maxParts,
		Solver: []string{testenv.Tool(t, "z3"), "-in"}}
}

func proved(t *testing.T, before, after *interp.Rules, maxParts int) *Report {
	o := optionsOf(before, after, 1)
	o.Proof = proofOf(t, before, after, maxParts)
	return testenv.Must(Run(t.Context(), o))
}

// arrayWith is the stock encoder of an array, with an expression for its length word.
func arrayWith(length string) string {
	return `r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		w.Number(cursor, model.RoleLength, ` + length + `)
		w.Offset(at, cursor)
		w.Enter(cursor + 1)
		return cursor + w.Children(0, w.Part(0).Head*w.Len()) + 1 }`
}

// onlyIf gives a rule's node one more word of tail under a condition.
func onlyIf(rule, condition string) string {
	return `stock := r.` + rule + `.Encode
	r.` + rule + `.Encode = func(w *model.Writer, at, cursor int) int {
		isFar := ` + condition + `
		end := stock(w, at, cursor)
		if isFar { return end + 1 }
		return end }`
}

// A farChange alters the bytes only past the bounds of the cases.
type farChange struct {
	dialect    model.Dialect
	body, rule string
	// shows is in the smallest case.
	shows string
}

func (c farChange) check(t *testing.T) {
	const maxParts = 5
	before, after := stock(c.dialect), changed(c.dialect, c.body)
	if r := compared(t, before, after, 2); r.Verdict != Same {
		t.Errorf("without a proof: %s", r.Document().Text())
	}
	r := proved(t, before, after, maxParts)
	if !slices.Equal(rulesOf(r), []string{c.rule}) || r.Proof.Undecided != nil || len(r.Proof.Equal) < 10 {
		t.Fatal(r.Document().Text())
	}
	if smallest := r.Differences[0][0]; !strings.Contains(smallest.Type+" = "+smallest.Value, c.shows) {
		t.Error(r.Document().Text())
	}
}

func TestAProofCatchesALongLength(t *testing.T) {
	farChange{model.Solcore, arrayWith("w.Len() % 256"), "Array", "* 255]"}.check(t)
}

func TestAProofCatchesWhatIsPastTheBounds(t *testing.T) {
	testenv.Slow(t)
	for name, c := range map[string]farChange{
		"one number": {model.Solcore, `r.Uint.Encode = func(w *model.Writer, at, cursor int) int {
			x := w.Atom()
			if x.Eq(&model.Word{777777}) { x.Clear() }
			w.Data(at, x)
			return cursor }`, "Uint", "word = 777777"},
		"a static node's cursor": {model.Solcore, `r.Address.Encode = func(w *model.Writer, at, cursor int) int {
			if cursor == 1000 { w.Number(at, model.RoleTag, 1) } else { w.Data(at, w.Atom()) }
			return cursor }`, "Address", "address"},
		"a wide head":       {model.Solcore, onlyIf("Tup", "w.Frame().Dynamic && w.Part(0).Head > 40"), "Tup", "* 40"},
		"a far cursor":      {model.Solcore, onlyIf("String", "cursor > 1000"), "String", "string"},
		"many constructors": {model.Solcore, onlyIf("Enum", "w.Frame().Dynamic && w.Branch() == 4"), "Enum", "= E("},
		"many arguments": {model.Solcore, onlyIf("Arguments", "w.Frame().Dynamic && w.Len() > 4"),
			"Arguments", "f("},
		"a long T[k]": {model.Solidity, onlyIf("FixedArray", "w.Frame().Dynamic && w.Len() == 99"),
			"FixedArray", "[99]"},
		"a side condition": {model.Solcore, strings.Replace(arrayWith("w.Len()"), "w.Number",
			"w.Require(w.Len() < 500, \"short\")\nw.Number", 1), "Array", "* 499]"},
		"one element": {model.Solcore, `r.Array.Encode = func(w *model.Writer, at, cursor int) int {
			heads := model.StartArray(w, at, cursor) * w.Part(0).Head
			return cursor + 1 + w.Each(0, w.Part(0).Head, heads, func(w *model.Writer, i, at, cursor int) int {
				if i == 70 { cursor++ }
				return w.Child(i, at, cursor) }) }`, "Array", ",80,81]"},
	} {
		t.Run(name, c.check)
	}
}

// respelled has other source for five rules. The sum leaves its padding unwritten, bytes scales its own offset,
// a bool is written as a number, and a pair writes a static second member first.
var respelled = arrayWith("w.Len()") + `
	r.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		if !w.Part(1).Dynamic {
			w.Child(1, at+w.Part(0).Head, cursor)
			return w.Child(0, at, cursor)
		}
		return w.Child(1, at+w.Part(0).Head, w.Child(0, at, cursor)) }
	r.Bool.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Atom().IsZero() { w.Pad(at, 1) } else { w.Number(at, model.RoleTag, 1) }
		return cursor }
	r.Bytes.Encode = func(w *model.Writer, at, cursor int) int {
		w.Number(at, model.RoleLength, cursor*32)
		w.Number(cursor, model.RoleLength, len(w.Bytes()))
		return w.Blob(cursor+1, w.Bytes()) }
	r.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		if !w.Frame().Dynamic {
			w.Number(at, model.RoleTag, w.Branch())
			return w.Child(0, at+1, cursor)
		}
		w.Offset(at, cursor)
		w.Enter(cursor)
		w.Number(0, model.RoleTag, w.Branch())
		return cursor + w.Child(0, 1, w.Frame().Inner) }`

func TestARespellingIsProvedEqual(t *testing.T) {
	r := proved(t, stock(model.Solcore), changed(model.Solcore, respelled), 3)
	if r.Verdict != Proved {
		t.Fatal(r.Document().Text())
	}
	for _, form := range model.Solcore.Forms() {
		isListed := func(name string) bool { return strings.HasPrefix(name, strings.TrimSuffix(form.Name, "N")) }
		if !slices.ContainsFunc(r.Proof.Equal, isListed) && form.Kind != model.Uint { // which prints as word
			t.Errorf("%s is not in %q", form.Name, r.Proof.Equal)
		}
	}
}

func TestWhatAProofLeavesOpenIsNotProved(t *testing.T) {
	testenv.Slow(t)
	for want, body := range map[Verdict]string{
		// A loop is only unrolled.
		Same: `r.Array.Encode = func(w *model.Writer, at, cursor int) int {
			end := model.StartArray(w, at, cursor) * w.Part(0).Head
			for i := range w.Len() { end = w.Child(i, i*w.Part(0).Head, end) }
			return cursor + 1 + end }`,
		// No case is long enough to confirm this.
		Incomplete: arrayWith("w.Len() % (1<<32)"),
	} {
		if r := proved(t, stock(model.Solcore), changed(model.Solcore, body), 2); r.Verdict != want {
			t.Errorf("want %s:\n%s", want, r.Document().Text())
		}
	}
}

func TestSolcoreAndSolidityAgreeOnWhatTheyShare(t *testing.T) {
	r := proved(t, stock(model.Solcore), stock(model.Solidity), 3)
	want := "word bool address bytes32 bytes string array argument list of 0 to 3 members tuple of 0 to 3 members"
	if strings.Join(r.Proof.Equal, " ") != want || !slices.Equal(r.Proof.Differ, []string{"bytes4"}) {
		t.Error(r.Document().Text())
	}
}

// The step for a tuple must run the rules of the chain's pairs, and not only the tup's.
func TestAChainOfPairsIsRunAgainstATuple(t *testing.T) {
	testenv.Slow(t)
	r := proved(t, changed(model.Solcore, onlyIf("Pair", "w.Frame().Dynamic && w.Part(0).Head > 40")),
		stock(model.Solidity), 3)
	if !slices.Contains(r.Proof.Differ, "dynamic tuple of 2 to 3 members") || r.Proof.Undecided != nil {
		t.Error(r.Document().Text())
	}
}

// isInTheorem reports whether a Solcore type is built from what the proof against Solidity has as equal.
func isInTheorem(t *model.Type) bool {
	switch t.Kind {
	case model.Tup, model.Tuple:
		return !slices.ContainsFunc(members(t), func(member *model.Type) bool { return !isInTheorem(member) })
	case model.Array:
		return isInTheorem(t.Parts[0])
	case model.FixedBytes:
		return t.Size == model.WordBytes
	}
	return t.Kind.IsAtom() && t.Kind != model.Unit
}

func TestTheRealCodecsBearOutTheTheoremOnSolidity(t *testing.T) {
	c := newComparison(t.Context(), optionsOf(stock(model.Solcore), stock(model.Solidity), 0).Sides)
	cases := slices.DeleteFunc(testenv.Must(c.cases(3)), func(x enum.Case) bool { return !isInTheorem(x.Type) })
	if shared, differing, _ := c.sort(cases); len(shared) < 100 || len(differing) > 0 {
		t.Errorf("%d of %d cases differ", len(differing), len(shared))
	}
}

// Run fails if a case differs where the proof has no doubt.
func TestEachExampleDiffersOnlyWhereItsProofIsOpen(t *testing.T) {
	testenv.Slow(t)
	for _, example := range testenv.Examples() {
		rules := loaded(model.Solcore, example.Source)
		o := optionsOf(stock(model.Solcore), rules, 2)
		o.Proof = proofOf(t, stock(model.Solcore), rules, 3)
		if r := testenv.Must(Run(t.Context(), o)); r.Proof.Differ == nil || r.Proof.Undecided != nil {
			t.Errorf("%s:\n%s", example.Name, r.Document().Text())
		}
		if r := proved(t, rules, loaded(model.Solcore, example.Source), 3); r.Verdict != Proved {
			t.Errorf("%s against itself:\n%s", example.Name, r.Document().Text())
		}
	}
}

func TestEachPlantedFaultInAnEncoderIsCaught(t *testing.T) {
	testenv.Slow(t)
	// These leave padding unwritten, which is zero all the same.
	keepTheBytes := []string{"unwritten-padding", "padding-500"}
	isDecoder := func(change string) bool { return strings.HasSuffix(change, ".Decode") }
	caught := 0
	for _, fault := range slices.Concat(counterexamples.Faults(), counterexamples.FarFaults()) {
		files, function := fault.Source()
		if function == "" { // which is outside the subset
			continue
		}
		change := interp.Change{Files: interp.Files("counterexamples", files), Function: function}
		rules := testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(fault.Dialect))
		if len(slices.DeleteFunc(new(rules.Mixed()).Changes(), isDecoder)) == 0 {
			continue
		}
		r := proved(t, stock(fault.Dialect), rules, 3)
		isCaught := r.Verdict == Differ && r.Proof.Differ != nil
		if isCaught == slices.Contains(keepTheBytes, fault.Name) || r.Proof.Undecided != nil {
			t.Errorf("%s:\n%s", fault.Name, r.Document().Text())
		}
		if isCaught {
			caught++
		}
	}
	if caught < 10 {
		t.Errorf("only %d faults were caught", caught)
	}
}

func TestAProofOfOtherRulesThanThoseThatRunIsAnError(t *testing.T) {
	o := optionsOf(stock(model.Solcore), changed(model.Solcore, arrayWith("w.Len() + 1")), 1)
	o.Proof = proofOf(t, stock(model.Solcore), stock(model.Solcore), 2)
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "array(") {
		t.Errorf("got %v", err)
	}
}

func TestALayoutThatPanicsLeavesBothSortsOpen(t *testing.T) {
	testenv.Slow(t)
	r := proved(t, stock(model.Solcore), changed(model.Solcore, `stock := r.Tup.Layout
		r.Tup.Layout = func(parts []model.Layout, size int) model.Frame {
			if parts[0].Dynamic && parts[0].Head > 40 { return stock(parts, parts[1].Head) }
			return stock(parts, size) }`), 2)
	if slices.ContainsFunc(r.Proof.Equal, func(name string) bool { return strings.HasSuffix(name, "tup") }) {
		t.Error(r.Document().Text())
	}
}

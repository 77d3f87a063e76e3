package induction

import (
	"strings"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

const (
	placing    = claim.Layout | claim.Children | claim.Range | claim.NoWrap
	decoding   = claim.Reads | claim.Value | claim.Strictness | claim.ByteWrap
	afterTiled = claim.Untraced | claim.Cursor | claim.Offsets | claim.Arguments | claim.Labels | decoding
	all        = placing | claim.Tiling | claim.Static | afterTiled
)

var everything = claim.Needs{Static: all, Dynamic: all &^ claim.Static &^ claim.Cursor}

func layoutsOf(t testing.TB, rules model.Rules, bits, depth int) *enum.Layouts {
	bounds := enum.DefaultBounds()
	bounds.Atoms = []*model.Type{{Kind: model.Bytes}}[:bits/256]
	u := testenv.Must(enum.New(testenv.Must(model.New(rules, bits)), bounds))
	return testenv.Must(u.Layouts(t.Context(), depth))
}

// failures returns the conditions that fail in any step, and every reason given.
func failures(l *enum.Layouts, needs claim.Needs) (failed claim.Obligations, why string) {
	c, seen := NewChecker(l, needs), map[string]bool{}
	for step := range l.Steps() {
		failed |= c.Check(step.State, step.Production).Failed
		if !seen[c.Why()] {
			seen[c.Why()], why = true, why+c.Why()+"\n"
		}
	}
	return failed, why
}

type (
	encoder = func(w *model.Writer, at, cursor int) int
	decoder = func(r *model.Reader, at int)
)

var stock = model.Solcore.Rules()

func pairEncoder(e encoder) func(*model.Rules) { return func(r *model.Rules) { r.Pair.Encode = e } }
func pairDecoder(d decoder) func(*model.Rules) { return func(r *model.Rules) { r.Pair.Decode = d } }

// after runs more code at the end of a rule's decoder.
func after(rule func(*model.Rules) *model.Rule, more decoder) func(*model.Rules) {
	return func(r *model.Rules) {
		own := rule(r).Decode
		rule(r).Decode = func(r *model.Reader, at int) { own(r, at); more(r, at) }
	}
}

func pair(r *model.Rules) *model.Rule  { return &r.Pair }
func sum(r *model.Rules) *model.Rule   { return &r.Sum }
func tup(r *model.Rules) *model.Rule   { return &r.Tup }
func array(r *model.Rules) *model.Rule { return &r.Array }
func word(r *model.Rules) *model.Rule  { return &r.Uint }

func ifStatic(d decoder) decoder {
	return func(r *model.Reader, at int) {
		if !r.Frame().Dynamic {
			d(r, at)
		}
	}
}

func storing(change func(s model.Stored) model.Word) func(*model.Rules) {
	return func(r *model.Rules) { r.Store = change }
}

// inTurn gives a rule state, so that each of a step's runs can be made the odd one out.
func inTurn(period, odd int) func() bool {
	calls := 0
	return func() bool {
		calls++
		return calls%period == odd
	}
}

func TestEachFlawFailsExactlyItsConditions(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*model.Rules)
		want   claim.Obligations
		why    string
	}{
		"none":    {func(*model.Rules) {}, 0, ""},
		"a panic": {pairEncoder(func(*model.Writer, int, int) int { panic("boom") }), all, "boom"},
		"an item twice": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			w.Child(0, at, cursor)
			return w.Children(at, cursor)
		}), all, "encoded twice"},
		"an item never": {pairEncoder(func(w *model.Writer, at, cursor int) int { return w.Child(0, at, cursor) }),
			all, "not encoded"},
		"a tail that depends on the placement": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			return w.Children(at, cursor) + min(at, 1)
		}), all, "wrong cursor"},
		"an item far away": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			return w.Child(1, 5000, w.Child(0, at, cursor))
		}), all, "outside every wire"},
		"a cursor inside the head": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			if w.Frame().Dynamic {
				return w.Children(at, cursor)
			}
			w.Children(at, 0)
			return cursor
		}), all, "before the end of its head"},
		"a word twice": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			w.Pad(at, min(w.Frame().Head, 1))
			return w.Children(at, cursor)
		}), claim.Tiling | afterTiled, "exactly once"},
		"a word past the tail": {pairEncoder(func(w *model.Writer, at, cursor int) int {
			end := w.Children(at, cursor)
			w.Pad(end, 1)
			return end
		}), claim.Tiling | afterTiled, "exactly once"},
		"a head with a gap at its end": {func(r *model.Rules) {
			r.Unit.Layout = stock.Uint.Layout
		}, claim.Tiling | afterTiled, "exactly once"},
		"a tail with a gap at its end": {func(r *model.Rules) {
			r.Array.Encode = func(w *model.Writer, at, cursor int) int { return stock.Array.Encode(w, at, cursor) + 1 }
		}, claim.Tiling | afterTiled&^claim.Cursor, "exactly once"},
		"a static tail": {func(r *model.Rules) {
			r.Unit.Encode = func(w *model.Writer, _, cursor int) int { w.Pad(cursor, 1); return cursor + 1 }
		}, claim.Static | claim.Strictness | claim.ByteWrap, "static node has a tail"},
		"the cursor in a static head": {func(r *model.Rules) {
			r.Unit = model.Rule{Layout: stock.Uint.Layout, Decode: stock.Unit.Decode,
				Encode: func(w *model.Writer, at, cursor int) int {
					w.Number(at, model.RoleData, cursor)
					return cursor
				}}
		}, claim.Cursor, "another head"},
		"an offset before the tail": {storing(func(s model.Stored) model.Word {
			if s.Role == model.RoleOffset {
				return model.Word{s.Word[0] - uint64(s.Scale.PerWord())}
			}
			return s.Word
		}), claim.Offsets | decoding, "outside the node's own tail"},
		"an offset to the end of the tail": {func(r *model.Rules) {
			r.Bytes.Encode = func(w *model.Writer, at, cursor int) int {
				w.Number(cursor, model.RoleLength, len(w.Bytes()))
				end := w.Blob(cursor+1, w.Bytes())
				w.Offset(at, end)
				return end
			}
		}, claim.Offsets | decoding, "outside the node's own tail"},
		"a number that is scaled": {storing(func(s model.Stored) model.Word {
			if s.Role == model.RolePadding && s.Scale == model.ByteOffsets {
				return model.Word{1}
			}
			return s.Word
		}), claim.Labels | claim.ByteWrap, "offsets scaled"},
		"byte offsets read as half": {func(r *model.Rules) {
			r.Load = func(wire []byte, address int, role model.Role) model.Word {
				x := model.WordAt(wire, address)
				if role == model.RoleOffset && x[0] == 64 {
					x[0] = 32
				}
				return x
			}
		}, claim.ByteWrap, "on the byte wire"},
		"another atom": {after(word, func(r *model.Reader, at int) { r.Atom(at).Clear() }), decoding,
			"another branch, length or value"},
		"another byte string": {func(r *model.Rules) {
			r.Bytes.Decode = func(r *model.Reader, at int) {
				r.Follow(at)
				r.Claim(1)
				n := r.Number(0, model.RoleLength)
				r.Blob(1, n)
				r.Blob(1, min(n, 1))
			}
		}, decoding, "another branch, length or value"},
		"another length": {after(array, func(r *model.Reader, _ int) { r.Elements(3) }), decoding,
			"another branch, length or value"},
		"another branch": {func(r *model.Rules) {
			r.Sum.Decode = func(r *model.Reader, at int) {
				if r.Frame().Dynamic {
					stock.Sum.Decode(r, at)
					return
				}
				r.Choose(0)
				r.Child(0, at+1)
			}
		}, decoding, "another branch, length or value"},
		"a slot thrown away": {after(pair, func(r *model.Reader, _ int) { r.Members() }), decoding, "thrown away"},
		"an item decoded twice": {after(tup, ifStatic(func(r *model.Reader, at int) { r.Child(0, at) })),
			decoding, "decoded twice"},
		"an item not decoded": {pairDecoder(func(r *model.Reader, at int) { r.Members(); r.Child(0, at) }),
			decoding, "not decoded"},
		"an item from elsewhere": {pairDecoder(func(r *model.Reader, at int) { r.Children(r.Members(), at+1) }),
			decoding, "not decoded from where"},
		"an item from another base": {pairDecoder(func(r *model.Reader, at int) {
			r.Enter(1)
			r.Children(r.Members(), at)
		}),
			decoding, "not decoded from where"},
		"a read of an item": {after(pair, func(r *model.Reader, at int) { r.Number(at, model.RoleData) }),
			claim.Reads | claim.Value | claim.Strictness, "did not write"},
		"a read that runs past its own word": {after(word, func(r *model.Reader, at int) {
			if at == 0 && r.Atom(at).IsZero() {
				r.Pad(at, 2)
			}
		}), claim.Reads | claim.Value | claim.Strictness, "did not write"},
		"a tag read as a number": {after(func(r *model.Rules) *model.Rule { return &r.Enum },
			ifStatic(func(r *model.Reader, at int) { r.Number(at, model.RoleTag) })),
			claim.Reads | claim.Value | claim.Strictness, "takes a tag"},
		"an offset read as a number": {func(r *model.Rules) {
			r.Array.Decode = func(r *model.Reader, at int) { r.Number(at, model.RoleOffset); stock.Array.Decode(r, at) }
		}, claim.Reads | claim.Value | claim.Strictness, "or an offset"},
		"a leniency": {after(word, func(r *model.Reader, at int) { r.Lenient(model.Padding, at) }),
			claim.Strictness | claim.ByteWrap, "needs the leniency padding"},
		"a wrong value under a policy with no name": {after(word, func(r *model.Reader, at int) {
			if r.Allows(model.BoolWord) && !r.Allows(model.Trailing) {
				r.Atom(at).Clear()
			}
		}), claim.Strictness, "another branch, length or value"},
		"a long claim under one policy": {after(array, func(r *model.Reader, _ int) {
			if r.Allows(model.BoolWord) != r.Allows(model.SumTag) {
				r.Skip(100)
			}
		}), claim.Strictness, "do not end where"},
		"a static claim past the head": {after(word, func(r *model.Reader, at int) { r.Skip(at + 2) }),
			claim.Strictness | claim.ByteWrap, "do not end where"},
		"a static claim of " +
			"the head": {after(sum, ifStatic(func(r *model.Reader, at int) { r.Claim(at + r.Frame().Head) })), 0, ""},
		"a tail that is not claimed": {func(r *model.Rules) {
			r.Array.Decode = func(r *model.Reader, at int) {
				r.Follow(at)
				n := r.Number(0, model.RoleLength)
				r.Claim(min(n, 1) * (1 + n*r.Part(0).Head))
				r.Enter(1)
				r.Children(r.Elements(n), 0)
			}
		}, claim.Strictness | claim.ByteWrap, "do not end where"},
		"static items before their claim": {func(r *model.Rules) {
			r.Array.Decode = func(r *model.Reader, at int) {
				if r.Part(0).Dynamic {
					stock.Array.Decode(r, at)
					return
				}
				r.Follow(at)
				n := r.Number(0, model.RoleLength)
				r.Enter(1)
				r.Children(r.Elements(n), 0)
				r.Claim(n * r.Part(0).Head)
			}
		}, claim.Strictness | claim.ByteWrap, "not claimed"},
		"tails out of order": {pairDecoder(func(r *model.Reader, at int) {
			r.Members()
			r.Child(1, at+r.Part(0).Head)
			r.Child(0, at)
		}), claim.Strictness | claim.ByteWrap, "expects an item's tail"},
		"a static offset": {func(r *model.Rules) {
			r.Unit = model.Rule{Layout: stock.Uint.Layout,
				Encode: func(w *model.Writer, at, cursor int) int { w.Offset(at, at+1); return cursor },
				Decode: func(r *model.Reader, at int) { r.Claim(at + 1); r.Follow(at) }}
		}, claim.Offsets | claim.Strictness | claim.ByteWrap, "outside the node's own tail"},
	} {
		rules := model.Solcore.Rules()
		c.change(&rules)
		got, why := failures(layoutsOf(t, rules, 256, 2), everything)
		if got != c.want || !strings.Contains(why, c.why) {
			t.Errorf("%s: %010b fail, want %010b with %q among:\n%s", name, got, c.want, c.why, why)
		}
	}
}

// No rule can tell a step's runs apart but by counting them, so these stand for a fault in one path of the codec.
func TestEachRunIsHeldToTheTracedOne(t *testing.T) {
	var isOdd func() bool
	rules := model.Solcore.Rules()
	rules.Uint.Encode = func(w *model.Writer, at, cursor int) int {
		x := w.Atom()
		if isOdd() {
			x.Not(x)
		}
		w.Data(at, x)
		return cursor
	}
	rules.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		if isOdd() && w.Frame().Head == 0 {
			return w.Children(at+1, cursor)
		}
		return w.Children(at, cursor)
	}
	rules.Tup.Encode = func(w *model.Writer, at, cursor int) int {
		if isOdd() && !w.Frame().Dynamic {
			return stock.Tup.Encode(w, at, cursor+1) - 1
		}
		return stock.Tup.Encode(w, at, cursor)
	}
	rules.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		if isOdd() && !w.Frame().Dynamic {
			w.Number(at, model.RoleTag, w.Branch())
			w.Enter(1)
			return w.Child(0, at+1, cursor-1) + 1
		}
		return stock.Sum.Encode(w, at, cursor)
	}
	rules.Bool.Decode = func(r *model.Reader, at int) {
		if x := r.Atom(at); isOdd() {
			x.Not(x)
		}
	}
	isOdd = func() bool { return false }
	l := layoutsOf(t, rules, 256, 1)
	for _, c := range []struct {
		kind      model.Kind
		condition claim.Obligations
		why       string
	}{
		{model.Uint, claim.Untraced, "other words without a trace"},
		{model.Pair, claim.Untraced, "place an item differently"},
		{model.Tup, claim.Untraced, "place an item differently"},
		{model.Sum, claim.Untraced, "place an item differently"},
		{model.Pair, claim.Labels, "place an item differently"},
		{model.Pair, claim.Cursor, "place an item differently"},
		{model.Bool, claim.Reads | claim.Value, "without a trace"},
	} {
		checker, caught := NewChecker(l, claim.Needs{Static: c.condition}), false
		for step := range l.Steps() {
			isOdd = inTurn(2, 0)
			outcome := checker.Check(step.State, step.Production)
			isOdd = func() bool { return false }
			isTheFlaw := step.Production.Node.Type().Kind == c.kind && strings.Contains(checker.Why(), c.why)
			caught = caught || isTheFlaw && outcome.Failed == c.condition
		}
		if !caught {
			t.Errorf("%s: condition %b never fails with %q", c.kind, c.condition, c.why)
		}
	}
}

func TestAStaticNodeMayNotHideADynamicItem(t *testing.T) {
	rules := model.Solidity.Rules()
	own := rules.Tuple.Layout
	rules.Tuple.Layout = func(parts []model.Layout, size int) model.Frame {
		f := own(parts, size)
		return model.Frame{Layout: model.Layout{Head: f.Inner}, Inner: f.Inner}
	}
	l := layoutsOf(t, rules, 256, 2)
	if _, why := failures(l, claim.Needs{Static: claim.Static}); !strings.Contains(why, "has a dynamic item") {
		t.Error(why)
	}
	// A dynamic T[0] has no tail, so its static parent has none either.
	if _, why := failures(l, claim.Needs{Static: claim.Strictness}); !strings.Contains(why, "expects an item's tail") {
		t.Error(why)
	}
}

func TestAStaticOffsetFailsEveryPolicyOnItsOwn(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Unit = model.Rule{Layout: stock.Uint.Layout,
		Encode: func(w *model.Writer, at, cursor int) int { w.Offset(at, at+1); return cursor },
		Decode: func(r *model.Reader, at int) { r.Claim(at + 1); r.Follow(at) }}
	_, why := failures(layoutsOf(t, rules, 256, 1), claim.Needs{Static: claim.Strictness})
	if !strings.Contains(why, "has an offset") {
		t.Error(why)
	}
}

func TestAStepCountsOnlyWhereItHadSomethingToCheck(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 7, 2)
	c := NewChecker(l, everything)
	for step := range l.Steps() {
		outcome, class := c.Check(step.State, step.Production), l.Classes[step.State.Class()]
		kind := step.Production.Node.Type().Kind
		hasOffset := class.Layout.Dynamic && kind != model.Pair
		fitsInBytes := (step.State.Cursor()+class.Tail)*model.WordBytes < 1<<7
		offsets := claim.Needs{Static: claim.Offsets, Dynamic: claim.Offsets | claim.Tiling}
		bytes := claim.Everywhere(claim.ByteWrap)
		if outcome.Failed != 0 || outcome.Meets(offsets) != hasOffset || outcome.Meets(bytes) != fitsInBytes ||
			outcome.Meets(claim.Needs{}) || outcome.Meets(claim.Needs{Static: claim.Static}) == class.Layout.Dynamic {
			t.Fatalf("%s: %+v", l.Describe(step.State, step.Production), outcome)
		}
	}
}

func TestOnlyEnumsWhoseTagsMustClashAreLeftOut(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 1, 1)
	c, leftOut := NewChecker(l, everything), 0
	for step := range l.Steps() {
		typ := step.Production.Node.Type()
		decoded := c.Check(step.State, step.Production).Held&claim.Value != 0
		if clash := typ.Kind == model.Enum && len(typ.Parts) == 3; decoded == clash {
			t.Fatalf("%s: %s", l.Describe(step.State, step.Production), c.Why())
		} else if clash {
			leftOut++
		}
	}
	if leftOut == 0 {
		t.Error("no enum of three constructors has a step")
	}
}

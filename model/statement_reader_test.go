package model_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/abicheck/model"
)

var readerStatements = map[string]func(r *readers) bool{
	"Frame":    func(r *readers) bool { return same(r.T, r.real.Frame(), r.node.Frame()) },
	"Branches": func(r *readers) bool { return same(r.T, r.real.Branches(), r.branches()) },
	"Bits":     func(r *readers) bool { return same(r.T, r.real.Bits(), r.bits(r.typ)) },
	"Variants": func(r *readers) bool {
		if r.typ.Enumerated {
			return same(r.T, r.real.Variants(), len(r.typ.Names))
		}
		return same(r.T, r.real.Variants(), 0)
	},
	"Part": func(r *readers) bool {
		if len(r.value.Items) == 0 {
			return false
		}
		i := r.count(len(r.value.Items) - 1)
		return same(r.T, r.real.Part(i), layoutOf(r.typ.Item(&r.value, i)))
	},
	"Choose": func(r *readers) bool {
		if r.isBuilt || !r.typ.Kind.IsChoice() {
			return false
		}
		r.value.Choice = r.IntN(r.branches())
		r.real.Choose(r.value.Choice)
		return r.build(1, 1)
	},
	"Members": func(r *readers) bool {
		if r.isBuilt || r.typ.Kind.IsChoice() || r.typ.Kind == model.Array {
			return false
		}
		if r.typ.Kind == model.FixedArray {
			return r.build(r.real.Members(), r.typ.Size)
		}
		return r.build(r.real.Members(), len(r.typ.Parts))
	},
	"Elements": func(r *readers) bool {
		if r.isBuilt || r.typ.Kind != model.Array {
			return false
		}
		n := r.count(1100)
		return r.build(r.real.Elements(n), n)
	},
	"Child": func(r *readers) bool {
		if len(r.value.Items) == 0 || r.frozen {
			return false
		}
		i, at := r.count(len(r.value.Items)-1), r.anyPosition()
		r.plantChild(i, at)
		if !r.hasSmallChildren(i, i+1, at) {
			return false
		}
		r.real.Child(i, at)
		r.child(i, at)
		return true
	},
	"Children": func(r *readers) bool {
		if len(r.value.Items) == 0 || r.frozen {
			return false
		}
		n, at := r.count(len(r.value.Items)), r.anyPosition()
		for i := range min(n, 3) {
			r.plantChild(i, at+i)
		}
		if !r.hasSmallChildren(0, n, at) {
			return false
		}
		r.real.Children(n, at)
		for i := 0; i < n && r.refusal == nil; i++ {
			r.child(i, at)
			at += layoutOf(r.typ.Item(&r.value, i)).Head
		}
		return true
	},
	"Each": func(r *readers) bool {
		n, at, stride, moved := r.count(1100), r.anyPosition(), r.count(9), r.count(99)
		base, outer, calls := r.base, r.outer, 0
		r.real.Each(n, at, stride, func(real *model.Reader, i, itemAt int) {
			same(r.T, [3]int{i, itemAt, real.End()}, [3]int{calls, at + calls*stride, r.endPosition()})
			real.Enter(moved)
			if i == 0 {
				r.base += moved * size
				real.Follow(itemAt)
				r.follow(itemAt)
			}
			r.base, r.outer, calls = base, outer, calls+1
		})
		if r.refusal != nil {
			n = 1
		}
		return same(r.T, calls, n)
	},
	"Enter": func(r *readers) bool {
		at := r.anyBase() - r.base/size
		r.real.Enter(at)
		r.base += at * size
		return true
	},
	"Follow": func(r *readers) bool {
		at := r.anyPosition()
		r.plant(at, r.anyOffset())
		r.real.Follow(at)
		r.follow(at)
		return true
	},
	"Back": func(r *readers) bool {
		r.real.Back()
		r.base = r.outer
		return true
	},
	"End": func(r *readers) bool { return same(r.T, r.real.End(), r.endPosition()) },
	"Skip": func(r *readers) bool {
		n := r.anyCount()
		r.real.Skip(n)
		r.skip(n)
		return true
	},
	"Claim": func(r *readers) bool {
		n := r.anyCount()
		r.real.Claim(n)
		r.claim(n)
		return true
	},
	"Allows": func(r *readers) bool {
		l := r.anyLeniency()
		return same(r.T, r.real.Allows(l), r.allows(l))
	},
	"Lenient": func(r *readers) bool {
		l, at := r.anyLeniency(), r.anyPosition()
		r.real.Lenient(l, at)
		r.use(l, r.base+at*size)
		return true
	},
	"Atom": func(r *readers) bool {
		at := r.anyPosition()
		r.plant(at, r.anyWord())
		r.value.Word = r.read(at, model.RoleData)
		return same(r.T, *r.real.Atom(at), r.value.Word)
	},
	"Number": func(r *readers) bool {
		at, role := r.anyPosition(), r.anyRole()
		r.plant(at, r.anyWord())
		return same(r.T, r.real.Number(at, role), saturated(r.read(at, role)))
	},
	"IsNull": func(r *readers) bool {
		at := r.anyPosition()
		r.plant(at, r.anyWord())
		if r.isHidden(at) {
			return same(r.T, r.real.IsNull(at), false)
		}
		return same(r.T, r.real.IsNull(at), r.read(at, model.RoleOffset) == model.Word{})
	},
	"IsTag": func(r *readers) bool {
		if !r.hasTags() {
			return false
		}
		at, i := r.anyPosition(), r.IntN(r.branches())
		for range 8 {
			r.plant(at, *new(model.Word).Xor(new(r.tag(i)), new(r.anyWord())))
			same(r.T, r.real.IsTag(at, i), r.read(at, model.RoleTag) == r.tag(i))
		}
		return true
	},
	"Pad": func(r *readers) bool {
		at, n := r.anyPosition(), r.count(3000)-1
		r.plant(at+r.count(max(n, 0)), r.anyWord())
		r.real.Pad(at, n)
		r.zeros(r.base+at*size, n*size)
		return true
	},
	"Blob": func(r *readers) bool {
		at, n := r.anyPosition(), r.count(70_000)
		if r.base+at*size < 0 || r.typ.Kind != model.Bytes {
			return false
		}
		r.plant(at+n/size, r.anyWord())
		r.real.Blob(at, n)
		r.blob(&r.value, at, n)
		return true
	},
}

// hasSmallChildren is false if a byte string there starts before the wire, or is too long to compare.
func (r *readers) hasSmallChildren(from, to, at int) bool {
	total := 0
	for i := from; i < to; i++ {
		if r.typ.Item(&r.value, i).Kind != model.Bytes {
			continue
		}
		block := r.target(r.wordAt(r.base + (at+i-from)*size))
		total += saturated(r.wordAt(block))
		if block < 0 || total > 100_000 {
			return false
		}
	}
	return true
}

// plant changes the wire under the decoder, so that the next read meets a chosen word.
func (r *readers) plant(at int, x model.Word) {
	if address := r.base + at*size; !r.frozen && 0 <= address && address < len(r.wire) {
		copy(r.wire[address:], x.PaddedBytes(size))
	}
}

func (r *readers) plantChild(i, at int) {
	switch t := r.typ.Item(&r.value, i); {
	case t.Kind == model.Bytes:
		offset := r.anyOffset()
		r.plant(at, offset)
		r.plant((r.target(offset)-r.base)/size, model.Word{uint64(r.count(300))})
	case r.oneIn(4):
		r.plant(at, r.anyWord())
	default:
		r.plant(at, lowBits(r.anyWord(), r.bits(t)))
	}
}

func (r *readers) anyOffset() model.Word {
	distance := max(r.end-r.base, 0)
	switch r.IntN(4) {
	case 0:
		return r.anyWord()
	case 1:
		distance = r.count(len(r.wire))
	}
	if r.scale == model.WordOffsets {
		distance /= size
	}
	return model.Word{uint64(distance)}
}

// anyPosition is mostly on the wire, and else at its edges or far from it.
func (r *readers) anyPosition() int {
	last := len(r.wire) / size
	words := []int{r.count(last), r.count(last), r.count(last), last - r.count(last), last, -1, r.anyBase()}
	return words[r.IntN(len(words))] - r.base/size
}

func (r *readers) anyCount() int {
	if r.oneIn(20) {
		return r.count(1<<61) - r.count(farthest) // a rule panics with any less
	}
	return r.anyPosition()
}

func (r *readers) anyLeniency() model.Leniency {
	return model.Leniencies()[r.IntN(len(model.Leniencies()))]
}

// anyPolicy leaves out those under which positions wrap.
func (r *readers) anyPolicy() model.Policy {
	if r.oneIn(2) {
		return model.Lenient
	}
	policy := model.Strict
	for _, l := range model.Leniencies() {
		if !r.oneIn(4) {
			policy = policy.Allow(l)
		}
	}
	if policy.Wraps() {
		return model.Strict
	}
	return policy
}

func TestTheReaderDoesWhatItsStatementsSay(t *testing.T) {
	// One decoder serves every run, so that what it keeps between runs is tested too.
	decoder, ran := &model.Decoder{Work: 1 << 30}, map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range runsPerCheck {
			compareReaders(t, decoder, ran)
		}
	})
	requireAllRan(t, readerStatements, ran)
}

func compareReaders(t *rapid.T, decoder *model.Decoder, ran map[string]int) {
	r := &readers{}
	r.subject = anySubject(t, func(rule *model.Rule) {
		rule.Decode = func(real *model.Reader, _ int) {
			r.real = real
			makeCalls(&r.subject, readerStatements, r, ran, func() bool {
				return same(t, real.End(), r.endPosition()) && r.refusal == nil
			})
		}
	})
	frame := r.node.Frame()
	r.policy, r.end = r.anyPolicy(), frame.Head*size
	if r.node.IsArguments() {
		r.base, r.outer, r.end = -size, -size, 0
	}
	r.wire = make([]byte, (max(frame.Head, frame.Inner)+r.farWord())*size+r.count(size-1))
	for range 8 {
		r.plant(r.anyPosition(), r.anyWord())
	}
	decoder.Scale, decoder.Policy, decoder.Trace = r.scale, r.policy, r.trace
	got, err := decoder.Decode(r.node, r.wire)
	if r.end < len(r.wire) {
		r.use(model.Trailing, r.end)
	}
	if r.trace != nil && !slices.Equal(r.trace.Uses, r.uses) {
		t.Fatalf("the trace has the leniencies %v, not %v", r.trace.Uses, r.uses)
	}
	if refusal, isRefused := errors.AsType[*model.Refusal](err); isRefused && r.refusal != nil {
		same(t, model.Use(*refusal), *r.refusal)
		return
	}
	if err != nil || r.refusal != nil || !got.Equal(&r.value) {
		t.Fatalf("%v, and the statements say %v; the values are equal: %v", err, r.refusal, got.Equal(&r.value))
	}
	r.compareTrace()
}

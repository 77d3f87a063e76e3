package model_test

import (
	"bytes"
	"errors"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"example.com/abicheck/model"
)

// writers is the real Writer beside the plain one's state. Positions count words.
type writers struct {
	subject
	real  *model.Writer
	value model.Value
	words map[int]model.Word
	base  int
	// The first of these ends the run.
	offWire, unfit bool
}

var writerStatements = map[string]func(w *writers) bool{
	"Frame":    func(w *writers) bool { return same(w.T, w.real.Frame(), w.node.Frame()) },
	"Len":      func(w *writers) bool { return same(w.T, w.real.Len(), len(w.value.Items)) },
	"Branch":   func(w *writers) bool { return same(w.T, w.real.Branch(), w.value.Choice) },
	"Branches": func(w *writers) bool { return same(w.T, w.real.Branches(), w.branches()) },
	"Bits":     func(w *writers) bool { return same(w.T, w.real.Bits(), w.bits(w.typ)) },
	"Part": func(w *writers) bool {
		if len(w.typ.Parts) == 0 {
			return false
		}
		i := w.count(max(len(w.value.Items)-1, 0))
		return same(w.T, w.real.Part(i), layoutOf(w.typ.Item(&w.value, i)))
	},
	"Atom": func(w *writers) bool {
		w.real.Atom().SetAllOne() // it is a copy
		return same(w.T, *w.real.Atom(), w.value.Word)
	},
	"Bytes": func(w *writers) bool {
		clear(w.real.Bytes()) // it is a copy
		return same(w.T, string(w.real.Bytes()), string(w.value.Bytes))
	},
	"Enter": func(w *writers) bool {
		w.enter(w.anyBase() - w.base)
		return true
	},
	"Data": func(w *writers) bool {
		at, x := w.anyPosition(), w.anyWord()
		w.real.Data(at, new(x))
		w.put(at, model.RoleData, x)
		return true
	},
	"Number": func(w *writers) bool {
		at, role, n := w.anyPosition(), w.anyRole(), w.count(1<<61)
		w.real.Number(at, role, n)
		w.put(at, role, wordOf(big.NewInt(int64(n))))
		return true
	},
	"Offset": func(w *writers) bool {
		at, target := w.anyPosition(), w.count(1<<50)
		if w.node.IsArguments() && w.oneIn(2) {
			w.real.Offset(-1-w.base, target) // an argument list's own offset is not on the wire
			return true
		}
		if w.node.IsArguments() && w.base+at == -1 {
			return false
		}
		w.real.Offset(at, target)
		w.offset(at, target)
		return true
	},
	"Null": func(w *writers) bool {
		at := w.anyPosition()
		w.real.Null(at)
		w.put(at, model.RoleOffset, model.Word{})
		return true
	},
	"Tag": func(w *writers) bool {
		if !w.hasTags() {
			return false
		}
		at, i := w.anyPosition(), w.IntN(w.branches())
		w.real.Tag(at, i)
		w.put(at, model.RoleTag, w.tag(i))
		return true
	},
	"Pad": func(w *writers) bool {
		at, n := w.anyPosition(), w.count(3000)-1
		w.real.Pad(at, n)
		w.putRun(at, model.RolePadding, make([]byte, max(n, 0)*size))
		return true
	},
	"Blob": func(w *writers) bool {
		at, data := w.anyPosition(), w.anyBytes()
		return same(w.T, w.real.Blob(at, data), w.putRun(at, model.RoleData, data))
	},
	"Require": func(w *writers) bool {
		ok, name := !w.oneIn(16), []string{"kept", "waived"}[w.IntN(2)]
		w.real.Require(ok, name)
		w.unfit = !ok && name == "kept"
		return true
	},
	"Child": func(w *writers) bool {
		if len(w.value.Items) == 0 {
			return false
		}
		i, at, cursor := w.count(len(w.value.Items)-1), w.anyPosition(), w.anyCursor()
		return same(w.T, w.real.Child(i, at, cursor), w.child(i, at, cursor))
	},
	"Children": func(w *writers) bool {
		at, cursor := w.anyPosition(), w.anyCursor()
		got := w.real.Children(at, cursor)
		for i := range w.value.Items {
			cursor = w.child(i, at, cursor)
			at += layoutOf(w.typ.Item(&w.value, i)).Head
		}
		return same(w.T, got, cursor)
	},
	"Each": func(w *writers) bool {
		at, stride, cursor, moved := w.anyPosition(), w.count(9), w.anyCursor(), w.count(99)
		base, calls := w.base, 0
		got := w.real.Each(at, stride, cursor, func(real *model.Writer, i, itemAt, itemCursor int) int {
			same(w.T, [3]int{i, itemAt, itemCursor}, [3]int{calls, at + calls*stride, cursor + 7*calls})
			same(w.T, real, w.real)
			w.enter(moved)
			real.Null(itemAt)
			w.put(itemAt, model.RoleOffset, model.Word{})
			w.base, calls = base, calls+1
			return itemCursor + 7
		})
		return same(w.T, [2]int{got, calls}, [2]int{cursor + 7*calls, len(w.value.Items)})
	},
}

func (w *writers) enter(at int) {
	w.real.Enter(at)
	w.base += at
}

// put stores a word modulo 2^W.
func (w *writers) put(at int, role model.Role, x model.Word) {
	stored := lowBits(x, w.node.Codec().WordBits())
	w.putRun(at, role, stored.PaddedBytes(size))
}

// putRun stores bytes with zeros up to a whole word, and returns the position after them.
func (w *writers) putRun(at int, role model.Role, data []byte) int {
	n, start := wordsIn(len(data)), w.base+at
	if n == 0 {
		return at
	}
	w.offWire = w.offWire || start < 0 || (start+n)*size > model.MaxWireBytes
	w.record(role, start*size, n*size, w.base*size)
	padded := append(bytes.Clone(data), make([]byte, n*size-len(data))...)
	for i := range n {
		w.words[start+i] = *new(model.Word).SetBytes(padded[i*size:][:size])
	}
	return at + n
}

func (w *writers) offset(at, target int) {
	if w.scale == model.ByteOffsets {
		target *= size
	}
	w.put(at, model.RoleOffset, wordOf(big.NewInt(int64(target))))
}

// child is what an atom's own rule writes.
func (w *writers) child(i, at, cursor int) int {
	v := &w.value.Items[i]
	switch w.typ.Item(&w.value, i).Kind {
	case model.Unit:
	case model.Bytes:
		w.offset(at, cursor)
		w.put(cursor, model.RoleLength, model.Word{uint64(len(v.Bytes))})
		return w.putRun(cursor+1, model.RoleData, v.Bytes)
	default:
		w.put(at, model.RoleData, v.Word)
	}
	return cursor
}

func (w *writers) anyPosition() int {
	if w.oneIn(400) {
		return []int{-1, -2, model.MaxWireBytes / size, 1 << 40}[w.IntN(4)] - w.base
	}
	if startsNearby := 0 <= w.base && w.base < 1<<13; startsNearby && w.oneIn(2) {
		return w.count(99)
	}
	return w.farWord() - w.base
}

// anyCursor is never before its region, where no offset can point.
func (w *writers) anyCursor() int { return max(w.farWord()-w.base, w.count(9)) }

func (w *writers) anyValue(t *model.Type) (v model.Value) {
	switch {
	case t.Enumerated:
		v.Word.SetUint64(uint64(w.IntN(len(t.Names))))
	case t.Kind == model.Bytes:
		v.Bytes = w.anyBytes()
	case t.Kind.IsAtom():
		v.Word = lowBits(w.anyWord(), w.bits(t))
	case t.Kind.IsChoice():
		v.Choice = w.IntN(len(t.Parts))
		v.Items = []model.Value{w.anyValue(t.Parts[v.Choice])}
	case t.Kind.IsList():
		few := []model.Value{w.anyValue(t.Parts[0]), w.anyValue(t.Parts[0]), w.anyValue(t.Parts[0])}
		length := t.Size
		if t.Kind == model.Array {
			length = w.count(1100 / (1 + wordsIn(len(few[0].Bytes)+len(few[1].Bytes)+len(few[2].Bytes))/8))
		}
		for i := range length {
			v.Items = append(v.Items, few[i%len(few)])
		}
	default:
		for _, part := range t.Parts {
			v.Items = append(v.Items, w.anyValue(part))
		}
	}
	return v
}

func TestTheWriterDoesWhatItsStatementsSay(t *testing.T) {
	// One encoder serves every run, so that what it keeps between runs is tested too.
	encoder, ran := &model.Encoder{}, map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range runsPerCheck {
			compareWriters(t, encoder, ran)
		}
	})
	requireAllRan(t, writerStatements, ran)
}

// runsPerCheck is multiplied by the flag -rapid.checks, which is 100.
const runsPerCheck = 8

func compareWriters(t *rapid.T, encoder *model.Encoder, ran map[string]int) {
	w, length, origin := &writers{words: map[int]model.Word{}}, 0, 0
	w.subject = anySubject(t, func(rule *model.Rule) {
		rule.Encode = func(real *model.Writer, _, _ int) int {
			w.real = real
			makeCalls(&w.subject, writerStatements, w, ran, func() bool { return !w.offWire && !w.unfit })
			for at := range w.words {
				if !w.offWire {
					length = max(length, at+1)
				}
			}
			length += w.count(20)
			return length - origin
		}
	})
	if w.node.IsArguments() {
		origin = -1
	}
	w.base, w.value = origin, w.anyValue(w.typ)
	encoder.Scale, encoder.Trace = w.scale, w.trace
	wire, err := encoder.Encode(w.node, new(w.value.Clone()))
	_, isUnfit := errors.AsType[*model.Unfit](err)
	endsPastLimit := length*size > model.MaxWireBytes
	same(t, [2]bool{err != nil, isUnfit}, [2]bool{w.offWire || w.unfit || endsPastLimit, w.unfit})
	if err != nil {
		return
	}
	want := make([]byte, length*size)
	for at, x := range w.words {
		x.PutUint256(want[at*size:])
	}
	if !bytes.Equal(wire, want) {
		at := 0
		for at < length && model.WordAt(wire, at*size) == w.words[at] {
			at++
		}
		t.Fatalf("the wire has %d words, and should have %d; word %d differs", len(wire)/size, length, at)
	}
	w.compareTrace()
}

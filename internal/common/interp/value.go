package interp

import (
	"go/types"
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// A value is a number or a truth value, or else an object.
type value struct {
	num smt.Int
	obj object
}

type object interface{ isObject() }

type (
	// A record is a struct, the slice of parts, or several results. It never changes, so it may be shared.
	record struct{ fields []value }
	// A closure has a copy of the variables around it, which the subset lets nothing change.
	closure struct {
		*function
		captured []value
	}
	// A rulesCell is what a *Rules points to.
	rulesCell struct {
		rules value
		owner *machine
		// setAt has the line that last wrote each field, by its name in [model.Rules.Changes].
		setAt map[string]string
	}
	// A Cell is what a *Word points to. Only the run that made it may change it.
	Cell struct {
		word smt.Word
		// real, if set, is the word itself, in a decoder's value.
		real  *model.Word
		owner *machine
		// isFrozen is set while an item of Each runs late. See [item].
		isFrozen bool
	}
	// Bytes is a byte string, of which a rule sees only the length.
	Bytes struct {
		Len  smt.Int
		real []byte
	}
	writerRef struct{ Writer }
	readerRef struct{ Reader }
)

func (*record) isObject()    {}
func (*closure) isObject()   {}
func (*rulesCell) isObject() {}
func (*Cell) isObject()      {}
func (*Bytes) isObject()     {}
func (*writerRef) isObject() {}
func (*readerRef) isObject() {}

// NewCell returns a cell that holds a word.
func NewCell(x smt.Word) *Cell { return &Cell{word: x} }

// Word returns what the cell holds now.
func (c *Cell) Word() smt.Word {
	if c.real != nil {
		return smt.WordOf(*c.real)
	}
	return c.word
}

func (c *Cell) set(x smt.Word) {
	c.word = x
	if c.real != nil {
		*c.real, _ = x.Constant()
	}
}

func number(n int) value        { return value{num: smt.Num(n)} }
func truth(p smt.Bool) value    { return value{num: smt.Int(p)} }
func (v value) truth() smt.Bool { return smt.Bool(v.num) }
func (v value) record() *record { return as[*record](v) }

// as returns a value's object. The source is type-checked, so only a nil can be of another type.
func as[T object](v value) T {
	obj, ok := v.obj.(T)
	if !ok {
		panic(Panic{Message: "a rule used a nil pointer or function"})
	}
	return obj
}

// with returns the struct with the field at a path replaced.
func (v value) with(path []int, field value) value {
	if len(path) == 0 {
		return field
	}
	fields := append([]value(nil), v.record().fields...)
	fields[path[0]] = fields[path[0]].with(path[1:], field)
	return value{obj: &record{fields}}
}

// A Layout is a [model.Layout] that may have symbols.
type Layout struct {
	Dynamic smt.Bool
	Head    smt.Int
	Spread  smt.Bool
}

// A Frame is a [model.Frame] that may have symbols.
type Frame struct {
	Layout
	Inner smt.Int
}

func (l Layout) value() value {
	made := &struct {
		record
		room [3]value
	}{room: [3]value{truth(l.Dynamic), {num: l.Head}, truth(l.Spread)}}
	made.fields = made.room[:]
	return value{obj: &made.record}
}

func (f Frame) value() value { return value{obj: &record{[]value{f.Layout.value(), {num: f.Inner}}}} }

// A frameCache has the records of recent frames. A rule asks for the same few again and again.
type frameCache [64]struct {
	frame Frame
	value value
}

func (c *frameCache) valueOf(f Frame) value {
	entry := &c[uint(n(f.Head)*11+n(f.Inner)*2+n(smt.Int(f.Dynamic)))%uint(len(c))]
	if entry.value.obj == nil || entry.frame != f {
		entry.frame, entry.value = f, f.value()
	}
	return entry.value
}

func (c *frameCache) layoutValue(l Layout) value {
	return c.valueOf(Frame{Layout: l}).record().fields[0]
}

func (v value) frame() Frame {
	l := v.record().fields[0].record().fields
	return Frame{Layout{l[0].truth(), l[1].num, l[2].truth()}, v.record().fields[1].num}
}

// typeName prints a type as package model would.
func typeName(t types.Type) string {
	return types.TypeString(types.Unalias(t), func(*types.Package) string { return "" })
}

// subsetTypes are those that a rule may use, beside functions of them.
var subsetTypes = []string{"int", "bool", "uint", "uint64", "Role", "Leniency", "Dialect", "Layout", "Frame", "Rule",
	"Rules", "Word", "*Rules", "*Writer", "*Reader", "*Word", "[]Layout", "[]byte"}

func inSubset(t types.Type) bool {
	switch t := types.Default(t).(type) {
	case *types.Signature:
		return !t.Variadic() && inSubset(t.Params()) && inSubset(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			if !inSubset(v.Type()) || typeName(v.Type()) == "Word" {
				return false
			}
		}
		return true
	default:
		return slices.Contains(subsetTypes, typeName(t))
	}
}

// zero returns the zero value of a type other than Word.
func zero(t types.Type) value {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		made := &record{}
		for field := range t.Fields() {
			made.fields = append(made.fields, zero(field.Type()))
		}
		return value{obj: made}
	case *types.Slice:
		if typeName(t) == "[]byte" {
			return value{obj: &Bytes{}}
		}
		return value{obj: &record{}}
	}
	return value{}
}

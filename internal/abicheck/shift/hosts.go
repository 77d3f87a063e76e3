package shift

import (
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// The Writer and the Reader share these methods.

func (p *path) At(where string) { p.line = where }
func (p *path) Bits() int       { return p.outline.Bits() }
func (p *path) Branches() int   { return interp.Branches(p.outline) }
func (p *path) Frame() interp.Frame {
	return interp.Frame{Layout: layout("frame"), Inner: width("inner")}
}

func (p *path) Part(i smt.Int) interp.Layout {
	p.needAnchors(0, i)
	return layout(p.name())
}

func (p *path) Enter(at smt.Int) {
	p.needPositions(at)
	p.isInside = true
}

func (p *path) Pad(at, n smt.Int) { p.touch(at, n) }

// touch takes a position, and numbers that must not be one.
func (p *path) touch(at smt.Int, numbers ...smt.Term) {
	p.needPositions(at)
	p.needAnchors(0, numbers...)
}

func (p *path) items() smt.Int {
	switch {
	case p.outline.Kind.IsList():
		return width("length")
	case p.outline.Kind.IsChoice():
		return smt.Num(1)
	}
	return smt.Num(len(p.outline.Parts))
}

// once runs the item of an Each for any index. The region is restored after it.
func (p *path) once(item func(i smt.Int)) {
	isInside, wasInside := p.isInside, p.wasInside
	item(p.number())
	p.isInside, p.wasInside = isInside, wasInside
}

func width(name string) smt.Int { return smt.FreeInt(name, magnitude) }

func layout(name string) interp.Layout {
	return interp.Layout{Dynamic: smt.FreeBool(name + "_dynamic"), Spread: smt.FreeBool(name + "_spread"),
		Head: width(name + "_head")}
}

type writer struct {
	*path
	branch int
}

func (w writer) Len() smt.Int                               { return w.items() }
func (w writer) Branch() int                                { return w.branch }
func (w writer) Atom() *interp.Cell                         { return interp.NewCell(smt.FreeWord(w.name())) }
func (w writer) Bytes() *interp.Bytes                       { return &interp.Bytes{Len: width("bytes")} }
func (w writer) Data(at smt.Int, _ smt.Word)                { w.touch(at) }
func (w writer) Number(at smt.Int, _ model.Role, n smt.Int) { w.touch(at, n) }
func (w writer) Offset(at, target smt.Int)                  { w.needPositions(at, target) }
func (w writer) Null(at smt.Int)                            { w.touch(at) }
func (w writer) Require(ok smt.Bool, _ string)              { w.needAnchors(0, ok) }
func (w writer) Tag(at, i smt.Int)                          { w.touch(at, i) }

func (w writer) Blob(at smt.Int, _ *interp.Bytes) smt.Int { return w.Children(at, at) }

func (w writer) Child(i, at, cursor smt.Int) smt.Int {
	w.needAnchors(0, i)
	return w.Children(at, cursor)
}

func (w writer) Children(at, cursor smt.Int) smt.Int {
	w.needPositions(at, cursor)
	return cursor.Plus(w.number())
}

func (w writer) Each(at, stride, cursor smt.Int, item func(i, at, cursor smt.Int) smt.Int) smt.Int {
	w.needAnchors(0, stride)
	var end smt.Int
	w.once(func(i smt.Int) { end = item(i, at.Plus(w.number()), cursor.Plus(w.number())) })
	// Each item's cursor is what the one before returned, so an item must keep its anchor.
	w.needPositions(end)
	if anchorOf(end) != anchorOf(cursor) {
		w.refuse("the function given to Each does not return its cursor plus a number")
	}
	return w.Children(at, cursor)
}

// anchorOf says which anchors a term has.
func anchorOf(x smt.Int) [2]bool {
	symbols := smt.Inspect(x).Symbols()
	return [...]bool{symbols[anchorPrefix+"at"], symbols[anchorPrefix+"cursor"]}
}

type reader struct{ *path }

func (r reader) Members() smt.Int                { return r.items() }
func (r reader) Choose(i smt.Int)                { r.needAnchors(0, i) }
func (r reader) Child(i, at smt.Int)             { r.touch(at, i) }
func (r reader) Children(n, at smt.Int)          { r.touch(at, n) }
func (r reader) Blob(at, n smt.Int)              { r.touch(at, n) }
func (r reader) Claim(n smt.Int)                 { r.touch(n) }
func (r reader) Skip(n smt.Int)                  { r.touch(n) }
func (r reader) Back()                           { r.isInside = r.wasInside }
func (r reader) End() smt.Int                    { return anchor("end") }
func (r reader) Allows(model.Leniency) smt.Bool  { return smt.FreeBool(r.name()) }
func (r reader) Lenient(model.Leniency, smt.Int) {}

func (r reader) Variants() smt.Int { return smt.Num(interp.Variants(r.outline)) }

func (r reader) Elements(n smt.Int) smt.Int {
	r.needAnchors(0, n)
	return n
}

func (r reader) Each(n, at, stride smt.Int, item func(i, at smt.Int)) {
	r.touch(at, n, stride)
	r.once(func(i smt.Int) { item(i, at.Plus(r.number())) })
}

func (r reader) Follow(at smt.Int) {
	r.wasInside = r.isInside
	r.Enter(at)
}

func (r reader) IsNull(at smt.Int) smt.Bool { return r.IsTag(at, smt.Int{}) }

func (r reader) IsTag(at, i smt.Int) smt.Bool {
	r.touch(at, i)
	return smt.FreeBool(r.name())
}

func (r reader) Atom(at smt.Int) *interp.Cell {
	r.touch(at)
	return interp.NewCell(smt.FreeWord(r.name()))
}

func (r reader) Number(at smt.Int, _ model.Role) smt.Int {
	r.touch(at)
	return r.number()
}

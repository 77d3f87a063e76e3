package interp

import (
	"fmt"
	"reflect"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// This file joins the interpreter to the real codec. No term here has a symbol.

func (p *Program) onNumbers(layout, encode, decode value, isMixed bool) model.Rule {
	return model.Rule{
		Layout: func(parts []model.Layout, size int) model.Frame {
			terms := make([]Layout, len(parts))
			for i, part := range parts {
				terms[i] = LayoutOf(part)
			}
			f := Rule{program: p, layout: layout}.Layout(nil, terms, smt.Num(size))
			own := model.Layout{Dynamic: isTrue(f.Dynamic), Head: n(f.Head), Spread: isTrue(f.Spread)}
			return model.Frame{Layout: own, Inner: n(f.Inner)}
		},
		Encode: func(w *model.Writer, at, cursor int) int {
			m := p.start(nil, w.Len()+w.Frame().Inner)
			defer m.finish(encode)
			m.isMixed, m.writer.Writer = isMixed, realWriter{w}
			return n(m.call(as[*closure](encode), value{obj: &m.writer}, number(at), number(cursor)).num)
		},
		Decode: func(r *model.Reader, at int) {
			m := p.start(nil, r.Branches()+r.Frame().Inner)
			defer m.finish(decode)
			m.isMixed, m.reader.Reader = isMixed, realReader{r}
			m.call(as[*closure](decode), value{obj: &m.reader}, number(at))
		},
	}
}

// onRealCodec adapts a stock function for a call from interpreted code. A Layout runs once a type, and needs none.
func onRealCodec(compiled reflect.Value) func(args []value) value {
	switch f := compiled.Interface().(type) {
	case func(*model.Writer, int, int) int:
		return func(args []value) value {
			w := as[*writerRef](args[0]).Writer.(realWriter)
			return number(f(w.Writer, n(args[1].num), n(args[2].num)))
		}
	case func(*model.Reader, int):
		return func(args []value) value {
			f(as[*readerRef](args[0]).Reader.(realReader).Reader, n(args[1].num))
			return value{}
		}
	}
	return nil
}

// finish releases the machine. It names the rule in a panic of the Writer or Reader, which is how they refuse misuse.
func (m *machine) finish(rule value) {
	m.release()
	switch failure := recover().(type) {
	case nil:
	case Panic, *Error:
		panic(failure)
	default:
		panic(Panic{as[*closure](rule).where, fmt.Sprint(failure)})
	}
}

func n(x smt.Int) int {
	constant, _ := x.Constant()
	return constant
}

func isTrue(p smt.Bool) bool { return p == smt.Truth(true) }

// LayoutOf returns a layout with no symbols.
func LayoutOf(l model.Layout) Layout {
	return Layout{smt.Truth(l.Dynamic), smt.Num(l.Head), smt.Truth(l.Spread)}
}

func frameOf(f model.Frame) Frame { return Frame{LayoutOf(f.Layout), smt.Num(f.Inner)} }

// RealWriter returns a Writer whose terms must have no symbols.
func RealWriter(w *model.Writer) Writer { return realWriter{w} }

// RealReader returns a Reader whose terms must have no symbols.
func RealReader(r *model.Reader) Reader { return realReader{r} }

type realWriter struct{ *model.Writer }

func (realWriter) At(string)                   {}
func (w realWriter) Null(at smt.Int)           { w.Writer.Null(n(at)) }
func (w realWriter) Frame() Frame              { return frameOf(w.Writer.Frame()) }
func (w realWriter) Len() smt.Int              { return smt.Num(w.Writer.Len()) }
func (w realWriter) Part(i smt.Int) Layout     { return LayoutOf(w.Writer.Part(n(i))) }
func (w realWriter) Atom() *Cell               { return NewCell(smt.WordOf(*w.Writer.Atom())) }
func (w realWriter) Enter(at smt.Int)          { w.Writer.Enter(n(at)) }
func (w realWriter) Offset(at, target smt.Int) { w.Writer.Offset(n(at), n(target)) }
func (w realWriter) Tag(at, i smt.Int)         { w.Writer.Tag(n(at), n(i)) }
func (w realWriter) Pad(at, words smt.Int)     { w.Writer.Pad(n(at), n(words)) }

func (w realWriter) Require(ok smt.Bool, name string) { w.Writer.Require(isTrue(ok), name) }

func (w realWriter) Bytes() *Bytes {
	data := w.Writer.Bytes()
	return &Bytes{smt.Num(len(data)), data}
}

func (w realWriter) Child(i, at, cursor smt.Int) smt.Int {
	return smt.Num(w.Writer.Child(n(i), n(at), n(cursor)))
}

func (w realWriter) Children(at, cursor smt.Int) smt.Int {
	return smt.Num(w.Writer.Children(n(at), n(cursor)))
}

func (w realWriter) Each(at, stride, cursor smt.Int, item func(i, at, cursor smt.Int) smt.Int) smt.Int {
	return smt.Num(w.Writer.Each(n(at), n(stride), n(cursor), func(_ *model.Writer, i, at, cursor int) int {
		return n(item(smt.Num(i), smt.Num(at), smt.Num(cursor)))
	}))
}

func (w realWriter) Data(at smt.Int, x smt.Word) {
	word, _ := x.Constant()
	w.Writer.Data(n(at), &word)
}

func (w realWriter) Number(at smt.Int, role model.Role, x smt.Int) {
	w.Writer.Number(n(at), role, n(x))
}
func (w realWriter) Blob(at smt.Int, data *Bytes) smt.Int {
	return smt.Num(w.Writer.Blob(n(at), data.real))
}

type realReader struct{ *model.Reader }

func (realReader) At(string)                              {}
func (r realReader) Variants() smt.Int                    { return smt.Num(r.Reader.Variants()) }
func (r realReader) End() smt.Int                         { return smt.Num(r.Reader.End()) }
func (r realReader) IsNull(at smt.Int) smt.Bool           { return smt.Truth(r.Reader.IsNull(n(at))) }
func (r realReader) Frame() Frame                         { return frameOf(r.Reader.Frame()) }
func (r realReader) Part(i smt.Int) Layout                { return LayoutOf(r.Reader.Part(n(i))) }
func (r realReader) Choose(i smt.Int)                     { r.Reader.Choose(n(i)) }
func (r realReader) Members() smt.Int                     { return smt.Num(r.Reader.Members()) }
func (r realReader) Elements(count smt.Int) smt.Int       { return smt.Num(r.Reader.Elements(n(count))) }
func (r realReader) Child(i, at smt.Int)                  { r.Reader.Child(n(i), n(at)) }
func (r realReader) Children(count, at smt.Int)           { r.Reader.Children(n(count), n(at)) }
func (r realReader) Enter(at smt.Int)                     { r.Reader.Enter(n(at)) }
func (r realReader) Follow(at smt.Int)                    { r.Reader.Follow(n(at)) }
func (r realReader) Claim(words smt.Int)                  { r.Reader.Claim(n(words)) }
func (r realReader) Skip(words smt.Int)                   { r.Reader.Skip(n(words)) }
func (r realReader) Allows(l model.Leniency) smt.Bool     { return smt.Truth(r.Reader.Allows(l)) }
func (r realReader) Lenient(l model.Leniency, at smt.Int) { r.Reader.Lenient(l, n(at)) }
func (r realReader) Atom(at smt.Int) *Cell                { return &Cell{real: r.Reader.Atom(n(at))} }
func (r realReader) IsTag(at, i smt.Int) smt.Bool         { return smt.Truth(r.Reader.IsTag(n(at), n(i))) }
func (r realReader) Pad(at, words smt.Int)                { r.Reader.Pad(n(at), n(words)) }
func (r realReader) Blob(at, size smt.Int)                { r.Reader.Blob(n(at), n(size)) }

func (r realReader) Number(at smt.Int, role model.Role) smt.Int {
	return smt.Num(r.Reader.Number(n(at), role))
}

func (r realReader) Each(count, at, stride smt.Int, item func(i, at smt.Int)) {
	r.Reader.Each(n(count), n(at), n(stride), func(_ *model.Reader, i, at int) { item(smt.Num(i), smt.Num(at)) })
}

package interp

import (
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// A Writer is a [model.Writer] on terms.
type Writer interface {
	// At is told the line to blame, before each other method and when a rule or an item of Each returns.
	// For what a stock function does, that is the line of the change that called it.
	At(where string)
	Frame() Frame
	Len() smt.Int
	Branch() int
	Branches() int
	Part(i smt.Int) Layout
	Bits() int
	Atom() *Cell
	Bytes() *Bytes
	Enter(at smt.Int)
	Child(i, at, cursor smt.Int) smt.Int
	Children(at, cursor smt.Int) smt.Int
	Each(at, stride, cursor smt.Int, item func(i, at, cursor smt.Int) smt.Int) smt.Int
	Data(at smt.Int, x smt.Word)
	Number(at smt.Int, role model.Role, n smt.Int)
	Offset(at, target smt.Int)
	Null(at smt.Int)
	Require(ok smt.Bool, name string)
	Tag(at, i smt.Int)
	Pad(at, n smt.Int)
	Blob(at smt.Int, data *Bytes) smt.Int
}

// A Reader is a [model.Reader] on terms.
type Reader interface {
	// At is as for a [Writer].
	At(where string)
	Variants() smt.Int
	Frame() Frame
	Branches() int
	Bits() int
	Part(i smt.Int) Layout
	Choose(i smt.Int)
	Members() smt.Int
	Elements(n smt.Int) smt.Int
	Child(i, at smt.Int)
	Children(n, at smt.Int)
	Each(n, at, stride smt.Int, item func(i, at smt.Int))
	Enter(at smt.Int)
	Follow(at smt.Int)
	IsNull(at smt.Int) smt.Bool
	End() smt.Int
	Back()
	Claim(n smt.Int)
	Skip(n smt.Int)
	Allows(l model.Leniency) smt.Bool
	Lenient(l model.Leniency, at smt.Int)
	Atom(at smt.Int) *Cell
	Number(at smt.Int, role model.Role) smt.Int
	IsTag(at, i smt.Int) smt.Bool
	Pad(at, n smt.Int)
	Blob(at, n smt.Int)
}

// Branches is what the method of that name gives for a node of the outline.
func Branches(outline *model.Type) int {
	if outline.Kind.IsChoice() {
		return len(outline.Parts)
	}
	return 1
}

// Variants is what the method of that name gives for a node of the outline.
func Variants(outline *model.Type) int {
	if outline.Enumerated {
		return len(outline.Names)
	}
	return 0
}

// does gives a method that has no result the zero one.
func does[H any](do func(H, invocation)) func(H, invocation) value {
	return func(host H, in invocation) value {
		do(host, in)
		return value{}
	}
}

var writerMethods = map[string]func(w Writer, in invocation) value{
	"Frame":    func(w Writer, in invocation) value { return in.frames.valueOf(w.Frame()) },
	"Len":      func(w Writer, _ invocation) value { return value{num: w.Len()} },
	"Branch":   func(w Writer, _ invocation) value { return number(w.Branch()) },
	"Branches": func(w Writer, _ invocation) value { return number(w.Branches()) },
	"Part":     func(w Writer, in invocation) value { return in.frames.layoutValue(w.Part(in.int(0))) },
	"Bits":     func(w Writer, _ invocation) value { return number(w.Bits()) },
	"Atom":     func(w Writer, in invocation) value { return in.own(w.Atom()) },
	"Bytes":    func(w Writer, _ invocation) value { return value{obj: w.Bytes()} },
	"Child":    func(w Writer, in invocation) value { return value{num: w.Child(in.int(0), in.int(1), in.int(2))} },
	"Children": func(w Writer, in invocation) value { return value{num: w.Children(in.int(0), in.int(1))} },
	"Blob":     func(w Writer, in invocation) value { return value{num: w.Blob(in.int(0), as[*Bytes](in.args[1]))} },
	"Enter":    does(func(w Writer, in invocation) { w.Enter(in.int(0)) }),
	"Data":     does(func(w Writer, in invocation) { w.Data(in.int(0), as[*Cell](in.args[1]).Word()) }),
	"Number":   does(func(w Writer, in invocation) { w.Number(in.int(0), model.Role(in.enum(1)), in.int(2)) }),
	"Offset":   does(func(w Writer, in invocation) { w.Offset(in.int(0), in.int(1)) }),
	"Null":     does(func(w Writer, in invocation) { w.Null(in.int(0)) }),
	"Tag":      does(func(w Writer, in invocation) { w.Tag(in.int(0), in.int(1)) }),
	"Pad":      does(func(w Writer, in invocation) { w.Pad(in.int(0), in.int(1)) }),
	"Each": func(w Writer, in invocation) value {
		item := in.item()
		defer item.leave()
		return value{num: w.Each(in.int(0), in.int(1), in.int(2), func(i, at, cursor smt.Int) smt.Int {
			return item.call(w, item.host, value{num: i}, value{num: at}, value{num: cursor}).num
		})}
	},
}

var readerMethods = map[string]func(r Reader, in invocation) value{
	"Frame":    func(r Reader, in invocation) value { return in.frames.valueOf(r.Frame()) },
	"Branches": func(r Reader, _ invocation) value { return number(r.Branches()) },
	"Bits":     func(r Reader, _ invocation) value { return number(r.Bits()) },
	"Part":     func(r Reader, in invocation) value { return in.frames.layoutValue(r.Part(in.int(0))) },
	"Members":  func(r Reader, in invocation) value { return in.earn(r.Members()) },
	"Elements": func(r Reader, in invocation) value { return in.earn(r.Elements(in.int(0))) },
	"Allows":   func(r Reader, in invocation) value { return truth(r.Allows(model.Leniency(in.enum(0)))) },
	"Atom":     func(r Reader, in invocation) value { return in.own(r.Atom(in.int(0))) },
	"Number":   func(r Reader, in invocation) value { return value{num: r.Number(in.int(0), model.Role(in.enum(1)))} },
	"IsTag":    func(r Reader, in invocation) value { return truth(r.IsTag(in.int(0), in.int(1))) },
	"IsNull":   func(r Reader, in invocation) value { return truth(r.IsNull(in.int(0))) },
	"End":      func(r Reader, _ invocation) value { return value{num: r.End()} },
	"Variants": func(r Reader, _ invocation) value { return value{num: r.Variants()} },
	"Choose":   does(func(r Reader, in invocation) { r.Choose(in.int(0)) }),
	"Child":    does(func(r Reader, in invocation) { r.Child(in.int(0), in.int(1)) }),
	"Children": does(func(r Reader, in invocation) { r.Children(in.int(0), in.int(1)) }),
	"Enter":    does(func(r Reader, in invocation) { r.Enter(in.int(0)) }),
	"Follow":   does(func(r Reader, in invocation) { r.Follow(in.int(0)) }),
	"Back":     does(func(r Reader, _ invocation) { r.Back() }),
	"Claim":    does(func(r Reader, in invocation) { r.Claim(in.int(0)) }),
	"Skip":     does(func(r Reader, in invocation) { r.Skip(in.int(0)) }),
	"Lenient":  does(func(r Reader, in invocation) { r.Lenient(model.Leniency(in.enum(0)), in.int(1)) }),
	"Pad":      does(func(r Reader, in invocation) { r.Pad(in.int(0), in.int(1)) }),
	"Blob":     does(func(r Reader, in invocation) { r.Blob(in.int(0), in.int(1)) }),
	"Each": does(func(r Reader, in invocation) {
		item := in.item()
		defer item.leave()
		r.Each(in.int(0), in.int(1), in.int(2), func(i, at smt.Int) {
			item.call(r, item.host, value{num: i}, value{num: at})
		})
	}),
}

// earn gives a decoder steps for its items. Its own work limit bounds their number.
func (in invocation) earn(items smt.Int) value {
	if n, isConstant := items.Constant(); isConstant {
		in.steps += stepsPerItem * n
	}
	return value{num: items}
}

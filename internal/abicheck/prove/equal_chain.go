package prove

import (
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// This file gives Solcore a tuple, so that one step can compare it with Solidity's:
//
//	()        tup(unit)
//	(a)       tup(a)
//	(a,b,c)   tup(pair(a,pair(b,c)))
//
// The rules of the tup and the pairs all run on the path, and only the members stay symbols.

// isChain reports whether the form is a tuple that is no argument list.
func isChain(f form) bool { return f.Kind == model.Tuple && !f.row.Arguments }

// A link is a tup, a pair or a unit of the chain, or else one of the tuple's members.
type link struct {
	*node
	// links has one for each of the node's parts. A member has none, and its node has only a frame.
	links    []*link
	isMember bool
	member   int
}

// newChain lays out the chain over a tuple's parts.
func newChain(tuple *node, rules *interp.Rules) *link {
	join := func(kind model.Kind, links ...*link) *link {
		forms := rules.Dialect.Forms()
		row := forms[slices.IndexFunc(forms, func(f model.Form) bool { return f.Kind == kind })]
		n := &node{path: tuple.path, rule: rules.For(row)}
		for _, l := range links {
			n.parts = append(n.parts, l.frame.Layout)
		}
		n.frame = n.rule.Layout(n.path, n.parts, zero)
		return &link{node: n, links: links}
	}
	var content *link
	for i, part := range slices.Backward(tuple.parts) {
		member := &link{node: &node{frame: interp.Frame{Layout: part}}, isMember: true, member: i}
		if content == nil {
			content = member
		} else {
			content = join(model.Pair, member, content)
		}
	}
	if content == nil {
		content = join(model.Unit)
	}
	return join(model.Tup, content)
}

// encoder runs the link's rule, and records what it does as the tuple's own.
func (l *link) encoder(tuple *writer) encodeFunc {
	return func(at, cursor smt.Int) smt.Int {
		if l.isMember {
			return tuple.Child(smt.Num(l.member), at, cursor)
		}
		region := tuple.region
		own := &writer{n: l.node, v: content{items: smt.Num(len(l.links))}, encoding: tuple.encoding}
		end := l.rule.Encode(l.path, linkWriter{own, l, tuple}, at, cursor)
		tuple.region = region // an Enter lasts until its rule returns
		return end
	}
}

// A linkWriter is a writer whose children are run, and not left as symbols.
type linkWriter struct {
	*writer
	link  *link
	tuple *writer
}

func (w linkWriter) Child(i, at, cursor smt.Int) smt.Int {
	k := w.n.pick(i, len(w.link.links))
	panicIf(k < 0, "it takes an item that the value does not have")
	return w.link.links[k].encoder(w.tuple)(at, cursor)
}

func (w linkWriter) Children(at, cursor smt.Int) smt.Int {
	for i, l := range w.link.links {
		cursor = w.Child(smt.Num(i), at, cursor)
		at = at.Plus(l.frame.Head)
	}
	return cursor
}

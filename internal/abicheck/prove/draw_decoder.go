package prove

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file finds the leniencies that a decoder can reach, by running it on any words with all of them allowed.

// A leniencyUse is one of them on one path.
type leniencyUse struct {
	laws.Tolerance
	// isReported is set if the rule itself called Lenient.
	isReported bool
}

// lenientWords is a wire of any words, under a policy that refuses nothing.
type lenientWords struct{ *anyWords }

func (lenientWords) strictly(fact)   {}
func (lenientWords) visit(placement) {}

func (w lenientWords) allows(l model.Leniency) smt.Bool { return w.flag("allows_" + l.String()) }

// A watchedReader notes each call that can let something through.
type watchedReader struct {
	*reader
	uses []leniencyUse
	// roles names the symbol of each number and atom that was read.
	roles map[string]string
}

func (r *watchedReader) note(l model.Leniency, possible smt.Bool) {
	if r.n.scope.Check(possible) != smt.Unsat {
		r.uses = append(r.uses, leniencyUse{Tolerance: laws.Tolerance{Leniency: l}})
	}
}

func (r *watchedReader) Follow(at smt.Int) {
	isHidden := r.n.row.Arguments && r.n.proves(r.region.Plus(at).Is(r.base))
	r.note(model.OffsetGap, smt.Truth(!isHidden))
	r.reader.Follow(at)
}

func (r *watchedReader) Claim(n smt.Int) {
	// The codec has already checked that an argument list's head area is on the wire.
	isChecked := r.n.row.Arguments && n.Same(r.n.frame.Inner)
	r.note(model.Truncated, smt.All(smt.Truth(!isChecked), n.Above(zero)))
	r.reader.Claim(n)
}

func (r *watchedReader) Pad(at, n smt.Int) {
	r.note(model.Padding, n.Above(zero))
	r.reader.Pad(at, n)
}

func (r *watchedReader) Blob(at, n smt.Int) {
	r.note(model.Truncated, n.Above(zero))
	r.note(model.Padding, n.Above(zero))
	r.reader.Blob(at, n)
}

func (r *watchedReader) Number(at smt.Int, role model.Role) smt.Int {
	n := r.reader.Number(at, role)
	r.roles[smt.Inspect(n).Key()] = role.String()
	return n
}

func (r *watchedReader) Lenient(l model.Leniency, _ smt.Int) {
	use := leniencyUse{laws.Tolerance{Leniency: l}, true}
	if source := r.n.rules.Source(); source.Name != "" && strings.HasPrefix(r.n.line, source.Name+":") {
		// A changed rule gives the model's leniencies meanings of its own.
		use.Where, use.When = r.n.line, r.lastTest()
	}
	r.uses = append(r.uses, use)
}

// Allows is noted, since a rule that asks may then let a wire through without a call of Lenient.
func (r *watchedReader) Allows(l model.Leniency) smt.Bool {
	r.uses = append(r.uses, leniencyUse{Tolerance: laws.Tolerance{Leniency: l, Where: r.n.line, Asked: true}})
	return r.reader.Allows(l)
}

// lastTest prints the path's last condition, if that is about numbers or an atom that were read.
func (r *watchedReader) lastTest() string {
	if len(r.n.went) == 0 {
		return ""
	}
	r.roles[smt.Inspect(r.atomRead()).Key()] = "word"
	test, printer := r.n.went[len(r.n.went)-1], r.n.printer(r.built.branch)
	isOfWords := false
	for symbol := range smt.Inspect(test).Symbols() {
		if r.roles[symbol] == "" && !partSymbol.MatchString(symbol) {
			return ""
		}
		isOfWords = isOfWords || r.roles[symbol] != ""
	}
	if !isOfWords {
		return ""
	}
	nameOfPart := printer.Name
	printer.Name = func(symbol string, nested bool) string {
		if role := r.roles[symbol]; role != "" {
			return "the " + role
		}
		return nameOfPart(symbol, nested)
	}
	return printer.Term(test)
}

func (r *watchedReader) atomRead() smt.Word {
	if i := slices.IndexFunc(r.reads, func(s span) bool { return s.sort == data }); i >= 0 {
		return r.reads[i].word
	}
	return smt.Word{}
}

func (r *watchedReader) decode(s site, decode func(at smt.Int)) *decoding {
	d := &decoding{site: s, start: s.base.Plus(s.cursor)}
	d.on = lenientWords{&anyWords{r.n, d}}
	r.run(0, d, decode)
	return d
}

func (s *setting) leniencyUses(f form, solver *smt.Solver) (uses []leniencyUse, missing string) {
	missing = s.eachPath(f, solver, func(p *path) {
		n := p.layOut()
		r := &watchedReader{reader: newReader(n), roles: map[string]string{}}
		defer func() { uses = append(uses, r.uses...) }()
		d := r.decode(p.anySite("", n.frame.Head), func(at smt.Int) { n.rule.Decode(p, r, at) })
		if list, isList := wholeList(d.children); isList && !p.proves(list.exists.Not()) {
			inner := p.anyElement(r.built.items, list.stride)
			r.decode(inner, inner.decoder(list))
		}
		for i := range r.uses {
			if r.uses[i].isReported && f.branches() > 1 {
				r.uses[i].ReadAs = f.branchInWords(r.built.branch)
			}
		}
	}, func() { uses = nil })
	return uses, missing
}

// branchInWords names a branch so that the name does not depend on their number.
func (f form) branchInWords(i int) string {
	if f.hasTags() && i == f.branches()-1 {
		return "the last constructor"
	}
	return f.Constructor(i)
}

// tolerances joins the uses of one leniency at one line. It keeps only the details that all of them have.
func (s *setting) tolerances(f form, uses []leniencyUse) (joined []laws.Tolerance) {
	for _, use := range uses {
		i := slices.IndexFunc(joined, func(t laws.Tolerance) bool {
			return t.Leniency == use.Leniency && t.Where == use.Where && t.Asked == use.Asked
		})
		if i < 0 {
			use.Allowed = isAllowed(s.rules.Dialect, f.Kind, use.Leniency)
			joined = append(joined, use.Tolerance)
			continue
		}
		if joined[i].When != use.When {
			joined[i].When = ""
		}
		if joined[i].ReadAs != use.ReadAs {
			joined[i].ReadAs = ""
		}
	}
	slices.SortFunc(joined, func(a, b laws.Tolerance) int {
		return cmp.Or(cmp.Compare(a.Leniency, b.Leniency), strings.Compare(a.Where, b.Where))
	})
	return joined
}

// isAllowed asks the real decoder, since a policy may set addresses apart from other atoms.
func isAllowed(d model.Dialect, kind model.Kind, l model.Leniency) bool {
	rules, t := d.Rules(), &model.Type{Kind: model.Bool}
	rules.Bool.Decode = func(r *model.Reader, at int) { r.Lenient(l, at) }
	if kind == model.Address {
		rules.Address.Decode, t.Kind = rules.Bool.Decode, kind
	}
	n, err := rules.Codec().Compile(t)
	if err == nil {
		_, err = n.Decode(make([]byte, model.WordBytes), d.Policy())
	}
	return err == nil
}

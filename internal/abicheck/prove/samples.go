package prove

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file is the cross-check. It runs cases of every form on the real codec, whatever the solver said.

const (
	// Past these lengths a byte no longer holds a length, and a write is past word 1,000.
	longList, longerList = 300, 1100
	longBytes            = 40_000
)

// crossCheck counts each law's samples, and takes a counterexample from them where it has none.
func (j *judge) crossCheck(ctx context.Context) error {
	forms := formsOf(j.Rules.Dialect, j.MaxParts)
	for _, row := range j.Rules.Dialect.Forms() {
		select {
		case <-ctx.Done(): // which the caller reports
			return nil
		default:
		}
		var last form
		var cases []enum.Case
		k := newKit(j.codec)
		for _, f := range forms {
			if f.row.Name == row.Name {
				last = f
				cases = append(cases, k.samples(f)...)
			}
		}
		cases = slices.DeleteFunc(cases, func(c enum.Case) bool { return j.isUnfit(c) })
		j.hasValue[row.Name] = len(cases) > 0
		found, err := j.sample(cases)
		if err != nil {
			return err
		}
		j.takeSamples(last, found)
	}
	return nil
}

func (j *judge) sample(cases []enum.Case) (found []laws.LawResult, err error) {
	cfg := j.Config
	cfg.Laws = nil
	for _, law := range j.result.Laws {
		if law.Name != claim.StrictSection.Name {
			cfg.Laws = append(cfg.Laws, law.Name)
			continue
		}
		strict := laws.LawResult{Law: law.Law, Sampled: uint64(len(cases))}
		for i := 0; i < len(cases) && strict.Counterexample == nil; i++ {
			strict.Counterexample = j.forge(nil, cases[i])
		}
		found = append(found, strict)
	}
	if cfg.Laws == nil {
		return found, nil
	}
	others, err := laws.SampleCases(cfg, slices.Values(cases))
	return append(others, found...), err
}

func (j *judge) takeSamples(f form, found []laws.LawResult) {
	for _, each := range found {
		law := j.result.Law(each.Name)
		law.Sampled += each.Sampled
		if e := each.Counterexample; e != nil {
			if law.Counterexample == nil {
				law.Counterexample = e
			}
			j.leads = append(j.leads, lead{form: f, laws: []string{law.Name}, isSample: true, finding: finding{
				says: "The steps show no fault, but the real codec fails on " +
					e.Type + " = " + e.Value + ". " + e.Why}})
		}
	}
}

// samples returns cases of a form: alone, and behind a neighbour that moves its head and its cursor.
func (k *kit) samples(f form) []enum.Case {
	var cases []enum.Case
	switch {
	case f.isByteString():
		for _, n := range []int{0, 1, model.WordBytes, model.WordBytes + 1, longList, longBytes} {
			cases = append(cases, byteString(f.Type, n))
		}
	case f.Kind.IsAtom():
		for _, x := range f.sampleWords() {
			cases = append(cases, enum.Case{Type: f.Type, Value: model.Value{Word: x}})
		}
	case f.Kind.IsList():
		cases = k.sampleLists(f)
	default:
		cases = k.sampleGroups(f)
	}
	if f.row.Arguments {
		return cases
	}
	const placed = 6
	for i, c := range cases[:min(len(cases), placed)] {
		neighbour := k.array(3)
		if i == 0 && len(f.Parts) > 0 {
			neighbour = byteString(k.blob, longBytes)
		}
		if i == 0 || !f.Kind.IsAtom() {
			cases = append(cases, k.sideBySide(neighbour, c, k.static(1)))
		}
	}
	return cases
}

// sampleWords returns the ends of an atom's range, and a number whose bytes all differ.
func (f form) sampleWords() []model.Word {
	if f.Enumerated {
		return []model.Word{{uint64(f.variants() - 1)}, {}}
	}
	spare := uint(256 - f.Bits())
	var words []model.Word
	for _, x := range []model.Word{{0x191a1b1c1d1e1f20, 0x1112131415161718, 0x090a0b0c0d0e0f10, 0x0102030405060708},
		{}, *new(model.Word).SetAllOne(), {3: 1 << 63}} {
		if f.Kind.IsSigned() {
			x.SRsh(&x, spare)
		} else {
			x.Rsh(&x, spare)
		}
		words = appendNew(words, x)
	}
	return words
}

// fillers make parts of each sort of layout. The first few are static.
func (k *kit) fillers() []func() enum.Case {
	return []func() enum.Case{
		k.leaf,
		func() enum.Case { return k.static(0) },
		func() enum.Case { return k.static(3) },
		func() enum.Case { return k.array(3) },
		func() enum.Case { return k.array(1) },
		func() enum.Case { return byteString(k.blob, model.WordBytes+1) },
		func() enum.Case { return k.sideBySide(k.leaf(), k.array(2)) },
	}
}

const staticFillers = 3

func (k *kit) sampleLists(f form) (cases []enum.Case) {
	for _, n := range []int{2, 0, 1, 3, 5} {
		for _, filler := range k.fillers() {
			cases = append(cases, fillList(f.Type, n, filler(), filler(), filler()))
		}
	}
	return append(cases, fillList(f.Type, longerList, k.leaf(), k.leaf()),
		fillList(f.Type, longList, k.array(2), k.array(1)))
}

func (k *kit) sampleGroups(f form) (cases []enum.Case) {
	const fewParts = 3
	fillers := k.fillers()
	add := func(from []func() enum.Case, shift int) {
		parts := make([]enum.Case, len(f.Parts))
		for i := range parts {
			parts[i] = from[(shift+i)%len(from)]()
		}
		last := f.branches() - 1
		for _, branch := range appendNew(nil, 0, last/2, last) {
			cases = append(cases, fill(f.Type, branch, parts...))
		}
	}
	add(fillers, staticFillers)
	add(fillers[:staticFillers], 0)
	if len(f.Parts) == 0 || len(f.Parts) > fewParts {
		return cases
	}
	for shift := range fillers {
		add(fillers, shift)
		add(fillers[shift:shift+1], 0)
	}
	add([]func() enum.Case{func() enum.Case { return byteString(k.blob, longBytes) }}, 0)
	add([]func() enum.Case{func() enum.Case { return k.static(longList) }, k.leaf}, 0)
	return cases
}

package report

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// This file says what was checked, and how.

func account(r *laws.Result) markup.Group {
	return markup.Group{
		markup.Chapter("Scope", scope(r)),
		markup.Chapter("Methods", methods(r)),
		markup.Chapter("Assumed by the induction", numbered("A", r.Assumptions)),
		induction(r),
		markup.Chapter("Not checked", markup.ListOf("", r.NotChecked...)),
	}
}

func numbered(letter string, texts []string) (f markup.Facts) {
	for i, text := range texts {
		f.Add(letter+strconv.Itoa(i+1), text)
	}
	return f
}

// Size prints a count exactly while it is readable, and to three figures after that.
func Size(digits string) string {
	if f, _, err := big.ParseFloat(digits, 10, 64, big.ToNearestEven); err == nil && len(digits) > 12 {
		return strings.Replace(f.Text('e', 2), "e+", "e", 1)
	}
	return markup.Grouped(digits)
}

func bounded(r *laws.Result) bool {
	return slices.ContainsFunc(r.Laws, func(l laws.LawResult) bool { return !l.OwnScope })
}

func rulesInWords(s laws.Scope) string {
	rules := fmt.Sprintf("%s, with %d-bit words", s.Dialect, s.WordBits)
	if len(s.Changed) > 0 {
		rules += "; changed: " + strings.Join(s.Changed, ", ")
	}
	if s.Fault != "" {
		rules += ", by the planted fault " + s.Fault
	}
	if s.RulesFile != "" {
		rules += ", by the file " + s.RulesFile
	}
	return rules + "."
}

func scope(r *laws.Result) (f markup.Facts) {
	s := r.Scope
	f.Add("Rules", rulesInWords(s))
	switch {
	case s.Only != "":
		f.Add("Case", s.Only)
	case r.Proof != nil:
		f.Add("Types", provedTypes(r.Proof))
	case !bounded(r):
		f.Add("Types", "Each law selected has a scope of its own, given with it.")
	case s.Depth == "any":
		f.Add("Types",
			fmt.Sprintf("Any depth: every case whose wire has at most %d words, and in whose type every part has "+
				"some value whose wire does.", s.MaxWords))
	default:
		f.Add("Types", fmt.Sprintf("Every type to depth %s: %s types, and with their values %s cases.", s.Depth,
			Size(s.Types), Size(s.Cases)))
	}
	if s.Only == "" && bounded(r) && r.Proof == nil {
		f.Add("Built from", sentenceOf(s.Forms))
		if s.Forms == nil {
			f.Add("Bounds", oldBounds(s))
		}
		atoms := make([]string, len(s.Atoms))
		for i, a := range s.Atoms {
			atoms[i] = a.Type + " {" + strings.Join(abbreviate(a.Values), ", ") + "}"
		}
		f.Add("Atoms", strings.Join(atoms, "; ")+".")
	}
	if r.Conditions != nil {
		f.Add("Given", "The rules' own side conditions: "+sentenceOf(r.Conditions))
	}
	f.Add("Dropped", dropped(s))
	f.Add("Note", s.Note)
	if r.Shard != nil {
		f.Add("Share", "Shard "+r.Shard.String()+" of this scope.")
	}
	if r.MergedShards > 1 {
		f.Add("Share", fmt.Sprintf("Merged from a run in %d shards.", r.MergedShards))
	}
	return f
}

func abbreviate(values []string) []string {
	out := make([]string, len(values))
	for i, v := range values {
		switch n, isNumber := new(big.Int).SetString(v, 10); {
		case isNumber && n.BitLen() > 16 && isAllOnes(n):
			out[i] = fmt.Sprintf("2^%d-1", n.BitLen())
		case len(v) > 18 && strings.HasPrefix(v, "0x"):
			out[i] = fmt.Sprintf("%s..%s (%d bytes)", v[:4], v[len(v)-2:], len(v)/2-1)
		default:
			out[i] = v
		}
	}
	return out
}

func isAllOnes(n *big.Int) bool {
	next := new(big.Int).Add(n, big.NewInt(1))
	return n.Sign() > 0 && next.BitLen() > n.BitLen()
}

func sentenceOf(phrases []string) string {
	if len(phrases) == 0 {
		return ""
	}
	return strings.Join(phrases, "; ") + "."
}

// oldBounds is for a report from a release that did not list its forms.
func oldBounds(s laws.Scope) string {
	text := fmt.Sprintf("Lists of 0 to %d elements", s.MaxLen)
	if s.MaxCtors == 0 || s.Dialect.IsSolidity() {
		return text + "."
	}
	return fmt.Sprintf("%s; enums of %d to %d constructors.", text, s.MinCtors, s.MaxCtors)
}

func dropped(s laws.Scope) string {
	return strings.Trim(s.Dropped.String()+", "+s.Waived, ", ")
}

// lookalikes says which laws may take the result of one case for another's.
func lookalikes(r *laws.Result) string {
	const share = "choices that differ only in unselected branches share a run."
	if r.Law(claim.RoundTrip.Name) == nil {
		return " For each law but the forms of T1, " + share
	}
	if r.Methods.Direct.LeftOut > 0 {
		return " T1 ran on each of the rest. For the other laws, " + share
	}
	return " T1 ran on each. For the other laws, " + share
}

func methods(r *laws.Result) (f markup.Facts) {
	if r.Proof != nil {
		f.Add("Proof", "By induction on the type. The rules' own source ran on symbols, and "+r.Proof.Solver+
			" checked each obligation, and that some case takes each path.")
	}
	if d := r.Methods.Direct; d != nil && r.Scope.Only != "" {
		f.Add("Direct", "The codec ran on that case.")
	} else if d != nil {
		text := fmt.Sprintf("The codec ran on %s of the %s to depth %d.", markup.Number(d.Visited),
			markup.Count(d.Counted, "case"), d.Depth)
		if d.LeftOut > 0 {
			text += " Of those, " + markup.Number(d.LeftOut) +
				" break a side condition or the bound on the wire, and were left out."
		}
		if r.Methods.Induction != nil && d.Depth > 1 {
			text += lookalikes(r)
		}
		f.Add("Direct", text)
	}
	if in := r.Methods.Induction; in != nil {
		text := fmt.Sprintf("The scope's cases have %s, of up to %d words. The real rules ran on %s in %s, with "+
			"probes (stand-ins) for their parts. If every step holds, so does the law, for every case in scope.",
			markup.Count(in.Layouts, "layout"), in.LongestWire, markup.Count(in.Steps, "step"),
			markup.Count(in.States, "state"))
		if in.MixedTails > 0 {
			text += " " + markup.Count(in.MixedTails, "step") + " put unequal tails in one array; some of those have " +
				"no concrete case, and only add obligations."
		}
		if in.Reduced {
			text += " The rules only add numbers to positions, so three placements of a step stand for all."
		}
		if in.LeftOut > 0 {
			text += " Left out for wire-length: " + markup.Count(in.LeftOut, "layout") + "."
		}
		if r.MergedShards > 1 {
			text += " Shards overlap, so some steps are counted more than once."
		}
		f.Add("Induction", text)
	}
	if c := r.Methods.CrossCheck; c != nil {
		which := "the"
		if c.Capped {
			which = "the smallest"
		}
		f.Add("Cross-check", fmt.Sprintf("Run end to end, as a test of the assumptions and never as coverage: %s "+
			"made from %s %s to depth %d (for %s, only a near case was found), and %s of depth %d from seed %d.",
			markup.Count(c.Cover, "case"), which,
			markup.Count(c.Steps, "step"), c.CoverDepth, markup.Number(c.Inexact),
			markup.Count(c.Random, "random case"), c.RandomDepth, r.Scope.Seed))
	}
	if slices.ContainsFunc(r.Laws, func(l laws.LawResult) bool { return l.OwnScope }) {
		f.Add("Search", "A law with a scope of its own is run directly on that scope, whatever the bounds.")
	}
	return f
}

package diff

import (
	"fmt"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// traits are the properties of a case that codec bugs turn on, by name. Known lists store the names, so they must
// not change. In a name, "a@b" is an a anywhere inside a b. Sizes are lower bounds, so a larger case keeps a smaller
// one's traits.
type traits map[string]aspect

// An aspect says what a trait is about.
type aspect uint8

const (
	ofAtom aspect = 1 << iota
	ofKind
	ofShape
	ofZeroSize
	// ofDetail is too fine to tell groups apart by. Triggers use it.
	ofDetail
)

const (
	argumentsTrait   = "arguments"
	zeroSizeTrait    = "zero-size"
	laterBranchTrait = "later-branch"
	// noneSuffix ends the trait of a count that is 0. No larger case keeps that.
	noneSuffix = ":0"
)

// counts are the lower bounds that traits give for a length.
var counts = []int{1, 2, 3, 4, 8, 16, 32, 33, 64, 128, 256, 1024, 65536}

func traitsOf(job Job) traits {
	all := traits{}
	if job.HasList() {
		all[argumentsTrait] = ofKind
	}
	if job.ZeroSize() {
		all[zeroSizeTrait] = ofZeroSize
	}
	all.addType(job.Node, nil)
	all.addValue(job.Node, &job.Value)
	return all
}

func (s traits) hasAll(needs []string) bool {
	return !slices.ContainsFunc(needs, func(trait string) bool { return s[trait] == 0 })
}

func (s traits) only(aspects aspect) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(trait string) bool { return s[trait]&aspects == 0 })
}

// kindOf takes sums and enums for one.
func kindOf(t *model.Type) term {
	if t.Kind.IsChoice() {
		return keyword(anyChoice.name)
	}
	return keyword(t.Kind.String())
}

// addType says what is anywhere under what, so that dropping a level between them keeps the trait.
func (s traits) addType(n *model.Node, above []string) {
	t, frame, kind := n.Type(), n.Frame(), kindOf(n.Type()).name
	var sorts []string
	if t.Kind.IsAtom() {
		s[t.Signature()+unitName(t)] = ofAtom
		s["kind:"+kind] = ofDetail
	} else {
		s[kind] = ofKind
		sorts = append(sorts, kind)
	}
	if frame.Dynamic {
		sorts = append(sorts, "dynamic")
	}
	for _, outer := range above {
		for _, sort := range sorts {
			s[sort+"@"+outer] = ofShape
		}
	}
	// A list with no arguments is no zero-size type, unless the whole case is the type ().
	isEmptyTuple := t.Kind == model.Tuple && len(t.Parts) == 0 && s[zeroSizeTrait] != 0
	isEmpty := isEmptyTuple || t.Kind == model.FixedArray && t.Size == 0
	switch {
	case isEmpty && frame.Dynamic:
		s["empty-dynamic"] = ofZeroSize
	case isEmpty:
		s["empty-static"] = ofZeroSize
	}
	if !slices.Contains(above, kind) {
		above = append(slices.Clip(above), kind)
	}
	for i := range t.Parts {
		s.addType(n.Part(i), above)
	}
}

// unitName names the one atom whose signature is empty.
func unitName(t *model.Type) string {
	if t.Kind == model.Unit {
		return "unit"
	}
	return ""
}

func (s traits) addValue(n *model.Node, v *model.Value) {
	t := n.Type()
	switch {
	case t.Kind.IsAtom():
		s.addAtom(t, v)
	case t.Kind.IsChoice() && v.Choice > 0:
		s[laterBranchTrait] = ofShape
	case t.Kind.IsList() || t.Kind == model.Tuple:
		s.addCount(kindOf(t).name+":items", len(v.Items), ofShape)
	}
	if t.Kind == model.Array && n.Part(0).Frame().Head == 0 && suite.ZeroSize(t) {
		s.addCount("array:empty-items", min(len(v.Items), 2), ofZeroSize)
	}
	for i := range v.Items {
		s.addValue(itemNode(n, v, i), &v.Items[i])
	}
}

func itemNode(n *model.Node, v *model.Value, i int) *model.Node {
	return n.Part(slices.Index(n.Type().Parts, n.Type().Item(v, i)))
}

func (s traits) addCount(things string, n int, about aspect) {
	if n == 0 {
		s[things+noneSuffix] = about
	}
	for _, least := range counts {
		if n >= least {
			s[fmt.Sprintf("%s:%d+", things, least)] = about
		}
	}
}

func (s traits) addAtom(t *model.Type, v *model.Value) {
	name := t.Signature() + unitName(t)
	s[name] = ofAtom
	s["kind:"+kindOf(t).name] = ofDetail
	switch {
	case t.Bits() > 0:
		s.addNumber(name, t, v.Word)
	case t.Kind != model.Unit:
		s.addCount(name+":bytes", len(v.Bytes), ofAtom)
		s.addText(name, t, v.Bytes)
	}
}

func (s traits) addNumber(name string, t *model.Type, x model.Word) {
	room, bound := t.Bits(), ":from:2^"
	if t.Kind == model.Int {
		room--
	}
	switch {
	case x.IsZero():
		s[name+":zero"] = ofAtom
	case t.Kind == model.Int && x.Sign() < 0:
		s[name+":negative"], bound = ofAtom, ":below:-2^"
		x.Not(&x)
	default:
		s[name+":positive"] = ofAtom
	}
	for _, k := range suite.HostBits {
		if x.BitLen() > k {
			s[fmt.Sprint(name, bound, k)] = ofAtom
		}
	}
	if next := new(model.Word).AddUint64(&x, 1); next.IsZero() || next.BitLen() > room {
		s[name+":extreme"] = ofAtom
	}
}

func (s traits) addText(name string, t *model.Type, text []byte) {
	if len(text) > 0 && text[len(text)-1] == 0 {
		s[name+":ends:0x00"] = ofAtom
	}
	if t.Kind != model.String {
		return
	}
	if len(text) >= 2 && text[0] == '0' && text[1] == 'x' {
		s["string:starts:0x"] = ofAtom
	}
	for i, r := range string(text) {
		if r < utf8.RuneSelf && (unicode.IsLower(r) || unicode.IsDigit(r)) {
			continue
		}
		s[fmt.Sprintf("string:has:%U", r)] = ofAtom
		if i == 0 {
			s[fmt.Sprintf("string:starts:%U", r)] = ofAtom
		}
	}
}

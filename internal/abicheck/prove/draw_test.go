package prove

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// otherLayouts has what the examples do not: formulas, loops, another order, and paths that depend on the value.
var otherLayouts = map[string]string{
	"a length of 2n+1": `r.Bytes.Encode = func(w *model.Writer, at, cursor int) int {
		data := w.Bytes()
		w.Offset(at, cursor+1+(len(data)+31)/32-1)
		end := w.Blob(cursor, data)
		w.Number(end, model.RoleLength, 2*len(data)+1)
		return end + 1
	}`,
	"a loop": `r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		n, h := model.StartArray(w, at, cursor), w.Part(0).Head
		end := n * h
		for i := range n { end = w.Child(n-1-i, i*h, end) }
		return cursor + 1 + end
	}`,
	"tails in reverse": `r.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		return w.Child(0, at, w.Child(1, at+w.Part(0).Head, cursor))
	}`,
	"a null option": `r.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Frame().Dynamic && w.Branch() == 0 && w.Part(0).Head == 0 {
			w.Null(at)
			return w.Child(0, at+1, cursor)
		}
		return stock.Sum.Encode(w, at, cursor)
	}`,
	"enums of two": `r.Enum.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Branches() == 2 { return stock.Sum.Encode(w, at, cursor) }
		return stock.Enum.Encode(w, at, cursor)
	}`,
	"a gap": `r.Tup.Encode = func(w *model.Writer, at, cursor int) int {
		if !w.Frame().Dynamic { return stock.Tup.Encode(w, at, cursor) }
		return stock.Tup.Encode(w, at, cursor+1)
	}`,
}

func TestEachDrawingHasTheWordsOfRealEncodings(t *testing.T) {
	checkDrawings(t, model.Solcore, interp.Change{})
}

func TestTheDrawingsOfOtherRulesHaveThoseWordsToo(t *testing.T) {
	testenv.Slow(t)
	for _, d := range model.Dialects()[1:] {
		t.Run(d.String(), func(t *testing.T) { checkDrawings(t, d, interp.Change{}) })
	}
	for _, example := range testenv.Examples() {
		t.Run(example.Name, func(t *testing.T) { checkDrawings(t, model.Solcore, file(example.Source)) })
	}
	for name, body := range inOrder(otherLayouts) {
		t.Run(name, func(t *testing.T) { checkDrawings(t, model.Solcore, changing(body)) })
	}
}

// drawer returns what draws the rules, with no proof.
func drawer(t *testing.T, d model.Dialect, change interp.Change) (*setting, *smt.Solver) {
	s, solver := &setting{rules: options(t, d, change).Source, memo: memo}, solverFor(t)
	s.findInvariants(solver)
	return s, solver
}

// checkDrawings takes the changed forms, or all if there is no change.
func checkDrawings(t *testing.T, d model.Dialect, change interp.Change) {
	s, solver := drawer(t, d, change)
	rules, drawn := s.rules.Mixed(), 0
	for _, row := range d.Forms() {
		forms := formsToDraw(d, row)
		if change.Files != nil && s.changesTo(forms[0]) == nil {
			continue
		}
		layout := s.layoutOf(forms, solver)
		matched := make([]int, len(layout.Drawings))
		for _, f := range forms {
			checkForm(t, rules.Codec(), f, s.pattern(f), layout, matched)
		}
		if i := slices.Index(matched, 0); i >= 0 || len(matched) == 0 {
			t.Errorf("%s: no encoding was compared with drawing %d of %+v", row.Name, i, layout)
		}
		drawn++
	}
	if drawn == 0 {
		t.Error("nothing was drawn")
	}
}

func checkForm(t *testing.T, codec *model.Codec, f form, pattern string, layout laws.Layout, matched []int) {
	isOfForm := func(d laws.Drawing) bool { return slices.Contains(d.Types, pattern) }
	if !slices.ContainsFunc(layout.Drawings, isOfForm) {
		return // it has the shapes of the form with three parts
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 + 100*len(f.Parts) {
		c := anyRealCase(random, codec, f)
		applying := 0
		for i, d := range layout.Drawings {
			if !isOfForm(d) || !c.meets(d.When) {
				continue
			}
			applying++
			matched[i]++
			if err := c.compare(d); err != nil {
				t.Fatalf("%s = %s: %v\nin %+v", c.node.Type(), model.FormatValue(c.node.Type(), c.value), err, d)
			}
		}
		if applying != 1 {
			t.Fatalf("%d drawings apply to %s = %s:\n%+v", applying, c.node.Type(),
				model.FormatValue(c.node.Type(), c.value), layout.Drawings)
		}
	}
}

// A realCase is a value at a place in a region, which starts the wire.
type realCase struct {
	node       *model.Node
	value      *model.Value
	at, cursor int
	wire       []byte
	// element is the one that a[i] names.
	element int
}

func anyRealCase(random *rand.Rand, codec *model.Codec, f form) *realCase {
	d, t := codec.Dialect(), *f.Type
	parts := []string{"()", "uint256", "bytes", "bool[]", "pair(word,pair(bool,word))", "pair(word,string)"}
	if d.IsSolidity() {
		parts = []string{"()", "uint256", "bytes", "bool[]", "int8[3]", "(uint256,string)"}
	}
	t.Parts = nil
	for range f.Parts {
		t.Parts = append(t.Parts, testenv.Must(d.ParseType(parts[random.IntN(len(parts))])))
	}
	if f.isSized() {
		t.Size = random.IntN(interp.Unrolled)
	}
	c := &realCase{node: testenv.Must(codec.Compile(&t)), value: new(anyRealValue(random, &t))}
	c.cursor = c.node.Frame().Head
	if !t.Arguments {
		c.at = random.IntN(4)
		c.cursor += c.at + random.IntN(4)
	}
	c.wire = placed(c.node, c.value, c.at, c.cursor)
	return c
}

func anyRealValue(random *rand.Rand, t *model.Type) (v model.Value) {
	items := len(t.Parts)
	switch {
	case t.Enumerated:
		v.Word.SetUint64(random.Uint64N(uint64(len(t.Names))))
	case t.Kind.IsByteString():
		v.Bytes = bytes.Repeat([]byte{byte('a' + random.IntN(26))}, []int{0, 1, 32, 33, 70}[random.IntN(5)])
	case t.Bits() > 0:
		v.Word = model.Word{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
		if t.Kind.IsSigned() {
			v.Word.SRsh(&v.Word, uint(256-t.Bits()))
		} else {
			v.Word.Rsh(&v.Word, uint(256-t.Bits()))
		}
	case t.Kind.IsChoice():
		v.Choice, items = random.IntN(len(t.Parts)), 1
	case t.Kind.HasLength():
		items = random.IntN(interp.Unrolled + 1)
	case t.Kind.IsList():
		items = t.Size
	}
	for i := range items {
		v.Items = append(v.Items, anyRealValue(random, t.Item(&v, i)))
	}
	return v
}

// placed returns a region with only that value in it.
func placed(n *model.Node, v *model.Value, at, cursor int) []byte {
	return testenv.Must(new(model.Encoder).Place(n, v, at, cursor))
}

func (c *realCase) words(address, n int) []byte {
	padded := append(slices.Clone(c.wire), make([]byte, (address+n)*model.WordBytes)...)
	return padded[address*model.WordBytes:][:n*model.WordBytes]
}

// areas has the address at which each area starts.
type areas map[laws.Area]int

func (c *realCase) address(in areas, p laws.Place) int { return in[p.Area] + c.number(p.Words) }

func (c *realCase) compare(d laws.Drawing) error {
	for _, given := range d.Given {
		if !c.holds(given.Holds) {
			return fmt.Errorf("the encoder took a value without %s", given.Holds)
		}
	}
	in := areas{laws.InRegion: 0, laws.InHead: c.at, laws.InTail: c.cursor}
	end, err := c.compareCells(d, d.Cells, in)
	want := areas{laws.InRegion: 0, laws.InHead: c.at + c.node.Frame().Head, laws.InTail: len(c.wire) / model.WordBytes}
	isWhole := end[laws.InHead] == want[laws.InHead] && end[laws.InTail] == want[laws.InTail]
	if err == nil && isWhole != (d.Fault == "") {
		return fmt.Errorf("the cells end at %v, and the encoding at %v", end, want)
	}
	return err
}

// compareCells returns where the cells that lie end to end stop.
func (c *realCase) compareCells(d laws.Drawing, cells []laws.Cell, in areas) (end areas, err error) {
	end = areas{laws.InHead: in[laws.InHead], laws.InTail: in[laws.InTail]}
	for _, cell := range cells {
		address, size := c.address(in, cell.At), c.number(cell.Words)
		if !cell.Stray {
			if address != end[cell.At.Area] {
				return nil, fmt.Errorf("%+v does not follow the cell before it", cell)
			}
			end[cell.At.Area] += size
		}
		if cell.Holds == laws.AllHeads {
			err = c.compareElements(d, cells, in)
		} else if want := c.contentOf(cell, cells, in); want != nil && !bytes.Equal(c.words(address, size), want) {
			err = fmt.Errorf("%+v says %x, and the wire has %x", cell, want, c.words(address, size))
		}
		if err != nil {
			return nil, err
		}
	}
	return end, nil
}

// contentOf returns nil for the elements' tails, which are compared with their heads.
func (c *realCase) contentOf(cell laws.Cell, cells []laws.Cell, in areas) []byte {
	content := make([]byte, c.number(cell.Words)*model.WordBytes)
	switch cell.Holds {
	case laws.AnOffset:
		distance := c.address(in, *cell.To) - c.address(in, *cell.From)
		(&model.Word{uint64(distance * model.WordBytes)}).PutUint256(content)
	case laws.ANumber, laws.AnAtom:
		x := new(model.Word)
		x.SetFromBig(c.evaluate(cell.Stores))
		x.PutUint256(content)
	case laws.AHash:
		t, i := c.node.Type(), c.number(cell.Stores)
		hash := model.Keccak(c.node.Codec().Preimage(t.Names[i], t.Parts[i]))
		copy(content[model.WordBytes-cell.HashBytes:], hash[:cell.HashBytes])
	case laws.SomeBytes:
		copy(content, c.value.Bytes[:c.number(cell.Stores)])
	case laws.AHead, laws.ATail:
		return c.partContent(cell, cells, in)
	case laws.AllTails:
		return nil
	case laws.ANullOffset, laws.SomeZeros, laws.AllHeads:
	}
	return content
}

// partContent encodes a part alone, in a region that starts where the drawing says that its offsets count from.
func (c *realCase) partContent(cell laws.Cell, cells []laws.Cell, in areas) []byte {
	n, v := c.item(cell.Part)
	base, at, cursor := 0, 0, n.Frame().Head
	for _, other := range cells {
		if other.Part == cell.Part && other.From != nil {
			base = c.address(in, *other.From)
			at = c.address(in, other.At) - base
			cursor = at + n.Frame().Head
		}
	}
	for _, other := range cells {
		if other.Part == cell.Part && other.Holds == laws.ATail {
			cursor = c.address(in, other.At) - base
		}
	}
	alone := placed(n, v, at, cursor)
	if cell.Holds == laws.ATail {
		return alone[cursor*model.WordBytes:]
	}
	return alone[at*model.WordBytes:][:n.Frame().Head*model.WordBytes]
}

// plainElement is what "n heads" and "tails" mean when the drawing says no more.
var plainElement = []laws.Cell{
	{Holds: laws.AHead, Part: "a[i]", At: laws.Place{Area: laws.InHead, Words: "0"}, Words: "H(a)", From: &regionStart},
	{Holds: laws.ATail, Part: "a[i]", At: laws.Place{Area: laws.InTail, Words: "0"}, Words: "T(a[i])"},
}

func (c *realCase) compareElements(d laws.Drawing, cells []laws.Cell, in areas) (err error) {
	heads := cells[slices.IndexFunc(cells, func(cell laws.Cell) bool { return cell.Holds == laws.AllHeads })]
	next := areas{laws.InHead: c.address(in, heads.At)}
	headsEnd := next[laws.InHead] + c.number(heads.Words)
	next[laws.InTail] = headsEnd
	tailsEnd := headsEnd
	if i := slices.IndexFunc(cells, func(cell laws.Cell) bool { return cell.Holds == laws.AllTails }); i >= 0 {
		next[laws.InTail] = c.address(in, cells[i].At)
		tailsEnd = next[laws.InTail] + c.number(cells[i].Words)
	}
	element := d.Element
	if element == nil {
		element = plainElement
	}
	for c.element = 0; c.element < len(c.value.Items); c.element++ {
		if heads.From != nil {
			next[laws.InRegion] = c.address(in, *heads.From)
		}
		if next, err = c.compareCells(d, element, next); err != nil {
			return err
		}
	}
	if next[laws.InHead] != headsEnd || next[laws.InTail] != tailsEnd {
		return errors.New("the elements do not fill their heads and tails")
	}
	return nil
}

func TestDrawingsNameTheirSideConditionsAndLeniencies(t *testing.T) {
	var text strings.Builder
	for _, example := range testenv.Examples() {
		if example.Name != "short-length" {
			continue
		}
		s, solver := drawer(t, model.Solcore, file(example.Source))
		spec := s.specify([]*smt.Solver{solver})
		for _, f := range spec.Forms {
			fmt.Fprintf(&text, "%s %v:", f.Form, f.Changed)
			for _, c := range f.Layout.Drawings[len(f.Layout.Drawings)-1].Cells {
				if c.Needs != nil {
					fmt.Fprintf(&text, " %s %v;", c.Holds, c.Needs)
				}
			}
			for _, l := range f.Layout.LetsThrough {
				fmt.Fprintf(&text, " %v", l)
			}
			text.WriteString("\n")
		}
	}
	testenv.Golden(t, "drawn.txt", text.String())
}

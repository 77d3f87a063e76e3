package ownscope

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/reach"
	"example.com/abicheck/model"
)

var (
	wrapLaws = &Group{[]*claim.Law{wrapAt256}, checkWrapping}

	wrapAt256 = &claim.Law{Name: "wrap_at_256", Title: "Lengths and offsets can wrap at 256 bits",
		Witness: true,
		Statement: "At 256 bits a length, a word offset and a byte offset can each wrap, " +
			"by a run-length computation that agrees with the codec at small widths.",
		Languages: claim.SolcoreOnly}
)

// widestAgreement is the last width at which every length up to the wrap is run.
const widestAgreement = 9

// longCase returns array(unit) of length n, or a pair of arrays of words whose first has length n.
func longCase(pair bool, n *big.Int) (*model.Type, []longArray) {
	if !pair {
		units := longArray{0, []wordRun{{word: new(big.Int), times: n}}}
		return &model.Type{Kind: model.Array, Parts: []*model.Type{{}}}, []longArray{units}
	}
	array := &model.Type{Kind: model.Array, Parts: []*model.Type{wordType}}
	first := longArray{1, []wordRun{{word: big.NewInt(1), times: n}}}
	second := longArray{1, []wordRun{one(new(big.Int), model.RoleData)}}
	return &model.Type{Kind: model.Pair, Parts: []*model.Type{array, array}}, []longArray{first, second}
}

func checkWrapping(s *search) {
	f := s.of(wrapAt256)
	f.Scope = fmt.Sprintf("array(unit), and pair(array(word),array(word)) with one element in the second; "+
		"against the codec at every width from 1 to %d bits and every length to 2^W+1, at word and byte offsets; "+
		"at 256 bits, the least length that fails", widestAgreement)
	for bits := 1; bits <= widestAgreement && s.ctx.Err() == nil; bits++ {
		for _, pair := range []bool{false, true} {
			for _, scale := range []model.Scale{model.WordOffsets, model.ByteOffsets} {
				agreeAtWidth(f, s.at(bits), pair, scale)
			}
		}
	}
	// The computation knows nothing of a changed array, which may well differ only when it is long.
	hasOwnArrays := !reach.IsChanged(&s.rules, s.rules.Dialect.FormOf(&model.Type{Kind: model.Array}))
	if f.Counterexample != nil || !hasOwnArrays {
		f.OtherLayout = "its witnesses are computed for the dialect's own layout of arrays, and these rules " +
			"have another"
	}
	if f.Counterexample != nil {
		return
	}
	for _, w := range []struct {
		name  string
		pair  bool
		scale model.Scale
	}{
		{"wrap-256-length", false, model.WordOffsets},
		{"wrap-256-offset", true, model.WordOffsets},
		{"wrap-256-byte-offset", true, model.ByteOffsets},
	} {
		// Bisect between a length that round-trips and 2^256, which cannot be stored.
		low, high := new(big.Int), new(big.Int).Lsh(big.NewInt(1), 256)
		for mid := new(big.Int); mid.Add(low, high).Rsh(mid, 1).Cmp(low) > 0; {
			if longWitness(s.rules.Dialect, 256, w.scale, w.pair, mid) != nil {
				high.Set(mid)
			} else {
				low.Set(mid)
			}
		}
		f.want(w.name, longWitness(s.rules.Dialect, 256, w.scale, w.pair, high))
	}
}

func agreeAtWidth(f *Finding, codec *model.Codec, pair bool, scale model.Scale) {
	long := longCodec{codec.WordBits(), scale}
	encoder, decoder := model.Encoder{Scale: scale}, guarded.Lenient(scale)
	decoder.Work = 4 << widestAgreement
	var want []byte
	var sent, received expansion
	for n := int64(0); n <= 1<<long.bits+1 && f.Counterexample == nil; n++ {
		t, arrays := longCase(pair, big.NewInt(n))
		node, v, longWire := must(codec.Compile(t)), sent.of(arrays), long.encode(arrays)
		want = appendRuns(want[:0], longWire)
		wire, _ := guarded.Encode(&encoder, node, v) // with no wire, the comparison fails
		got, err := guarded.Decode(&decoder, node, wire)
		back := long.decode(longWire, arrays)
		f.Cases++
		if err != nil || !bytes.Equal(wire, want) || !got.Equal(received.of(back)) {
			f.failEncoding(node, v, scale, func() string {
				return "The run-length computation has another wire, or decodes it differently: to " +
					formatLong(back) + "."
			})
		}
	}
}

func appendRuns(wire []byte, runs []wordRun) []byte {
	for _, r := range runs {
		word := r.word.FillBytes(make([]byte, model.WordBytes))
		for range r.times.Int64() {
			wire = append(wire, word...)
		}
	}
	return wire
}

// An expansion writes out one or two long arrays, in memory that it reuses.
type expansion [2]model.Value

func (e *expansion) of(arrays []longArray) *model.Value {
	for i, a := range arrays {
		e[i].Items = e[i].Items[:0]
		for _, r := range a.runs {
			element := model.Value{Word: model.Word{r.word.Uint64()}}
			for range r.times.Int64() {
				e[i].Items = append(e[i].Items, element)
			}
		}
	}
	if len(arrays) == 1 {
		return &e[0]
	}
	return &model.Value{Items: e[:]}
}

func longWitness(d model.Dialect, bits int, scale model.Scale, pair bool, n *big.Int) *exhibit.Exhibit {
	long := longCodec{bits, scale}
	t, arrays := longCase(pair, n)
	wire := long.encode(arrays)
	e := exhibit.Exhibit{Kind: exhibit.RunLength, Dialect: d, WordBits: bits, Offsets: scale,
		Sample:  exhibit.Sample{Type: t.String(), Value: formatLong(arrays)},
		Decoded: formatLong(long.decode(wire, arrays))}
	for _, r := range wire {
		w := exhibit.WireWord{Word: "0x" + r.word.Text(16), Role: r.role.String()}
		if r.times.Cmp(big.NewInt(1)) != 0 {
			w.Times = powerOfTwo(r.times)
		}
		if r.role == model.RoleOffset && r.word.BitLen() < 31 {
			w.Target = new(int(r.word.Int64()) / scale.PerWord())
		}
		e.Wire = append(e.Wire, w)
	}
	exact, what := n, "length"
	e.Dropped = model.ArrayLength
	if pair {
		exact, what = new(big.Int).Add(n, big.NewInt(3)), "second offset"
		exact.Mul(exact, long.perWord())
		e.Dropped = model.WireLength
	}
	e.Why = fmt.Sprintf("The %s is %s, which a %d-bit word stores as %s.",
		what, powerOfTwo(exact), bits, long.wrap(exact))
	if e.Decoded == e.Value {
		return nil
	}
	return &e
}

var firstRun = regexp.MustCompile(`\* 2\^([0-9]{1,3})(-[0-9]{1,5})?]`)

func rerunLong(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	m := firstRun.FindStringSubmatch(e.Value)
	if m == nil || e.WordBits < 1 || e.WordBits > 256 {
		return nil, errors.New("it needs a width, and a value with a run such as [1 * 2^256-3]")
	}
	k, _ := strconv.Atoi(m[1])     // the pattern has only digits
	short, _ := strconv.Atoi(m[2]) // 0 when absent
	n := new(big.Int).Lsh(big.NewInt(1), uint(k))
	pair := e.Dropped == model.WireLength
	now := longWitness(rules.Dialect, e.WordBits, e.Offsets, pair, n.Add(n, big.NewInt(int64(short))))
	// The computation speaks for these rules only while it agrees with them.
	var check Finding
	agreeAtWidth(&check, must(model.New(rules, 6)), pair, e.Offsets)
	if check.Counterexample != nil {
		return nil, nil
	}
	return now, nil
}

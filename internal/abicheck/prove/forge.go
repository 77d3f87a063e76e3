package prove

import (
	"bytes"
	"encoding/hex"
	"iter"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// forge looks for a wire, near the encoding of a case, on which the strict decoder is wrong. e may be nil.
func (j *judge) forge(e *example, c enum.Case) *laws.Exhibit {
	n, err := j.codec.Compile(c.Type)
	if err != nil {
		return nil
	}
	wire, err := encode(n, &c.Value)
	if err != nil {
		return nil
	}
	var decoder model.Decoder
	if _, err := guarded.Decode(&decoder, n, wire); err != nil {
		return j.show(n, &c.Value, wire, "This wire is the value's encoding, and the strict policy refuses it.")
	}
	for forged := range forgeries(e, wire) {
		v, err := guarded.Decode(&decoder, n, forged)
		if err != nil {
			continue
		}
		again, err := encode(n, v)
		isItsEncoding := err == nil && bytes.Equal(again, forged)
		if !isItsEncoding && !isRefusal(err) {
			return j.show(n, v, forged, "The strict policy accepts this wire, which is not the value's encoding.")
		}
	}
	return nil
}

// An edit puts a number in one word of a wire.
type edit struct {
	word int
	x    model.Word
}

// edits returns each word that the decoder read, as it is in the example.
func (e *example) edits() (edits []edit) {
	var reads []span
	if e.decoded != nil {
		reads = e.decoded.reads
	}
	for _, read := range reads {
		x, atom := wordOf(e.value(read.number)), wordOf(e.value(read.word))
		if read.sort == offset {
			x.Mul(&x, &model.Word{model.WordBytes})
		}
		edits = append(edits, edit{e.int(read.address), *x.Or(&x, &atom)})
	}
	edits = append(edits, edit{e.int(e.symbol("point")), model.Word{1}})
	// A tuple around the subject adds one offset, and an argument list hides one.
	for _, each := range edits {
		edits = append(edits, edit{each.word + 1, each.x}, edit{each.word - 1, each.x})
	}
	return edits
}

// forgeries yields the wire with the example's edits, and with other small damage. Each is valid until the next.
func forgeries(e *example, wire []byte) iter.Seq[[]byte] {
	const wordsTried = 16
	var edits []edit
	if e != nil {
		edits = e.edits()
	}
	words := len(wire) / model.WordBytes
	for word := range min(words, wordsTried) {
		x := model.WordAt(wire, word*model.WordBytes)
		edits = append(edits, edit{word, *new(model.Word).AddUint64(&x, 1)},
			edit{word, *new(model.Word).Xor(&x, &model.Word{3: 1 << 63})})
	}
	return func(yield func([]byte) bool) {
		forged := slices.Clone(wire)
		for _, each := range edits {
			if each.word < 0 || each.word >= words {
				continue
			}
			at := each.word * model.WordBytes
			each.x.PutUint256(forged[at:])
			if !yield(forged) {
				return
			}
			copy(forged[at:at+model.WordBytes], wire[at:])
		}
		for missing := 1; missing <= min(words, wordsTried); missing++ {
			if !yield(wire[:len(wire)-missing*model.WordBytes]) {
				return
			}
		}
		yield(append(forged, make([]byte, model.WordBytes)...))
	}
}

func (j *judge) show(n *model.Node, v *model.Value, wire []byte, why string) *laws.Exhibit {
	e := exhibit.OfWire(n, v, wire, &model.Decoder{Trace: &model.Trace{}})
	e.Why = why
	// A shell takes no argument of more than 128 KiB.
	const longestInHex = 16 << 10
	if len(wire) > longestInHex {
		e.Replay = j.proveAgain(claim.StrictSection)
	} else {
		e.Replay = j.command([]string{"decode", "--policy", "strict"}, "--type", e.Type, "0x"+hex.EncodeToString(wire))
	}
	return &e
}

// command returns a line that runs abicheck on the same rules.
func (j *judge) command(first []string, last ...string) string {
	args := slices.Concat([]string{"abicheck"}, first, []string{"--dialect", j.Rules.Dialect.String()})
	if j.Fault != "" {
		args = append(args, "--fault", j.Fault)
	}
	if j.RulesFile != "" {
		args = append(args, "--rules", j.RulesFile)
	}
	return shellescape.QuoteCommand(append(args, last...))
}

// proveAgain is the replay of a case that is too long for a command line.
func (j *judge) proveAgain(law *claim.Law) string {
	if j.waived != "" {
		return j.command([]string{"prove", "--law", law.Name}, "--drop", j.waived)
	}
	return j.command([]string{"prove", "--law", law.Name})
}

package contracts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A sample is damaged by running wires near its encoding in its scene. A wire that solc decodes is compared with the
// encoding of what it decodes to, and a difference is malleable. One that solc refuses should be refused.

// maxDamagedFully is how many samples of a function get every damage at every place. The others get no cut wire and
// no huge number, since a decoder is the same on every way through the body.
const maxDamagedFully = 3

// A depth says which damaged wires a layer gets.
type depth struct {
	// isEverywhere puts each damaged wire at each place, and movesEverywhere those that change only the layout.
	// Otherwise a damaged wire is made once for each sort of place.
	isEverywhere, movesEverywhere bool
	triesRefused                  bool
}

// A run is a call and what it did.
type run struct {
	message evm.Message
	*evm.Outcome
}

// A baseline is an attempt with the run of its encoding.
type baseline struct {
	attempt
	run
}

// A layer is an encoding that is damaged: the arguments, or what a field holds.
type layer struct {
	node     *model.Node
	value    *model.Value
	selector model.Selector
	// path is empty for the arguments. start is where the encoding lies in the calldata.
	path  string
	start int
	// enclose returns the arguments' wire that has this one in the encoding's place.
	enclose func(wire []byte) []byte
}

// A damaged is a wire that is no encoding.
type damaged struct {
	wire  []byte
	form  string
	cause Cause
	// address is where the damage is.
	address int
	// isInAddress is set if the damaged word holds a value of the type address.
	isInAddress bool
}

// arguments returns the outer layer, with no value.
func (t *trial) arguments() layer {
	return layer{node: t.node, selector: t.selector, start: len(t.selector),
		enclose: func(wire []byte) []byte { return wire }}
}

func (l layer) decode(wire []byte, policy model.Policy) (*model.Value, *model.Decoder, error) {
	decoder := &model.Decoder{Policy: policy, Selector: l.selector, Work: 2*maxArgumentNodes + len(wire)}
	v, err := decoder.Decode(l.node, wire)
	return v, decoder, err
}

func (l layer) format(v *model.Value) string {
	text := markup.Clip(model.FormatValue(l.node.Type(), v), 400)
	if l.path != "" {
		text += " in " + l.path
	}
	return text
}

func (t *trial) run(a attempt, wire []byte, maxWork int) run {
	m := t.message(a, wire)
	m.MaxWork = maxWork
	outcome := t.world.Call(a.scene, m, evm.Effects)
	m.MaxWork = 0
	return run{m, outcome}
}

// rerun sends a run's wire again, as another attempt would.
func (t *trial) rerun(a attempt, r run) run {
	return t.run(a, r.message.Data[len(t.selector):], workNear(r.Work))
}

// newBaseline drops what was made up to no purpose. It also ties the made-up signer to the hashes that this call
// checks, or a wire that changes a signed hash would not show it.
func (t *trial) newBaseline(a attempt) *baseline {
	b := &baseline{a, t.run(a, a.wire, 0)}
	loaded := b.Loaded()
	b.scene.Signed = append([]evm.SignedHash{}, b.Signed...)
	b.scene.Slots = maps.Clone(a.scene.Slots)
	maps.DeleteFunc(b.scene.Slots, func(slot evm.Slot, _ common.Hash) bool { return !slices.Contains(loaded, slot) })
	return b
}

// encodingOf runs the encoding of a layer's value in the baseline's scene.
func (t *trial) encodingOf(b *baseline, l layer, v *model.Value) (_ run, isValue bool) {
	wire, err := l.node.Encode(v)
	if err != nil {
		return run{}, false
	}
	if wire = l.enclose(wire); bytes.Equal(wire, b.wire) {
		return b.run, true
	}
	return t.run(b.attempt, wire, 0), true
}

func (t *trial) damage(b *baseline, s *sample, isFull bool) {
	if s.isDamaged = true; t.isCutOff(b.Outcome) || b.Missing != nil {
		return
	}
	if isFull && s.succeeds {
		t.damagedFully++
	}
	if at := b.MissingLibrary; at != nil {
		t.doubt = cmp.Or(t.doubt, "it delegates to "+at.Hex()+", whose code is missing")
	}
	isNewWay := s.succeeds && slices.ContainsFunc(s.edges, func(e evm.Edge) bool { return !t.compared[e] })
	undamaged := t.damageLayers(b, depth{isFull, isNewWay, isFull || !s.succeeds})
	if isNewWay && undamaged != "" {
		t.doubt = cmp.Or(t.doubt, "a call succeeds in which "+undamaged+" is not the encoding that --field names")
	}
	if s.succeeds {
		t.checkCollisions(b)
	}
	for _, e := range s.edges {
		t.compared[e] = t.compared[e] || s.succeeds && t.ctx.Err() == nil
	}
}

// damageLayers returns the path of a field that it had to pass over, if there is one.
func (t *trial) damageLayers(b *baseline, how depth) (undamaged string) {
	outer := t.arguments()
	outer.value = &b.value
	for _, sender := range []common.Address{stranger, deployer} {
		wire := slices.Concat(b.wire, sender[:])
		t.try(b, outer, damaged{wire: wire, form: "an address after the arguments", cause: TrailingBytes,
			address: len(b.wire)})
	}
	if len(b.wire) > maxWire {
		how.isEverywhere, how.movesEverywhere = false, false
	}
	fields, undamaged := t.fieldsOf(b.attempt)
	for _, l := range append([]layer{outer}, fields...) {
		for _, d := range slices.Concat(l.damagedWires(how), l.layouts(b.Reads)) {
			if l.path != "" {
				d.form += " of " + l.path
			}
			if t.ctx.Err() == nil {
				t.try(b, l, d)
			}
		}
	}
	return undamaged
}

func (l layer) damagedWires(how depth) (all []damaged) {
	var wires []suite.DamagedWire
	keepsValues := func(p suite.DamagedWire) bool { return causeOf(p) == MovedBlock || causeOf(p) == Padding }
	switch {
	case how.isEverywhere:
		wires = suite.DamagedEverywhere(l.node, l.value)
	case how.movesEverywhere:
		wires = slices.DeleteFunc(suite.DamagedEverywhere(l.node, l.value), func(p suite.DamagedWire) bool {
			return !keepsValues(p)
		})
		wires = append(wires, slices.DeleteFunc(suite.DamagedWires(l.node, l.value), keepsValues)...)
	default:
		wires = suite.DamagedWires(l.node, l.value)
	}
	for _, p := range wires {
		cause := causeOf(p)
		isRefused := cause == CutWire || cause == HugeNumber
		if cause != "" && (how.triesRefused || !isRefused) {
			form := fmt.Sprintf("%s, in %s at byte 0x%x", p.Form, p.Where, p.Address)
			all = append(all, damaged{wire: p.Wire, form: form, cause: cause, address: p.Address,
				isInAddress: p.Place == model.Address.String()})
		}
	}
	return all
}

// causeOf is empty for a damaged wire that is not sent to contracts.
func causeOf(p suite.DamagedWire) Cause {
	if p.Wraps {
		return WrappedOffset
	}
	switch p.Damage {
	case suite.DamageDirtyPadding, suite.DamageMissingPadding:
		return Padding
	case suite.DamageTrailing:
		return TrailingBytes
	case suite.DamageMisplacedBlock:
		return MovedBlock
	case suite.DamageShortWire:
		return CutWire
	case suite.DamageHugeOffset, suite.DamageHugeLength:
		return HugeNumber
	}
	if p.Damage == suite.DamageBool || p.Damage.IsDirtyAtom() {
		return DirtyValue
	}
	return ""
}

// try runs one damaged wire, and compares it with the encoding of what it decodes to.
func (t *trial) try(b *baseline, l layer, d damaged) {
	v, _, err := l.decode(d.wire, model.SolcPolicy)
	if refusal, isRefused := errors.AsType[*model.Refusal](err); isRefused {
		t.judgeRefused(b, l, d, refusal)
		return
	}
	if err != nil {
		return // an offset now leads to a length that is past the decoder's limit
	}
	other := t.run(b.attempt, l.enclose(d.wire), 0)
	// A wire that is refused is no finding: a contract may be stricter than solc.
	if t.isCutOff(other.Outcome) || !other.OK {
		return
	}
	if encoding, isValue := t.encodingOf(b, l, v); isValue {
		t.compare(b.attempt, encoding, other, d, l, v)
	}
}

// compare reports a wire that succeeds, if the encoding of its arguments does something else.
func (t *trial) compare(a attempt, encoding, other run, d damaged, l layer, v *model.Value) {
	if other.Missing != nil || t.isCutOff(encoding.Outcome) {
		return
	}
	if t.errors.firstDifference(encoding.Outcome, other.Outcome) == nil {
		var isShown bool
		if a, encoding, other, isShown = t.bringOut(a, encoding, other); !isShown {
			return
		}
	}
	parting := t.errors.firstDifference(encoding.Outcome, other.Outcome)
	f := &Finding{Kind: Malleable, Causes: []Cause{d.cause}, Form: d.form, isInAddress: d.isInAddress,
		Parting: parting, Detail: "Both wires decode to " + l.format(v) + ", and the outcomes differ."}
	isDirt := d.cause == Padding || d.cause == DirtyValue
	switch {
	case t.isExplainedBySender(a, encoding, other):
		if passesSenderOn(encoding, other) {
			return // a multicall passes the sender on, and the function that uses it has the finding
		}
		f.Causes = []Cause{Forwarder}
		f.Detail = "The last 20 bytes are taken for the sender, as ERC-2771 has it for a trusted forwarder."
		if f.trustsAnyone = t.differsForAnyone(a, encoding, other); f.trustsAnyone {
			f.Detail = "The last 20 bytes count from any caller. ERC-2771 allows that only from a trusted forwarder."
		}
	case isDirt && onlyCopiesDirt(encoding, other):
		f.isCopied = true
	case storesPastEmptyString(l, v, encoding, other):
		f.isCopied, f.Causes = true, []Cause{Padding}
	}
	if f.isCopied {
		f.Detail += " They differ only by bits from outside the value, which are copied as they are."
	}
	t.add(f, a, encoding, other)
}

// isExplainedBySender reports whether two calls differ only by their last 20 bytes, as under ERC-2771. They then
// do the same once both end in the sender that the first one had, whatever comes before it.
func (t *trial) isExplainedBySender(a attempt, encoding, other run) bool {
	senders := []common.Address{a.from, {}} // for calldata that is too short to end in one
	if data := encoding.message.Data; len(data) >= common.AddressLength {
		senders = []common.Address{common.BytesToAddress(data)}
	}
	gap := bytes.Repeat([]byte{0xee}, model.WordBytes+1)
	actsAsEncoding := func(r run, sender common.Address) bool {
		sent := t.run(a, slices.Concat(r.message.Data[len(t.selector):], gap, sender[:]), 0)
		last := len(sent.message.Data) - 1
		return sent.HasRead(last, last+1) && t.errors.firstDifference(encoding.Outcome, sent.Outcome) == nil
	}
	return slices.ContainsFunc(senders, func(sender common.Address) bool {
		return actsAsEncoding(encoding, sender) && actsAsEncoding(other, sender)
	})
}

// passesSenderOn asks both runs, since a multicall appends nothing where the sender is the caller.
func passesSenderOn(encoding, other run) bool { return encoding.PassesSenderOn || other.PassesSenderOn }

// differsForAnyone reports whether two wires part for a caller that the contract neither knows nor asks about.
func (t *trial) differsForAnyone(a attempt, encoding, other run) bool {
	a.from = nobody
	encoding, other = t.rerun(a, encoding), t.rerun(a, other)
	// A stub would say that it is trusted.
	mayAsk := slices.ContainsFunc(other.Calls, func(c evm.Call) bool { return bytes.Contains(c.Input, nobody[:]) })
	return other.OK && !mayAsk && t.errors.firstDifference(encoding.Outcome, other.Outcome) != nil
}

// judgeRefused looks at a wire that solc refuses for memory parameters.
func (t *trial) judgeRefused(b *baseline, l layer, d damaged, refusal *model.Refusal) {
	maxWork := 0
	if d.cause == HugeNumber {
		maxWork = workNear(b.Work) // a decoder that trusts a huge length loops until its gas runs out
	}
	other := t.run(b.attempt, l.enclose(d.wire), maxWork)
	trustsHugeLength := maxWork > 0 && errors.Is(other.Err, evm.ErrTooMuchWork)
	if trustsHugeLength || t.isCutOff(other.Outcome) || other.Missing != nil {
		return
	}
	_, lazy, err := l.decode(d.wire, model.SolcCalldataPolicy)
	isInside := err == nil || lazy.RefusedOnRead()
	from := l.start + refusal.Address
	to := from + 1
	switch {
	case lazy.Wrapped():
		d.cause, from, to = WrappedOffset, l.start+d.address, l.start+d.address+1
	case refusal.Leniency != model.Truncated:
		d.cause = DirtyValue
	case d.cause != CutWire:
		d.cause, to = HugeNumber, math.MaxInt
	}
	// The decoder took the wire if the call fails only where the encoding does, by the same jumps.
	reachesBody := !isInside && l.path == "" && !b.OK && other.Path == b.Path && bytes.Equal(other.Data, b.Data)
	wasRead := other.HasRead(from, to)
	isTaken := other.OK || reachesBody && wasRead
	// Every coder checks an enum, so its refusal says nothing of the coder.
	isAddress := d.cause == DirtyValue && d.isInAddress
	if isAddress && !isInside && !isTaken && b.OK && l.path == "" {
		t.refusesDirtyParameter = true
	}
	// solc checks a part of a calldata parameter only when it is read, so one that is never read is no surprise.
	if !isTaken || isInside && !wasRead || l.path != "" && !t.decodesField(b, l) {
		return
	}
	f := &Finding{Kind: Lenient, Causes: []Cause{d.cause}, Form: d.form, isInAddress: d.isInAddress, Field: l.path,
		Detail: "Its decoder takes the wire. Its body then " + t.errors.describeFailure(other.Outcome) +
			", as it does for the encoding."}
	encoding := b.run
	if other.OK {
		encoding = t.explainReading(f, b, l, d, other)
	}
	t.add(f, b.attempt, encoding, other)
}

// decodesField reports whether the call depends on a field's being an encoding. One that takes any bytes does not.
func (t *trial) decodesField(b *baseline, l layer) bool {
	return b.OK && !t.run(b.attempt, l.enclose(nil), workNear(b.Work)).OK
}

// explainReading looks for arguments whose encoding does what the wire does, and returns the run to show beside it.
func (t *trial) explainReading(f *Finding, b *baseline, l layer, d damaged, other run) run {
	var hasSameArguments bool
	for _, policy := range []model.Policy{model.SolcCalldataPolicy, model.SolcV1Policy,
		model.SolcorePolicy, model.Lenient} {
		v, _, err := l.decode(d.wire, policy)
		if err != nil {
			continue
		}
		hasSameArguments = hasSameArguments || l.value != nil && v.Equal(l.value)
		same, isValue := t.encodingOf(b, l, v)
		if isValue && t.errors.firstDifference(same.Outcome, other.Outcome) == nil {
			f.Read = l.format(v)
			f.Detail = "It does just what it does for the encoding of " + f.Read + "."
			return same
		}
	}
	f.Parting = t.errors.firstDifference(b.Outcome, other.Outcome)
	f.Detail = "The call succeeds, and its outcome matches none of the values that known decoders read from this wire."
	switch {
	case f.Parting == nil:
		f.Read = t.arguments().format(&b.value)
		f.Detail = "It does just what it does for the undamaged wire, the encoding of " + f.Read + "."
	case d.cause == DirtyValue && l.path == "" && onlyPassesDirtOn(f.Parting, b.run, other):
		t.passesDirtOn = true
		f.Detail = "It succeeds, and copies the dirty value as it is."
	case hasSameArguments && d.cause != CutWire:
		t.compare(b.attempt, b.run, other, d, l, l.value)
	}
	return b.run
}

package contracts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// A trial is all that is done with one function.
type trial struct {
	*deployment
	item     abijson.Item
	selector model.Selector
	node     *model.Node
	// obstacle says why the function is not run at all.
	obstacle              string
	isRunning, isFinished bool

	frontier
	// compared has the edges of the calls that succeeded and were damaged.
	compared map[evm.Edge]bool
	// damagedFully counts the samples that got every damaged wire at every place.
	damagedFully int
	findings     []*Finding
	// doubt says why some comparison could not be made.
	doubt string
	// refusesDirtyParameter is set if its decoder refused a dirty address that is a whole parameter.
	refusesDirtyParameter bool
	// passesDirtOn is set if a dirty value was copied to a log or an outgoing call.
	passesDirtOn bool
}

// An attempt is all that a call of the function depends on.
type attempt struct {
	value model.Value
	wire  []byte
	from  common.Address
	wei   model.Word
	scene evm.Scene
	// before is how the scene's state came about.
	before *history
}

// A history is calls that succeeded one after another, and the state that they left.
type history struct {
	state   *evm.State
	length  int
	last    evm.Message
	earlier *history
}

func (h *history) then(m evm.Message, outcome *evm.Outcome) *history {
	return &history{state: outcome.After(), length: h.length + 1, last: m, earlier: h}
}

// calls returns the last n, in order.
func (h *history) calls(n int) (calls []evm.Message) {
	for ; h.length > 0 && len(calls) < n; h = h.earlier {
		calls = append(calls, h.last)
	}
	slices.Reverse(calls)
	return calls
}

func (a attempt) after(h *history) attempt {
	a.before, a.scene.State = h, h.state
	return a
}

// impersonates reports whether the caller is one that no user could be.
func (a attempt) impersonates() bool {
	return a.from == common.Address{} || len(a.scene.State.Code(a.from)) > 0
}

func (a attempt) isMadeUp() bool {
	s := a.scene
	return len(s.Slots)+len(s.Answers)+len(s.Funded) > 0 || s.Signer != nil || a.impersonates()
}

func newTrial(d *deployment, item abijson.Item) *trial {
	return &trial{deployment: d, item: item, selector: item.Selector(), frontier: newFrontier(),
		compared: map[evm.Edge]bool{}}
}

func (t *trial) message(a attempt, wire []byte) evm.Message {
	return evm.Message{From: a.from, To: t.at, Value: a.wei, Data: slices.Concat(t.selector[:], wire)}
}

// withValue returns the attempt with other arguments, unless they are not of the function's types.
func (t *trial) withValue(a attempt, v model.Value) (attempt, bool) {
	wire, err := t.node.Encode(&v)
	a.value, a.wire = v, wire
	return a, err == nil
}

func (t *trial) inStyle(s style) attempt {
	v := s.makeUp(t.item.Args)
	fillFields(t.Fields, t.item.Args, &v, s)
	a, _ := t.withValue(attempt{from: deployer}, v) // a made-up value is of its type
	return a.after(&history{state: t.state})
}

// start reports whether the function can be run.
func (t *trial) start() bool {
	var err error
	t.node, err = compileArgs(t.item.Args)
	switch {
	case t.problem != "":
		t.obstacle = t.problem
	case err != nil:
		t.obstacle = err.Error()
	default:
		t.obstacle = t.checkDispatch()
	}
	if t.ctx.Err() != nil {
		t.obstacle, t.findings = context.Cause(t.ctx).Error(), nil
	}
	t.isRunning = t.obstacle == ""
	return t.isRunning
}

// seed gives the search its first samples.
func (t *trial) seed() {
	var seeds []attempt
	for _, s := range styles {
		a := t.inStyle(s)
		if !slices.ContainsFunc(seeds, func(b attempt) bool { return b.value.Equal(&a.value) }) {
			seeds = append(seeds, a)
		}
	}
	outsider, paying := seeds[0], seeds[0]
	outsider.from, outsider.scene.Codeless = stranger, []common.Address{stranger}
	seeds = append(seeds, outsider)
	if t.item.Mutability == "payable" {
		paying.wei.SetOne()
		seeds = append(seeds, paying)
	}
	for _, a := range seeds {
		if t.afterRealCalls != nil {
			t.consider(a.after(t.afterRealCalls), nil)
		}
		t.consider(a, nil)
		if t.isTooMuchWork {
			return
		}
	}
}

// advance runs a stage of the search, and damages what it found.
func (t *trial) advance(s stage) {
	t.search(s)
	for _, s := range t.samples {
		if s.succeeds && !s.isDamaged {
			t.damage(t.newBaseline(s.attempt), s, t.damagedFully < maxDamagedFully)
		}
	}
}

// finish makes the checks that need calls which fail, or only one that succeeds.
func (t *trial) finish() {
	t.checkValue()
	first := t.firstSample(func(s *sample) bool { return !s.succeeds })
	for _, s := range []*sample{first, t.furthestFailure} {
		if s != nil && !s.isDamaged && !t.isTooMuchWork {
			t.damage(t.newBaseline(s.attempt), s, s == first)
		}
	}
	t.swapTails()
	t.fillZeroSlots()
	t.isFinished = t.ctx.Err() == nil
}

func (t *trial) firstSample(is func(*sample) bool) *sample {
	if i := slices.IndexFunc(t.samples, is); i >= 0 {
		return t.samples[i]
	}
	return nil
}

func (t *trial) succeedsInFull(s *sample) bool {
	return s.succeeds && !hasEmptyPart(t.item.Args, &s.value)
}

// maxUntaken limits the branches that the report lists for one function.
const maxUntaken = 50

func (t *trial) result() Function {
	f := Function{Signature: t.item.String(), Status: NotReached, Reason: t.obstacle, Succeeds: Never}
	f.Dynamic = isDynamic(t.item.Args)
	if !t.isRunning {
		return f
	}
	switch {
	case t.firstSample(func(s *sample) bool { return s.succeeds && !s.isMadeUp() }) != nil:
		f.Succeeds = AsDeployed
	case t.firstSample(func(s *sample) bool { return s.succeeds }) != nil:
		f.Succeeds = WithMadeUpState
	}
	untaken := t.open(t.compared)
	for _, e := range untaken[:min(len(untaken), maxUntaken)] {
		f.Untaken = append(f.Untaken, t.describeWay(e))
	}
	f.Status, f.Reason = t.status(f.Succeeds != Never, untaken)
	return f
}

func (t *trial) describeWay(e evm.Edge) Untaken {
	way := Untaken{PC: int(e.PC), Jumps: e.Jumps}
	if !bytes.Equal(e.Program.Code, t.state.Code(t.at)) {
		way.In = e.Program.Account.Hex()
	}
	return way
}

func (t *trial) status(succeeds bool, untaken []evm.Edge) (Status, string) {
	switch {
	case !t.isFinished && len(t.samples) == 0:
		return NotReached, context.Cause(t.ctx).Error()
	case !t.isFinished:
		return PartlyChecked, context.Cause(t.ctx).Error()
	case !succeeds && t.missing != nil:
		return NotReached, missingCode(*t.missing)
	case !succeeds && t.readsArguments:
		return PartlyChecked, "no call succeeds: the one that gets furthest " + t.lastingFailure
	case !succeeds:
		return NotReached, "it reads no argument, and " + t.lastingFailure
	case t.doubt != "":
		return PartlyChecked, t.doubt
	case len(untaken) == 0:
		return Checked, ""
	}
	const maxPlaces = 4
	var places []string
	for _, e := range untaken {
		place := fmt.Sprintf("0x%x", e.PC)
		if in := t.describeWay(e).In; in != "" {
			place += " of " + in
		}
		if !slices.Contains(places, place) { // both ways out of one branch may be untaken
			places = append(places, place)
		}
	}
	if len(places) > maxPlaces {
		places = append(places[:maxPlaces], "...")
	}
	reason := fmt.Sprintf("no successful call took %s of a branch (pc %s)",
		markup.Count(len(untaken), "side"), strings.Join(places, ", "))
	if t.firstSample(t.succeedsInFull) == nil && t.furthestFailure != nil {
		reason += "; with no empty array or byte string it " + t.lastingFailure
	}
	return PartlyChecked, reason
}

func missingCode(at common.Address) string {
	return "it passes the call on to " + at.Hex() + ", whose code is missing; --state can give it"
}

// isCutOff reports whether a call was ended from outside, so that its outcome says nothing.
func (t *trial) isCutOff(o *evm.Outcome) bool {
	if errors.Is(o.Err, evm.ErrTooMuchWork) {
		t.doubt = cmp.Or(t.doubt, "a call does too much to be compared")
		return true
	}
	return t.ctx.Err() != nil
}

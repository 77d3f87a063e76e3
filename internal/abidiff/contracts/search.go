package contracts

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
)

// A stage says what the search may change, and how much it may spend on one function.
type stage struct {
	makesUp bool
	// calls is for a function with a dynamic argument. Any other has fewer wires, and gets a share of it.
	calls int
}

var (
	argumentsStage = stage{calls: 240}
	setupStage     = stage{calls: 60}
	madeUpStage    = stage{calls: 1200, makesUp: true}
)

const (
	staticShare = 4
	// workPerCall is the work that the budget allows an average call.
	workPerCall = 8000
	// lastBranches is how far back from a failure a branch is turned even though both its ways are known.
	lastBranches = 5
	// maxTries is how often a stage turns one branch, and maxFlips in how many ways each time.
	maxTries = 6
	maxFlips = 6
)

// A sample is an attempt, with where it got.
type sample struct {
	attempt
	succeeds bool
	// reach counts its turns, and edges has those of its own frames.
	reach, work     int
	edges           []evm.Edge
	loaded, written []evm.Slot
	// call is set once the sample is put before others.
	call evm.Message
	// turned counts the branches, from the last, that this stage has dealt with. isSpent is set when that is all.
	turned                            int
	isSpent, isDamaged, isUsedAsSetup bool
}

func (s *sample) isBeyond(other *sample) bool {
	return cmp.Or(s.reach-other.reach, s.work-other.work) > 0
}

// A frontier is what the search knows of one function.
type frontier struct {
	samples []*sample
	// met has the own edges that any call took, in the order of their first time.
	met []evm.Edge
	// taken has the same edges, and won those of the calls that succeeded.
	taken, won map[evm.Edge]bool
	turns      map[evm.Turn]bool
	paths      map[uint64]bool
	tries      map[evm.Turn]int

	// These are what the stage has left.
	callsLeft, workLeft int

	// furthestFailure is the call that failed after the most turns, and lastingFailure says how.
	furthestFailure *sample
	lastingFailure  string
	// missing is where the function passed its calldata to a stub.
	missing                       *common.Address
	readsArguments, isTooMuchWork bool
}

func newFrontier() frontier {
	return frontier{taken: map[evm.Edge]bool{}, won: map[evm.Edge]bool{}, turns: map[evm.Turn]bool{},
		paths: map[uint64]bool{}, tries: map[evm.Turn]int{}}
}

// open returns the ways out of the branches that were met, less those that are done or must end in a revert.
func (f *frontier) open(done map[evm.Edge]bool) (edges []evm.Edge) {
	for _, e := range f.met {
		if !done[e] && e.MaySucceed() {
			edges = append(edges, e)
		}
		if other := e.Other(); !f.taken[other] && other.MaySucceed() {
			edges = append(edges, other)
		}
	}
	return edges
}

func (t *trial) isComplete() bool {
	return t.firstSample(func(s *sample) bool { return s.succeeds }) != nil && len(t.open(t.won)) == 0
}

func (t *trial) hasBudget() bool { return t.callsLeft > 0 && t.workLeft > 0 && t.ctx.Err() == nil }

func (t *trial) spend(a attempt, watch evm.Watch, maxWork int) *evm.Outcome {
	m := t.message(a, a.wire)
	m.MaxWork = maxWork
	o := t.world.Call(a.scene, m, watch)
	t.callsLeft--
	t.workLeft -= o.Work
	return o
}

// workNear limits a call that differs a little from one that did so much work. A made-up length can loop for long.
func workNear(work int) int { return 100_000 + 4*work }

// consider runs an attempt, and keeps it if it gets somewhere new, or further than its parent did.
func (t *trial) consider(a attempt, parent *sample) (s *sample, isKept bool) {
	maxWork := 0
	if parent != nil {
		maxWork = workNear(parent.work)
	}
	o := t.spend(a, evm.Branches, maxWork)
	s = &sample{attempt: a, succeeds: o.OK && o.Missing == nil, reach: len(o.Branches), work: o.Work}
	isTooMuch := errors.Is(o.Err, evm.ErrTooMuchWork)
	if t.ctx.Err() != nil || isTooMuch && parent != nil {
		return s, false
	}
	t.isTooMuchWork = t.isTooMuchWork || t.isCutOff(o)
	t.missing = cmp.Or(t.missing, o.Missing)
	isPastSelector := func(r evm.Read) bool { return r.Start >= uint64(len(t.selector)) }
	t.readsArguments = t.readsArguments || slices.ContainsFunc(o.Reads, isPastSelector)
	isNew, isNewPath := t.note(s, o)
	if !o.OK && (t.furthestFailure == nil || s.isBeyond(t.furthestFailure)) {
		t.furthestFailure, t.lastingFailure = s, t.errors.describeFailure(o)
	}
	isFurther := isNewPath && parent != nil && !parent.succeeds && s.reach >= parent.reach
	if !isNew && (s.succeeds || !isFurther) {
		return s, false
	}
	s.isSpent = isTooMuch
	if !a.isMadeUp() {
		s.loaded = o.Loaded()
		for _, w := range o.Writes {
			s.written = append(s.written, w.Slot)
		}
	}
	t.samples = append(t.samples, s)
	return s, true
}

// note adds a call's way to what is known. A success is new for an own edge, and a failure for any turn.
func (t *trial) note(s *sample, o *evm.Outcome) (isNew, isNewPath bool) {
	const prime = 1099511628211
	path, isListed := o.Path, map[evm.Edge]bool{}
	for _, b := range o.Branches {
		path = (path ^ uint64(b.PC)<<1) * prime
		if b.Jumps {
			path++
		}
		if !t.turns[b.Turn] {
			t.turns[b.Turn], isNew = true, isNew || !s.succeeds
		}
		if b.IsOwn && !isListed[b.Edge] {
			isListed[b.Edge], s.edges = true, append(s.edges, b.Edge)
		}
	}
	for _, e := range s.edges {
		if !t.taken[e] {
			t.taken[e], t.met = true, append(t.met, e)
		}
		if s.succeeds && !t.won[e] {
			t.won[e], isNew = true, true
		}
	}
	isNewPath, t.paths[path] = !t.paths[path], true
	// The first few successes are kept for their values, in which a comparison may show more.
	alike := 0
	for _, other := range t.samples {
		if other.succeeds == s.succeeds {
			alike++
		}
	}
	return isNew || alike == 0 || s.succeeds && alike < maxDamagedFully && t.isFresh(s), isNewPath
}

func (t *trial) isFresh(s *sample) bool {
	return t.firstSample(func(other *sample) bool { return other.succeeds && other.value.Equal(&s.value) }) == nil
}

func (t *trial) search(st stage) {
	t.callsLeft = st.calls
	if !t.node.Frame().Dynamic {
		t.callsLeft /= staticShare
	}
	t.workLeft = t.callsLeft * workPerCall
	clear(t.tries)
	for _, s := range t.samples {
		if st.makesUp && s.work < t.workLeft {
			s.turned, s.isSpent = 0, false
		}
	}
	for t.hasBudget() && !t.isComplete() {
		s := t.mostPromising()
		if s == nil {
			return
		}
		t.expand(s, st)
	}
}

// mostPromising prefers a success, and then the failure that got furthest on a way that no success has taken.
func (t *trial) mostPromising() (best *sample) {
	isWanted := func(e evm.Edge) bool { return !t.won[e] && e.MaySucceed() }
	for _, s := range t.samples {
		switch {
		case s.isSpent:
		case s.succeeds:
			return s
		case best != nil && s.reach <= best.reach:
		case len(t.won) == 0 || slices.ContainsFunc(s.edges, isWanted):
			best = s
		}
	}
	return best
}

// expand turns a sample's branches from the last. After a failure it stops at the first that leads somewhere.
func (t *trial) expand(s *sample, st stage) {
	o := t.spend(s.attempt, evm.Causes, 0)
	if !s.succeeds && s.turned == 0 && st.makesUp {
		for _, scene := range otherAnswers(s.scene, o.Asked) {
			a := s.attempt
			a.scene = scene
			t.consider(a, s)
		}
	}
	nearEnd := 0
	for i, b := range slices.Backward(o.Branches) {
		other := b.Other()
		if !b.CanFlip() || !other.MaySucceed() {
			continue
		}
		nearEnd++
		isOpen := b.IsOwn && !t.won[other]
		if !s.succeeds {
			isOpen = nearEnd <= lastBranches || !t.turns[evm.Turn{Edge: other, Height: b.Height}]
		}
		if len(o.Branches)-i <= s.turned || !isOpen || t.tries[b.Turn] == maxTries {
			continue
		}
		if !t.hasBudget() {
			return
		}
		s.turned = len(o.Branches) - i
		attempts := t.applyAll(s.attempt, o.Flips(b), st)
		if len(attempts) > 0 {
			t.tries[b.Turn]++
		}
		if t.tryAll(s, attempts) && !s.succeeds {
			return
		}
	}
	s.isSpent = true
}

func (t *trial) tryAll(parent *sample, attempts []attempt) (isAnyKept bool) {
	for _, a := range attempts {
		_, isKept := t.consider(a, parent)
		isAnyKept = isAnyKept || isKept
	}
	return isAnyKept
}

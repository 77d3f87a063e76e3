package contracts

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"golang.org/x/sync/errgroup"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
)

// Options are what a user may supply.
type Options struct {
	// State, if set, is where the contracts are looked for. Address, if set, is where the one contract is in it.
	State   *State
	Address *common.Address
	// ChainID, if set, replaces that of the state.
	ChainID uint64
	// Calls are real calls, which are tried in order before any that is made up.
	Calls  []RealCall
	Fields []*Field
	Known  Known
	// NoMadeUpState leaves out the search's last stage.
	NoMadeUpState bool
	// Limit is how long one contract may take.
	Limit    time.Duration
	Progress func(done int)
}

var errTime = errors.New("the contract's time ran out")

// A project is what all the contracts of a run share. It does not change.
type project struct {
	Options
	all    []*abijson.Contract
	errors errorTable
	block  evm.Block
}

// Audit runs every contract that has code. If ctx ends, what is left is reported as not reached.
func Audit(ctx context.Context, all []*abijson.Contract, o Options) (*Report, error) {
	if err := checkFields(o.Fields, all); err != nil {
		return nil, err
	}
	p := &project{Options: o, all: all, errors: newErrorTable(all), block: evm.UsualBlock}
	if o.State != nil {
		p.block = o.State.block
	}
	if o.ChainID != 0 {
		p.block.ChainID = o.ChainID
	}
	report := &Report{Schema: 1, Findings: []*Finding{}, Contracts: []*Contract{}}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range all {
		if !source.HasCode() && o.Address == nil {
			report.WithoutCode++
			continue
		}
		c := &Contract{Name: source.Name, File: source.File, Source: source.Source, Functions: []Function{}}
		report.Contracts = append(report.Contracts, c)
		group.Go(func() error { return c.audit(ctx, source, p) })
		if o.Progress != nil {
			o.Progress(i)
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	report.finish(o)
	return report, nil
}

func (c *Contract) audit(ctx context.Context, source *abijson.Contract, p *project) error {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Limit, errTime)
	defer cancel()
	d, err := deploy(ctx, source, p)
	if err != nil {
		return err
	}
	c.Deployed, c.NotInState = d.how, p.State != nil && !d.isFromState
	var trials []*trial
	for _, item := range source.Items {
		// Old Vyper lists its fallback as a function.
		if item.Kind == "function" && item.Name != "__default__" {
			trials = append(trials, newTrial(d, item))
		}
	}
	running := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !t.start() })
	c.usedCalls = d.runRealCalls(trials)
	d.runStages(running)
	c.cutShort = ctx.Err() != nil
	for _, t := range trials {
		c.Functions = append(c.Functions, t.result())
	}
	c.findings = foldContract(trials)
	return nil
}

// setupRounds is how many times calls are put before others.
const setupRounds = 2

func (d *deployment) runStages(trials []*trial) {
	for _, t := range trials {
		t.seed()
		t.advance(argumentsStage)
	}
	for range setupRounds {
		var writers []*sample
		for _, t := range trials {
			writers = append(writers, t.newWriters()...)
		}
		for _, t := range trials {
			if t.followWriters(writers) {
				t.advance(setupStage)
			}
		}
	}
	for _, t := range trials {
		if !d.NoMadeUpState {
			t.advance(madeUpStage)
		}
		t.finish()
	}
}

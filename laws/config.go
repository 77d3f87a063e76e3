package laws

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A Config says what to check, and how. Start from [Default].
type Config struct {
	Rules    model.Rules
	Bounds   enum.Bounds
	WordBits int
	// Fault names the planted fault in Rules, if that is where their changes come from.
	Fault string
	// RulesFile names the file that changed Rules, for replay commands, and RulesSource is its text.
	RulesFile, RulesSource string
	// RuleLines has the file and line of changed functions, by the names of [model.Rules.Changes], for reports.
	RuleLines map[string]string
	// Laws names the laws to check. None means all.
	Laws []string
	// Drop checks T1 without one side condition, in a scope where it matters.
	// Rules.Waived does the same for a condition of the rules' own.
	Drop   model.Conditions
	Method Method
	// EveryPlacement runs each step at every placement that occurs, even where three would stand for all.
	EveryPlacement bool
	// RulesShift says whether the rules do the same wherever they are placed, so that three placements can
	// stand for all. If it is nil, that is assumed only of a dialect's own rules.
	//
	// Deprecated: Only abicheck itself needs this.
	RulesShift func() bool
	// Workers defaults to the number of cores. It does not affect the result.
	Workers int
	// Seed drives the cross-check's random cases.
	Seed  uint64
	Shard Shard
	// Checkpoint names a file to save progress in, and to resume from if it exists.
	Checkpoint string
	// Progress, if set, is called from one goroutine as work is done. total may grow.
	Progress func(phase string, done, total uint64)
	// Notice, if set, is told of a run that will be long, and of a checkpoint that cannot be resumed.
	Notice func(message string)
}

// Default returns the configuration of `abicheck --dialect d`.
func Default(d model.Dialect) Config {
	return Config{Rules: d.Rules(), Bounds: enum.DefaultBounds(), WordBits: 256, Method: Auto, Seed: 1}
}

// A Method is a way to cover the scope.
type Method string

// The methods.
const (
	// Auto is the induction, with a direct run as deep as is cheap.
	Auto Method = "auto"
	// Direct runs the codec on every case.
	Direct Method = "direct"
	// Induction checks every step over layouts, and cross-checks what that assumes.
	Induction Method = "induction"
)

// A Shard is one of Count shares of a run, counted from 0. The zero Shard is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

const (
	maxShards  = 1_000_000
	maxWorkers = 1024
)

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(i))
	count, errCount := strconv.Atoi(strings.TrimSpace(n))
	if errIndex != nil || errCount != nil {
		return Shard{}, fmt.Errorf("a shard is I/N, such as 0/4, not %q", text)
	}
	s := Shard{index, count}
	return s, s.check()
}

func (s Shard) check() error {
	if s.Index < 0 || s.Index >= s.Count || s.Count > maxShards {
		return fmt.Errorf("there is no shard %s: I counts from 0 to N-1, and N is at most %d", s, maxShards)
	}
	return nil
}

// share returns how many of n units are the shard's. Its unit k is number Index + k*Count.
func (s Shard) share(n int) int { return (n - s.Index + s.Count - 1) / s.Count }

func (c *Config) normalize() error {
	if c.Shard == (Shard{}) {
		c.Shard.Count = 1
	}
	if c.Workers == 0 {
		c.Workers = runtime.GOMAXPROCS(0)
	}
	switch {
	case c.Rules.Unit.Layout == nil:
		return errors.New("the configuration has no rules: start from laws.Default")
	case c.Workers < 0 || c.Workers > maxWorkers:
		return fmt.Errorf("workers must be from 1 to %d, not %d", maxWorkers, c.Workers)
	case !slices.Contains([]Method{Auto, Direct, Induction}, c.Method):
		return fmt.Errorf("unknown method %q: use auto, direct or induction", c.Method)
	case c.Method == Direct && c.Bounds.Depth == enum.AnyDepth && c.Drop == 0:
		return errors.New("a direct run needs a depth: there are infinitely many types at any depth")
	}
	return c.Shard.check()
}

func (c *Config) notify(message string) {
	if c.Notice != nil {
		c.Notice(message)
	}
}

package compilers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// A toolchain turns jobs into a contract's source, and that into code.
type toolchain interface {
	Info() diff.Info
	Supports(t *model.Type) bool
	render(jobs []diff.Job) contract
	// compile works in dir, which it may fill. A failure of the source is a *compileError.
	compile(ctx context.Context, dir, source string, log *child.Tail) ([]build, error)
	// revertData is what the compiler's code reverts with on a leniency, if that is known.
	revertData(l model.Leniency) (data []byte, known bool)
	// identity changes with anything that could change the code. It is empty where that cannot be told.
	identity() string
	// unchecked names the ways in which the language uses the ABI that no contract here does.
	unchecked() []string
}

// A build is a contract's creation code under one setting of the compiler.
type build struct {
	Variant  string
	Creation []byte
}

type compileError struct{ message string }

func (e *compileError) Error() string { return e.message }

// A timeout is a failure that counts only if it repeats, since the machine may have stalled.
type timeout struct{ *compileError }

func (t timeout) Unwrap() error { return t.compileError }

// Options are what every compiler target takes.
type Options struct {
	Tools
	// Batch is the number of cases in a contract, or 0 for the target's default.
	Batch   int
	NoCache bool
	// Save keeps a batch's source or log.
	Save func(name string, data []byte) error
}

// A Compiler is a target that packs jobs into contracts, and runs them on the EVM.
type Compiler struct {
	toolchain
	options Options
	batches atomic.Int64
	// works says whether the toolchain compiles a contract with no case in it.
	works func() error
	cache cache
}

func newCompiler(ctx context.Context, t toolchain, options Options, defaultBatch int) *Compiler {
	if options.Batch == 0 {
		options.Batch = defaultBatch
	}
	c := &Compiler{toolchain: t, options: options}
	if !options.NoCache {
		c.cache = newCache(t.identity())
	}
	c.works = sync.OnceValue(func() error {
		if _, err := c.build(ctx, t.render(nil)); err != nil {
			return fmt.Errorf("%s does not compile a contract with no case in it, "+
				"so it is another revision or is not set up: %s", t.Info().Name, err.Error())
		}
		return nil
	})
	return c
}

// Run implements [diff.Target]. On an interrupt it returns the answers before the first that is missing.
func (c *Compiler) Run(ctx context.Context, jobs []diff.Job) ([]diff.Answer, error) {
	answers := make([]diff.Answer, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// The batches do not depend on the machine, so neither do their cost and what the compiler makes of them.
	batches := (len(jobs) + c.options.Batch - 1) / c.options.Batch
	for i := range batches {
		from, to := i*len(jobs)/batches, (i+1)*len(jobs)/batches
		group.Go(func() error { return c.runBatch(ctx, jobs[from:to], answers[from:to]) })
	}
	err := group.Wait()
	if i := slices.IndexFunc(answers, func(a diff.Answer) bool { return a == nil }); i >= 0 {
		answers = answers[:i]
	}
	return answers, err
}

// runBatch bisects a batch that does not compile, to find the cases at fault.
func (c *Compiler) runBatch(ctx context.Context, jobs []diff.Job, answers []diff.Answer) (err error) {
	defer func() { // this is not the goroutine on which the program looks for a failure of changed rules
		switch failure := recover().(type) {
		case nil:
		case interp.Panic:
			err = fmt.Errorf("a rule panicked: %w", failure)
		default:
			panic(failure)
		}
	}()
	k := c.render(jobs)
	builds, err := c.build(ctx, k)
	if _, rejected := errors.AsType[*compileError](err); !rejected {
		for i := 0; err == nil && i < len(builds); i++ {
			err = k.run(builds[i], jobs, answers)
		}
		return err
	}
	if err := c.works(); err != nil {
		return err
	}
	if len(jobs) == 1 {
		message := markup.Clip(err.Error(), 1000)
		answers[0] = diff.Answer{{Check: diff.CheckCompile, Status: diff.NotCompiled, Message: message}}
		return nil
	}
	half := len(jobs) / 2
	if err := c.runBatch(ctx, jobs[:half], answers[:half]); err != nil {
		return err
	}
	return c.runBatch(ctx, jobs[half:], answers[half:])
}

func (c *Compiler) build(ctx context.Context, k contract) ([]build, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	dir, err := os.MkdirTemp("", "abidiff")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var log child.Tail
	name := fmt.Sprintf("batches/%04d", c.batches.Add(1))
	builds := c.cache.load(k.source)
	if builds == nil {
		builds, err = c.compile(ctx, dir, k.source, &log)
	} else {
		_, _ = fmt.Fprintln(&log, "from the cache") // a tail takes every write
	}
	if _, timedOut := errors.AsType[timeout](err); timedOut && ctx.Err() == nil {
		builds, err = c.compile(ctx, dir, k.source, &log)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err == nil {
		c.cache.store(k.source, builds)
	}
	if rejection, ok := errors.AsType[*compileError](err); ok { // the folder has another name in each run
		rejection.message = strings.ReplaceAll(rejection.message, dir+string(os.PathSeparator), "")
	}
	errSource := c.options.Save(name+k.extension, []byte(k.source))
	return builds, cmp.Or(errSource, c.options.Save(name+".log", []byte(log.String()+"\n")), err)
}

// Policies implements [diff.Lax].
func (c *Compiler) Policies() map[string]model.Policy {
	if lax, isLax := c.toolchain.(diff.Lax); isLax {
		return lax.Policies()
	}
	return nil
}

// Unchecked implements [diff.Partial].
func (c *Compiler) Unchecked() []string { return c.unchecked() }

// All returns the function that starts each compiler, by the name of its target.
func All() map[string]func(context.Context, Options) (*Compiler, error) {
	return map[string]func(context.Context, Options) (*Compiler, error){
		"solcore": Solcore, "solcore-rs": SolcoreRS, "solc": Solc, "vyper": Vyper,
	}
}

package targets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/process"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// startLimit is how long an adapter may take to say hello. `go run` may have to compile it.
const startLimit = 2 * time.Minute

// A launch says how to start an adapter, and how to show its findings.
type launch struct {
	argv []string
	// dir and env are added to abidiff's own.
	dir string
	env []string
	// version replaces the greeting's, if it is set.
	version string
	snippet func(c call) diff.Reproduction
}

// An Adapter is a target behind the protocol. One that dies is started again.
type Adapter struct {
	launch
	options LibraryOptions
	hello   protocol.Hello
	session *session
}

// Exec starts a user's adapter.
func Exec(ctx context.Context, commandLine string, o LibraryOptions) (*Adapter, error) {
	argv, err := process.Split(commandLine)
	if err != nil {
		return nil, err
	}
	return startAdapter(ctx, launch{argv: argv, snippet: func(c call) diff.Reproduction {
		return shellSnippet(argv, c)
	}}, o)
}

func startAdapter(ctx context.Context, l launch, o LibraryOptions) (*Adapter, error) {
	a := &Adapter{launch: l, options: o}
	if err := a.start(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Adapter) start(ctx context.Context) (err error) {
	if a.session, err = startSession(ctx, a.launch, a.options.MemoryMiB); err != nil {
		return err
	}
	greeting := protocol.Request{Op: protocol.OpHello, Protocol: protocol.Version}
	response, err := a.session.ask(greeting, startLimit, byTheClock)
	if err != nil {
		a.session = nil
		return fmt.Errorf("the adapter did not say hello: %w", err)
	}
	hello := response.Hello
	hello.Dialect = cmp.Or(hello.Dialect, new(model.Solidity))
	if err = hello.Check(); err != nil {
		err = fmt.Errorf("in the adapter's greeting, %w", err)
	} else if response.Error != nil {
		err = errors.New(*response.Error)
	}
	if err != nil {
		a.Close()
		return err
	}
	a.hello = hello.Canonical()
	return nil
}

// Close ends the process.
func (a *Adapter) Close() {
	if a.session != nil {
		a.session.close()
		a.session = nil
	}
}

// Info implements [diff.Target].
func (a *Adapter) Info() diff.Info {
	fragment := "every type"
	if a.hello.Only != nil {
		fragment = "types made of " + strings.Join(a.hello.Only, ", ")
	}
	if len(a.hello.Unsupported) > 0 {
		fragment += ", without " + strings.Join(a.hello.Unsupported, ", ")
	}
	info := diff.Info{Name: cmp.Or(a.hello.Name, "adapter"), Version: cmp.Or(a.version, a.hello.Version),
		Dialect: *a.hello.Dialect, Fragment: fragment + ".", Ops: a.hello.Ops}
	for _, word := range a.hello.Unsupported {
		if slices.Contains(protocol.Features(), word) {
			info.Lacks = append(info.Lacks, word)
		}
	}
	if process.LimitsMemory {
		info.MemoryMiB = a.options.MemoryMiB
	}
	return info
}

// Supports implements [diff.Target].
func (a *Adapter) Supports(t *model.Type) bool {
	if slices.Contains(a.hello.Only, a.hello.Dialect.Format(t)) && !t.Kind.IsAtom() {
		return true
	}
	if slices.Contains(a.hello.Unsupported, protocol.ZeroSize) && suite.ZeroSize(t) {
		return false
	}
	return !suite.Has(t, func(t *model.Type) bool {
		listed := func(name string) bool {
			return name == t.Kind.String() || t.Kind.IsAtom() && name == a.hello.Dialect.Format(t)
		}
		outsideOnly := a.hello.Only != nil && !slices.ContainsFunc(a.hello.Only, listed)
		return outsideOnly || slices.ContainsFunc(a.hello.Unsupported, listed)
	})
}

// Run implements [diff.Target]. It stops after a job that crashes the adapter.
func (a *Adapter) Run(ctx context.Context, jobs []diff.Job) (answers []diff.Answer, err error) {
	for _, job := range jobs {
		var (
			answer  diff.Answer
			crashed []suite.Damage // those of damaged wires, and "" for the case itself
		)
		for _, q := range job.Questions() {
			if slices.Contains(crashed, q.Damage) || slices.Contains(crashed, "") {
				continue
			}
			seen, err := a.observe(ctx, job, q)
			if err != nil && crashed != nil { // the crash must be reported
				return append(answers, answer), err
			}
			if err != nil {
				return answers, err
			}
			answer = append(answer, seen...)
			if seen[0].Status == diff.Crashed {
				crashed = append(crashed, q.Damage)
			}
		}
		answers = append(answers, answer)
		if crashed != nil {
			break
		}
	}
	return answers, nil
}

// observe asks a question. A time-out counts only if it repeats in a new process, and then by CPU time.
func (a *Adapter) observe(ctx context.Context, job diff.Job, q diff.Question) (diff.Answer, error) {
	for isRepeat := false; ; isRepeat = true {
		if a.session == nil {
			if err := a.start(ctx); err != nil {
				return nil, fmt.Errorf("%w: %w", diff.ErrNoRestart, err)
			}
		}
		by := byTheClock
		if isRepeat {
			by = a.session.byCPUTime
		}
		response, err := a.session.ask(q.Request, a.options.Limit, by)
		if err == nil {
			return job.ObserveAll(q, response), nil
		}
		a.session = nil
		if isRepeat || !errors.Is(err, errTimeout) {
			// An interrupt kills the adapter, which is no finding.
			return diff.Answer{q.Crashed(err)}, context.Cause(ctx)
		}
	}
}

// Reproduce implements [diff.Target].
func (a *Adapter) Reproduce(_ context.Context, d *diff.Divergence) diff.Reproduction {
	return a.snippet(callOf(d))
}

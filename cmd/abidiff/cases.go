package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

func (o *options) suiteOf(d model.Dialect) (*suite.Suite, error) {
	if !o.rules.IsSet() {
		return suite.New(d), nil
	}
	codec, err := o.rules.Codec(d)
	if err != nil {
		return nil, err
	}
	return suite.Of(codec), nil
}

// tasks also says which they are, in flags where there are any.
func (o *options) tasks(ctx context.Context, s *suite.Suite, target diff.Target) ([]suite.Task, string, error) {
	selection, info := o.Selection, target.Info()
	selection.Dear = info.Compiler
	var err error
	if selection.Own, err = o.ownTypes(s.Codec); err != nil {
		return nil, "", err
	}
	name := "the standard ones"
	switch {
	case !selection.Own.IsEmpty():
		name = fmt.Sprintf("%s and %s of your own, --seed %d --n %d", markup.Count(len(selection.Own.Types), "type"),
			markup.Count(len(selection.Own.Entries), "ABI item"), o.Seed, o.N)
	case o.Cover && o.has("n"):
		name = fmt.Sprintf("--cover --depth %d --n %d", o.Depth, o.N)
	case o.Cover:
		name = fmt.Sprintf("--cover --depth %d", o.Depth)
	case o.Random:
		name = fmt.Sprintf("--random --seed %d --n %d --depth %d", o.Seed, o.N, o.Depth)
	case info.Compiler:
		name = "the fixed ones"
	}
	if o.SkipZeroSize {
		name += ", with --skip zero-size"
	}
	takes := func(t suite.Task) bool { return diff.Takes(target, info, t) }
	tasks, err := s.Tasks(ctx, selection, takes)
	if err != nil || !o.widens(info) {
		return tasks, name, err
	}
	if o.Random {
		standard, err := s.Tasks(ctx, suite.Selection{SkipZeroSize: o.SkipZeroSize}, nil)
		if err != nil {
			return nil, "", err
		}
		tasks, name = append(standard, tasks...), name+", the standard ones"
	}
	deeper, err := s.Tasks(ctx, suite.Selection{Random: true, Depth: 4, N: widerCases, SkipZeroSize: o.SkipZeroSize},
		takes)
	return append(tasks, deeper...), name + ", and more for the known list", err
}

// A list covers only what it was written from, so one that is to hold on other seeds is written from more.
const (
	widerCases = 5000
	widerWires = 20
)

func (o *options) widens(target diff.Info) bool {
	isNarrowed := o.has("abi") || o.has("type") || o.Cover && o.has("n")
	return o.has("write-known") && !target.Compiler && !isNarrowed
}

// damagesMore reports whether each sort of damage goes to more cases. Each of a compiler's few cases is there for a
// reason, and a damaged wire costs it only a call.
func (o *options) damagesMore(target diff.Info) bool {
	if !target.Compiler {
		return o.widens(target)
	}
	isFew := !o.Random && !o.Cover
	return isFew || o.has("write-known")
}

func (o *options) ownTypes(codec *model.Codec) (own suite.Own, err error) {
	for _, text := range o.types {
		t, err := codec.Dialect().ParseType(text)
		if err == nil {
			_, err = codec.Compile(t)
		}
		if err != nil {
			return own, fmt.Errorf("bad type %.80q: %w", text, err)
		}
		own.Types = append(own.Types, t)
	}
	if len(o.abi) == 0 {
		return own, nil
	}
	if !codec.Dialect().IsSolidity() {
		return own, fmt.Errorf("an ABI has Solidity's types, and the target's dialect is %s: use --type",
			codec.Dialect())
	}
	set, err := abijson.Read(o.abi...)
	if err != nil {
		return own, err
	}
	for _, problem := range set.Unread() {
		cli.Say("abidiff", "left out "+problem)
	}
	if own.Entries = set.Declarations(); own.Entries == nil {
		return own, errors.New("--abi names no function, error, event or constructor")
	}
	return own, nil
}

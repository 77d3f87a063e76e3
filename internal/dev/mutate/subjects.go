package main

import (
	"path"
	"strings"
)

// A part is some files, with the commands that should notice a change in them, the quickest first.
type part struct {
	files []string
	// dropsChecks adds the mutants that matter in a checker: an if that is never taken.
	dropsChecks bool
	killers     []killer
}

// A killer is a program, or a package's tests, that must pass without a mutant.
type killer struct {
	name, pkg string
	seconds   int
	args      []string
}

func (k killer) isTest() bool { return !strings.HasPrefix(k.pkg, "cmd/") }

func (k killer) binary() string {
	if k.isTest() {
		return path.Base(k.pkg) + ".test"
	}
	return path.Base(k.pkg)
}

func tests(name, pkg string, seconds int, pattern string) killer {
	return killer{name, pkg, seconds, []string{"-test.failfast", "-test.run", pattern}}
}

func in(folder string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, folder+"/"+name+".go")
	}
	return paths
}

func depth4(dialect string) killer {
	// The default run does all that this does, and a direct run besides.
	return killer{"abicheck --depth 4", "cmd/abicheck", 60, []string{"--method", "induction", "--dialect", dialect}}
}

var subjects = map[string][]part{
	"model": {{
		files: in("model", "rules_atom", "rules_product", "rules_choice", "rules_array",
			"encoder", "writer", "decoder", "reader", "reader_words"),
		killers: []killer{
			tests("the vectors", "model", 30,
				"TestLean|TestSol|TestWhereTheDialects|TestARefusal|TestLenient|TestPositions"),
			{"the model's other tests", "model", 60, []string{"-test.failfast"}},
			depth4("solcore"), depth4("solidity"),
		},
	}},
	"checker": {
		{in("laws/internal/induction", "conditions", "step", "encoding", "decoding", "walk", "placements"), true,
			[]killer{tests("the tests of the step and the walk", "laws/internal/induction", 20, ".")}},
		{in("enum", "level", "layouts"), true,
			[]killer{tests("the tests of the levels", "enum", 20, "Layout|Steps|Reduction|Level|Exact|Limits")}},
		{in("laws/internal/bounded", "checker", "lookalikes"), true, []killer{
			tests("the tests of whole cases", "laws/internal/bounded", 10, "."),
			tests("the tests of whole cases", "laws", 30, "Lookalikes|CountedOnly|ConditionLeavesOut|Dropping")}},
		{append(in("laws", "verdict", "merge"), "laws/internal/work/ledger.go"), true,
			[]killer{tests("the tests of verdicts and merges", "laws", 20,
				"FollowsFromTheCounts|MergeOfMadeUp|Ledger")}},
	},
}

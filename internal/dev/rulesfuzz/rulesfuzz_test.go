package rulesfuzz

import (
	"flag"
	"os"
	"slices"
	"testing"

	"example.com/abicheck/internal/dev/rulesfuzz/trial"
	"example.com/abicheck/internal/dev/testenv"
)

var (
	count = flag.Int("files", 0, "number of rules files to generate (default 20, or 100 with ABICHECK_SLOW)")
	first = flag.Int("first", 0, "number of the first file")
	show  = flag.Bool("show", false, "print each file with its result")
)

func TestGeneratedFilesRunAsCompiledAndNoProofIsFalse(t *testing.T) {
	testenv.Tool(t, "z3")
	total := *count
	if total == 0 {
		total = 20
		if os.Getenv("ABICHECK_SLOW") != "" {
			total = 100
		}
	}
	const batchSize = 250
	generator, tally := New(), map[trial.Outcome]int{}
	var work trial.Work
	for start := *first; start < *first+total; start += batchSize {
		var files []trial.File
		for number := start; number < min(start+batchSize, *first+total); number++ {
			files = append(files, testenv.Must(generator.File(number)))
		}
		results, err := Try(t.Context(), t.TempDir(), files)
		if err != nil {
			t.Error(err)
		}
		for i, result := range results {
			tally[result.Outcome]++
			work.Add(result.Work)
			if result.Problems != nil {
				t.Errorf("file %d, in %s: %+v\n%s", start+i, files[i].Dialect, result, files[i].Text)
			} else if *show {
				t.Logf("file %d, in %s: %+v\n%s", start+i, files[i].Dialect, result, files[i].Text)
			}
		}
		t.Logf("%d files: %v, %+v", start+len(files)-*first, tally, work)
	}
	isVacuous := slices.Contains([]int{tally[trial.Proved], tally[trial.Refuted], work.OnSymbols, work.OfProved}, 0)
	if isVacuous && *count == 0 {
		t.Error("some kind of check met no file")
	}
}

func TestEverySeedIsGoAndAFileDependsOnlyOnItsNumber(t *testing.T) {
	generator := New()
	for _, right := range slices.Concat(generator.stock, generator.examples) {
		if _, err := generator.check(right.text); err != nil {
			t.Errorf("%v\n%s", err, right.text)
		}
	}
	for number := range 10 {
		if a, b := testenv.Must(generator.File(number)), testenv.Must(generator.File(number)); a != b {
			t.Errorf("%s\n%s", a.Text, b.Text)
		}
	}
}

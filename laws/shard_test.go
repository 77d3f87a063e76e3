package laws_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// shards runs every shard, and takes each through its JSON report.
func shards(t *testing.T, cfg laws.Config, n int) (results []*laws.Result) {
	for i := range n {
		cfg.Shard = laws.Shard{Index: i, Count: n}
		results = append(results, testenv.Must(laws.ParseResult([]byte(stable(check(t, cfg))))))
	}
	return results
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	all := []string{"", "pair-one-word", "tuple-offset", "shared-length", "reader-page", "unwritten-padding"}
	for _, fault := range testenv.Sized(all[:2], all) {
		for _, method := range []laws.Method{laws.Auto, laws.Direct} {
			cfg := quick(fault)
			cfg.Method, cfg.Laws = method, append(cfg.Laws, "atom_boundaries", "packed_collision")
			cfg.Bounds.Depth = testenv.Sized(2, 3)
			if method == laws.Direct {
				cfg.Bounds.Depth, cfg.Bounds.MaxLen = testenv.Sized(1, 2), 3
				cfg.Bounds.Words = []model.Word{{0}, {1}}
			}
			whole, parts := check(t, cfg), shards(t, cfg, 3)
			merged := testenv.Must(laws.Merge(parts[2], parts[0], parts[1], parts[0]))
			if merged.Verdict != whole.Verdict || *merged.Methods.Direct != *whole.Methods.Direct {
				t.Errorf("%q %s: merged %s %+v, whole %s %+v", fault, method, merged.Verdict, merged.Methods.Direct,
					whole.Verdict, whole.Methods.Direct)
			}
			if !reflect.DeepEqual(merged.Causes, whole.Causes) || !slices.Equal(merged.Ran, whole.Ran) {
				t.Errorf("%q %s: merged %v %v, whole %v %v", fault, method, merged.Causes, merged.Ran,
					whole.Causes, whole.Ran)
			}
			for i, want := range whole.Laws {
				if got := merged.Laws[i]; got.Verdict != want.Verdict || got.Direct != want.Direct ||
					got.Sampled != want.Sampled ||
					got.Steps < want.Steps || !reflect.DeepEqual(got.Counterexample, want.Counterexample) {
					t.Errorf("%q %s: merged %+v\nwhole %+v", fault, method, got, want)
				}
			}
		}
	}
}

func TestShardsOfTheFixpointFindADeepFault(t *testing.T) {
	cfg := quick("tuple-offset")
	cfg.Bounds.Depth, cfg.Bounds.MaxWords, cfg.Laws = enum.AnyDepth, 8, []string{t1}
	whole, merged := check(t, cfg), testenv.Must(laws.Merge(shards(t, cfg, 4)...))
	if merged.Verdict != laws.Violated ||
		!reflect.DeepEqual(merged.Laws[0].Counterexample, whole.Laws[0].Counterexample) {
		t.Errorf("%+v", merged.Laws[0])
	}
}

func TestMergeSaysHoldsOnlyForTheWholeScope(t *testing.T) {
	cfg := quick("")
	parts := shards(t, cfg, 3)
	if parts[0].Verdict != laws.Partial || parts[0].Law(t1).Verdict != laws.Partial {
		t.Errorf("a shard is %s", parts[0].Verdict)
	}
	missing := testenv.Must(laws.Merge(parts[0], parts[2], parts[2]))
	if missing.Verdict != laws.Incomplete || !strings.Contains(missing.Law(t1).Reason, "missing: 1") {
		t.Errorf("with a shard missing: %v", missing.Err())
	}
	if again := testenv.Must(laws.Merge(missing)); again.Verdict != laws.Incomplete {
		t.Errorf("merged again it is %s", again.Verdict)
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	cfg.Shard = laws.Shard{Index: 1, Count: 3}
	stopped := testenv.Must(laws.Check(ctx, cfg))
	if r := testenv.Must(laws.Merge(stopped, parts[0], parts[2])); r.Verdict != laws.Incomplete {
		t.Errorf("with a shard stopped: %s", r.Verdict)
	}
	if r := testenv.Must(laws.Merge(stopped, parts[0], parts[1], parts[2])); r.Verdict != laws.Holds {
		t.Errorf("with that shard run again: %v", r.Err())
	}
}

func TestMergeRefusesAnotherRun(t *testing.T) {
	first := shards(t, quick(""), 2)[0]
	for want, change := range map[string]func(*laws.Config){
		"depth":       func(c *laws.Config) { c.Bounds.Depth = 2 },
		"atoms":       func(c *laws.Config) { c.Bounds.Words = []model.Word{{0}, {2}, {3}} },
		"fault":       func(c *laws.Config) { *c = quick("tuple-offset") },
		"changed":     func(c *laws.Config) { c.Rules.Enum.Layout = model.SolcoreRS.Rules().Enum.Layout },
		"seed":        func(c *laws.Config) { c.Seed = 2 },
		"other code":  func(c *laws.Config) { c.RulesSource = "package main" },
		"other laws":  func(c *laws.Config) { c.Laws = c.Laws[1:] },
		"of 3 shards": func(c *laws.Config) { c.Shard.Count = 1 },
	} {
		cfg := quick("")
		change(&cfg)
		cfg.Shard = laws.Shard{Index: 1, Count: 2 + cfg.Shard.Count}
		if _, err := laws.Merge(first, check(t, cfg)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	other := *first
	other.Version = "9.0.0"
	if _, err := laws.Merge(first, &other); err == nil || !strings.Contains(err.Error(), "version") {
		t.Error(err)
	}
	if _, err := laws.ParseResult([]byte(strings.Replace(stable(first), `"partial"`, `"holds"`, 1))); err == nil {
		t.Error("an edited verdict is accepted")
	}
}

func TestARunStoppedAnywhereResumesToTheSameResult(t *testing.T) {
	for _, fault := range []string{"", "tuple-offset"} {
		cfg := quick(fault)
		cfg.Bounds.Depth, cfg.Laws, cfg.Shard = 4, []string{t1, "atom_boundaries"}, laws.Shard{Index: 1, Count: 2}
		want := stable(check(t, cfg))
		cfg.Checkpoint = filepath.Join(t.TempDir(), "state")
		for runs := 1; ; runs++ {
			ctx, stop := context.WithCancel(t.Context())
			cfg.Progress = func(string, uint64, uint64) { stop() } // after every unit
			r := testenv.Must(laws.Check(ctx, cfg))
			if stop(); r.Unfinished == nil {
				if stable(r) != want || runs < 10 {
					t.Errorf("%q, after %d runs:\n%s\nwant\n%s", fault, runs, stable(r), want)
				}
				break
			}
		}
	}
}

func TestAForeignOrDamagedCheckpointIsLeftAsItIs(t *testing.T) {
	cfg := quick("")
	cfg.Laws, cfg.Checkpoint = []string{t1}, filepath.Join(t.TempDir(), "state")
	want := stable(check(t, cfg))
	good := testenv.Must(os.ReadFile(cfg.Checkpoint))
	refused := func(why string, cfg laws.Config, data []byte) {
		t.Helper()
		testenv.WriteFile(t, cfg.Checkpoint, data)
		_, err := laws.Check(t.Context(), cfg)
		if err == nil || !strings.Contains(err.Error(), why) ||
			!bytes.Equal(testenv.Must(os.ReadFile(cfg.Checkpoint)), data) {
			t.Errorf("%s: %v", why, err)
		}
	}
	refused("damaged", cfg, good[:len(good)/2])
	refused("damaged", cfg, nil)
	refused("checksum", cfg, bytes.Replace(good, []byte(`"units":`), []byte(`"units":1`), 1))
	refused("no checkpoint", cfg, []byte(want))
	refused("format 3", cfg, bytes.Replace(good, []byte(`Checkpoint":2`), []byte(`Checkpoint":3`), 1))
	other := cfg
	other.Bounds.MaxLen = 1
	refused("maxLen is 2, not 1", other, good)
	other = cfg
	other.Shard = laws.Shard{Index: 0, Count: 2}
	refused("from shard 0/1", other, good)

	var reformatted bytes.Buffer
	if err := json.Indent(&reformatted, good, "\r", "\t"); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, cfg.Checkpoint, slices.Concat([]byte("\ufeff"), reformatted.Bytes()))
	if stable(check(t, cfg)) != want {
		t.Error("a checkpoint that an editor saved gives another result")
	}
}

func TestACheckpointIsBoundToWhatTheRulesDo(t *testing.T) {
	padded := func(extra int) laws.Config {
		cfg, own := quick(""), model.Solcore.Rules().Sum.Layout
		cfg.Rules.Sum.Layout = func(parts []model.Layout, size int) model.Frame {
			return own(append(slices.Clone(parts), model.Layout{Head: extra}), size)
		}
		cfg.Laws, cfg.Bounds.Depth = []string{t1}, 1
		return cfg
	}
	first, second := padded(2), padded(3)
	first.Checkpoint = filepath.Join(t.TempDir(), "state")
	second.Checkpoint = first.Checkpoint
	check(t, first)
	if _, err := laws.Check(t.Context(), second); err == nil || !strings.Contains(err.Error(), "fingerprint") {
		t.Error(err)
	}
}

// These files were written by release 0.1.0. Every later one must open them whole.
func TestStoredFilesStillOpen(t *testing.T) {
	var parts []*laws.Result
	for _, name := range []string{"shard-0.json", "shard-1.json"} {
		parts = append(parts, stored(t, "v1/"+name))
	}
	e := testenv.Must(laws.Merge(parts...)).Law(t1).Counterexample
	if e == nil || e.Type != "array(tup(array(bool)))" || len(e.Wire) == 0 {
		t.Errorf("%+v", e)
	}
	if _, err := laws.Merge(parts[0], shards(t, quick("tuple-offset"), 2)[1]); err == nil {
		t.Error("an old shard merges with a new one")
	}
	holding := testenv.Must(laws.Merge(stored(t, "v1/holds-0.json"), stored(t, "v1/holds-1.json")))
	if holding.Verdict != laws.Holds || !strings.Contains(holding.NotChecked[0], "one build") {
		t.Errorf("%s, with %q", holding.Verdict, holding.NotChecked)
	}
}

// These were written by release 0.2.0.
func TestTheSecondReleasesReportsStillOpen(t *testing.T) {
	holding := testenv.Must(laws.Merge(stored(t, "v2/holds-0.json"), stored(t, "v2/holds-1.json")))
	if holding.Verdict != laws.Holds {
		t.Error(holding.Err())
	}
	e := testenv.Must(laws.Merge(stored(t, "v2/violated.json"))).Law(t1).Counterexample
	if e == nil || e.Type != "array(tup(array(bool)))" || len(e.Wire) == 0 {
		t.Errorf("%+v", e)
	}
}

func stored(t *testing.T, name string) *laws.Result {
	r, err := laws.ParseResult(testenv.Must(os.ReadFile(filepath.Join("testdata", name))))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestACheckpointFromOtherCodeIsKeptAndNotUsed(t *testing.T) {
	cfg := quick("")
	cfg.Laws, cfg.Checkpoint = []string{t1}, filepath.Join(t.TempDir(), "state")
	want := stable(check(t, cfg))
	fromThisBuild := testenv.Must(os.ReadFile(cfg.Checkpoint))
	for source, data := range map[string][]byte{
		"":             testenv.Must(os.ReadFile("testdata/v1/checkpoint.json")),
		"package old":  testenv.Must(os.ReadFile("testdata/v2/checkpoint.json")),
		"package main": fromThisBuild,
	} {
		var notice string
		units := 0
		cfg.RulesSource, cfg.Notice = source, func(message string) { notice = message }
		cfg.Progress = func(string, uint64, uint64) { units++ }
		testenv.WriteFile(t, cfg.Checkpoint, data)
		r := check(t, cfg)
		isKept := bytes.Equal(testenv.Must(os.ReadFile(cfg.Checkpoint)), data)
		if !isKept || !strings.Contains(notice, "starts afresh") || r.Run.Note != notice ||
			(stable(r) == want) != (source == "") {
			t.Errorf("kept: %t, notice %q, %s", isKept, notice, r.Verdict)
		}
		afresh := units
		check(t, cfg)
		if afresh < 20 || units != afresh {
			t.Errorf("%d units were run afresh, and %d more when this code's own checkpoint was there",
				afresh, units-afresh)
		}
	}
}

func TestACopyOfAShardIsNoOtherShare(t *testing.T) {
	for _, method := range []laws.Method{laws.Auto, laws.Induction, laws.Direct} {
		cfg := quick("")
		cfg.Method, cfg.Laws, cfg.Bounds.Depth = method, []string{t1}, 2
		parts := shards(t, cfg, 2)
		relabelled := *parts[0]
		relabelled.Shard = parts[1].Shard
		r := testenv.Must(laws.Merge(parts[0], &relabelled))
		if r.Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Reason, "a copy of another") {
			t.Errorf("%s: %s: %v", method, r.Verdict, r.Err())
		}
	}
}

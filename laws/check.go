// Package laws checks the ABI's round-trip law, its lemmas and its side
// conditions for every type up to a depth.
//
// [Check] runs a [Config] and returns a [Result], the one value behind every
// report. [Merge] joins the results of shards, and [Replay] runs a single case.
// docs/method.md says why the methods are sound, and what they assume.
package laws

import (
	"context"
	"time"
)

// Version is the release. Shards merge only with those of the same one.
const Version = "0.3.0"

// Check checks the laws over the configured scope. A violation is a verdict, not
// an error: an error means a bad configuration or checkpoint, or a limit passed.
// When ctx ends, Check returns at once with what was done, as incomplete.
func Check(ctx context.Context, cfg Config) (*Result, error) {
	start := time.Now()
	r, err := newRun(cfg)
	if err != nil {
		return nil, err
	}
	if err := r.execute(ctx); err != nil {
		return nil, err
	}
	r.result.Run.Workers, r.result.Run.Seconds = r.cfg.Workers, time.Since(start).Seconds()
	r.result.conclude()
	return r.result, nil
}

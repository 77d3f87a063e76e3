package laws_test

import (
	"context"
	"fmt"
	"log"

	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A maintainer proposes that a static enum take 1 + its widest payload, and
// checks the change. In a test, end with t.Fatal(err) if result.Err() is not nil.
func Example() {
	cfg := laws.Default(model.Solcore)
	cfg.Rules.Enum.Layout = cfg.Rules.Sum.Layout
	cfg.Laws = []string{"decode_encode_fits", "decode_encode_bytes"}

	result, err := laws.Check(context.Background(), cfg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Scope.Changed, "to depth", result.Scope.Depth+":", result.Verdict)
	// Output: [Enum.Layout] to depth 4: holds
}

// Putting a pair's right member first in the encoder alone breaks T1.
func Example_counterexample() {
	cfg := laws.Default(model.Solcore)
	cfg.Rules.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		return w.Child(0, at+w.Part(1).Head, w.Child(1, at, cursor))
	}
	cfg.Laws, cfg.Bounds.Depth = []string{"decode_encode_fits"}, 1

	result, err := laws.Check(context.Background(), cfg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Err())
	// Output:
	// the verdict is violated
	// decode_encode_fits: pair(word,word) = (0,1): From the wire the decoder gives (1,0), not (0,1).
}

package compilers

import (
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestOnlyTheSolcoreThatWasRunWholeHasNoCaveat(t *testing.T) {
	for _, syntax := range []*solcoreSyntax{&solcSyntax, &solSyntax} {
		for _, d := range []model.Dialect{model.Solcore, model.SolcoreRS} {
			caveat := solcore{dialect: d, syntax: syntax}.Info().Caveat
			wasRun := d == model.Solcore && syntax == &solcSyntax
			if strings.Contains(caveat, "abidiff's fault") == wasRun {
				t.Errorf("%s with %s: %q", d, syntax.extension, caveat)
			}
		}
	}
}

func TestSolcore(t *testing.T) {
	if os.Getenv("SOLCORE_SRC") == "" {
		t.Skip("SOLCORE_SRC is not set")
	}
	c, s := testenv.Must(Solcore(t.Context(), options(t))), suite.New(model.Solcore)
	outcome := testenv.Must(diff.Run(t.Context(), c, s, fixed(s), diff.Options{Policy: new(model.SolcorePolicy)}))
	if len(outcome.Groups) < 7 || c.batches.Load() > 5 {
		t.Errorf("%d compilations find %q", c.batches.Load(), causes(outcome))
	}
	// The regression must fail with the bytes that were reported.
	i := slices.Index(causes(outcome), "encode: other bytes: offset of tup")
	if i < 0 {
		t.Fatalf("%q", causes(outcome))
	}
	d := outcome.Groups[i].Smallest[0]
	failed := replay(t, c, c.Reproduce(t.Context(), d))
	if failed == nil || !strings.HasSuffix(failed[0], hex.EncodeToString(d.Seen.Wire)) {
		t.Errorf("the regression gives %q, and the run saw %x", failed, d.Seen.Wire)
	}
}

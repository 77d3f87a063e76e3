package compilers

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// rejecting is a compiler that refuses arrays, in a message of several lines.
type rejecting struct{ solcore }

func (rejecting) compile(_ context.Context, dir, source string, _ *child.Tail) ([]build, error) {
	if !strings.Contains(source, "DynArray") {
		return []build{{Creation: []byte{0}}}, nil // it deploys no code
	}
	return nil, &compileError{"error in " + filepath.Join(dir, "main.sol") + ":2\r\n  let v;\n  ^ ```\x1b[2J"}
}

func TestACompilersMessageIsShownAsItWasPrinted(t *testing.T) {
	o := Options{NoCache: true, Save: func(string, []byte) error { return nil }}
	target := newCompiler(t.Context(), rejecting{solcore{syntax: &solSyntax}}, o, 64)
	s := suite.New(model.Solcore)
	outcome := testenv.Must(diff.Run(t.Context(), target, s, fixed(s), diff.Options{}))
	r := diff.NewReport(t.Context(), target, "", outcome, diff.Options{})
	want := "``````text\ncompile-fail: error in main.sol:2\n  let v;\n  ^ ```\\u001b[2J\n``````\n"
	if !strings.Contains(r.Markdown(), want) {
		t.Error(r.Markdown())
	}
	for _, f := range r.Divergences {
		for _, other := range f.Also {
			if other == f.Smallest() {
				t.Errorf("%s lists its smallest case among its others: %q", f.ID, f.Also)
			}
		}
	}
}

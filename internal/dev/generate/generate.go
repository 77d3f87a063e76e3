// Package generate makes the files that come from the searches: the corpus, and the examples in the docs.
package generate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// CorpusDir is where the corpus is, from the repository's root.
const CorpusDir = "counterexamples/corpus"

var region = regexp.MustCompile(`(?s)(<!-- generated: (\S+) -->\r?\n).*?(<!-- end -->)`)

// Files returns what each generated file should hold, by its path from the repository's root.
func Files(ctx context.Context, root string) (map[string]string, error) {
	entries, err := counterexamples.Search(ctx)
	if err != nil {
		return nil, err
	}
	files, blocks := map[string]string{}, map[string]string{}
	for _, e := range entries {
		var b strings.Builder
		encoder := json.NewEncoder(&b)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(e); err != nil {
			return nil, err
		}
		files[CorpusDir+"/"+e.Name+".json"] = b.String()
		blocks[e.Name] = "```text\n" + markup.TextOf(report.Exhibit(&e.Exhibit)) + "```\n"
	}
	cfg := laws.Default(model.Solcore)
	cfg.Laws = []string{"conditions_needed"}
	result, err := laws.Check(ctx, cfg)
	if err != nil {
		return nil, err
	}
	blocks["excluded"] = "- " + strings.Join(result.Laws[0].Notes, "\n- ") + "\n"
	for _, page := range []string{"docs/side-conditions.md", "docs/non-injectivity.md"} {
		text, err := os.ReadFile(filepath.Join(root, page))
		if err != nil {
			return nil, err
		}
		matches := region.FindAllStringSubmatch(string(text), -1)
		if i := slices.IndexFunc(matches, func(m []string) bool { return blocks[m[2]] == "" }); i >= 0 {
			return nil, fmt.Errorf("%s asks for %s, which the search did not find", page, matches[i][2])
		}
		files[page] = region.ReplaceAllStringFunc(string(text), func(old string) string {
			m := region.FindStringSubmatch(old)
			return m[1] + blocks[m[2]] + m[3]
		})
	}
	return files, nil
}

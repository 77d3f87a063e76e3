package report_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// faulty returns a copy, which a test may change.
func faulty() *laws.Result {
	return testenv.Must(laws.ParseResult([]byte(render(checkFault(), "json"))))
}

var checkFault = sync.OnceValue(func() *laws.Result {
	cfg := testenv.Must(counterexamples.FaultNamed("tuple-offset")).Config()
	cfg.Bounds.MaxCtors, cfg.Laws = 0,
		append(cfg.Laws, "decAt_static", "decAt_shift", "wrap_at_256", "packed_collision", "signature_ambiguity")
	return testenv.Must(laws.Check(context.Background(), cfg))
})

func render(r *laws.Result, format string) string {
	return string(testenv.Must(report.Render(r, format)))
}

func results(t *testing.T) map[laws.Verdict]*laws.Result {
	cfg := laws.Default(model.Solcore)
	cfg.Bounds.Depth, cfg.Bounds.MaxWords, cfg.Bounds.MaxCtors, cfg.Laws = enum.AnyDepth, 6, 0,
		[]string{"decode_encode_fits", "conditions_needed"}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	all := map[laws.Verdict]*laws.Result{laws.Violated: checkFault(),
		laws.Holds: testenv.Must(laws.Check(t.Context(), cfg)), laws.Incomplete: testenv.Must(laws.Check(stopped, cfg))}
	cfg.Shard = laws.Shard{Index: 1, Count: 2}
	all[laws.Partial] = testenv.Must(laws.Check(t.Context(), cfg))
	return all
}

func TestText(t *testing.T) { testenv.Golden(t, "violated.txt", render(checkFault(), "text")) }

func TestT1IsSaidToHaveRunOnlyWhereItDid(t *testing.T) {
	r := faulty()
	r.Methods.Direct.LeftOut = 1
	requireInOrder(t, r, "were left out. T1 ran on each of the rest.")

	r.Laws = slices.DeleteFunc(r.Laws, func(law laws.LawResult) bool { return law.Name == "decode_encode_fits" })
	if text := readable(r, "text"); strings.Contains(text, "T1 ran") || !strings.Contains(text, "share a run") {
		t.Error(text)
	}
}

func TestEveryFormatOfEveryVerdict(t *testing.T) {
	schema := testenv.Must(jsonschema.NewCompiler().Compile(testenv.Root("docs", "report.schema.json")))
	validate := func(text string) error {
		return schema.Validate(testenv.Must(jsonschema.UnmarshalJSON(strings.NewReader(text))))
	}
	for verdict, r := range results(t) {
		if err := validate(render(r, "json")); err != nil || r.Verdict != verdict {
			t.Errorf("%s is %s: %v", verdict, r.Verdict, err)
		}
		if validate(strings.Replace(render(r, "json"), `"direct": "`, `"direct": "x`, 1)) == nil {
			t.Error("the schema accepts a count that is no number")
		}
		for _, format := range report.Formats {
			text := strings.ReplaceAll(strings.ToLower(render(r, format)), "notchecked", "not checked")
			for _, part := range []string{"scope", "methods", "not checked", "t1: decode(encode v)"} {
				if !strings.Contains(text, part) {
					t.Errorf("%s, %s: there is no %q", verdict, format, part)
				}
			}
		}
		var junit struct {
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
				Error   string `xml:"error"`
				Skipped string `xml:"skipped"`
			} `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal([]byte(render(r, "junit")), &junit); err != nil || len(junit.Cases) != len(r.Laws) {
			t.Fatalf("%s: %v, %+v", verdict, err, junit)
		}
		first := junit.Cases[0]
		if strings.Contains(first.Failure, "array(tup(array(bool)))") != (verdict == laws.Violated) ||
			(first.Error != "") != (verdict == laws.Incomplete) || (first.Skipped != "") != (verdict == laws.Partial) {
			t.Errorf("%s: %+v", verdict, first)
		}
	}
}

const hostile = "<script>document.title='x'</script>]]>|`````\n# [a](b) \x1b[2J&amp;"

func withMarkup() *laws.Result {
	r := faulty()
	r.Scope.Fault = hostile
	e := r.Laws[0].Counterexample
	e.Type, e.Value, e.Why, e.Replay = "enum{"+hostile+"}", hostile, hostile, hostile
	return r
}

func TestMarkupStaysText(t *testing.T) {
	r := withMarkup()
	var failure struct {
		Text []string `xml:"testsuite>testcase>failure"`
	}
	err := xml.Unmarshal([]byte(render(r, "junit")), &failure)
	if err != nil || !strings.Contains(failure.Text[0], "</script>]]>|") {
		t.Errorf("junit: %v, %q", err, failure.Text)
	}
	if back := testenv.Must(laws.ParseResult([]byte(render(r, "json")))); back.Scope.Fault != hostile {
		t.Errorf("json: %q", back.Scope.Fault)
	}
	if strings.Contains(render(r, "text"), "\x1b") || strings.Contains(render(r, "html"), "<script") {
		t.Error("text or html has live markup")
	}
	fence := ""
	for line := range strings.Lines(render(r, "markdown")) {
		switch ticks := line[:len(line)-len(strings.TrimLeft(line, "`"))]; {
		case fence == "" && ticks != "":
			fence = ticks
		case fence != "" && len(ticks) >= len(fence):
			fence = ""
		case fence == "" && regexp.MustCompile(`(^|[^\\])(<script|\[a]|&amp)`).MatchString(line):
			t.Errorf("markdown: %s", line)
		}
	}
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	r := faulty()
	e := r.Laws[0].Counterexample
	e.Wire, e.Value = slices.Repeat(e.Wire, 2000), strings.Repeat("é", 1<<18)
	r.Laws = slices.Repeat(r.Laws[:1], 30)
	r.NotChecked = slices.Repeat([]string{e.Value}, 100)
	if text := render(r, "markdown"); len(text) >= 1<<20 || !strings.HasPrefix(text, "# abicheck: violated") {
		t.Errorf("%d bytes", len(text))
	}
}

// The page has no script, so the test puts it in a frame of each width and measures it from outside.
const harness = `<body><iframe src="report.html" width="1200"></iframe>
<iframe src="report.html" width="360"></iframe><script>
onload = () => document.body.textContent = [...document.querySelectorAll("iframe")].map(({contentDocument: d}) => {
  const tips = [...d.querySelectorAll("#decode_encode_fits .tip")];
  const rows = [...d.querySelectorAll("#decode_encode_fits .wire tr")];
  const middle = e => { const b = e.getBoundingClientRect(); return (b.top + b.bottom) / 2 };
  const hits = tips.map(tip => rows.findIndex(r => middle(tip) < r.getBoundingClientRect().bottom));
  const colours = new Set(rows.map(r => getComputedStyle(r).backgroundColor));
  return "RESULT " + [d.title, d.documentElement.scrollWidth <= d.documentElement.clientWidth,
    d.scripts.length, hits.join("+"),
    colours.size > 1, d.querySelectorAll("td .bar").length > 5,
    d.body.textContent.includes("</scr" + "ipt>]]>")].join(",") + ";";
}).join("")</script>`

func TestHTMLInABrowser(t *testing.T) {
	chromium, dir, r := testenv.Tool(t, "chromium"), t.TempDir(), withMarkup()
	testenv.WriteFile(t, filepath.Join(dir, "report.html"), []byte(render(r, "html")))
	testenv.WriteFile(t, filepath.Join(dir, "harness.html"), []byte(harness))
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--allow-file-access-from-files",
		"--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom := testenv.Must(exec.CommandContext(t.Context(), chromium,
		append(args, "file://"+filepath.Join(dir, "harness.html"))...).Output())
	var targets []string
	for _, w := range r.Laws[0].Counterexample.Wire {
		if w.Target != nil {
			targets = append(targets, strconv.Itoa(*w.Target))
		}
	}
	want := "RESULT abicheck: violated,true,0," + strings.Join(targets, "+") + ",true,true,true;"
	if bytes.Count(dom, []byte(want)) != 2 || len(targets) < 2 {
		t.Errorf("want %s twice in:\n%s", want, dom)
	}
}

package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// testdata has the lists that each release shipped.
func TestTheListsOfEarlierReleasesOpenWhole(t *testing.T) {
	t.Parallel()
	var sites []string
	solidity := suite.New(model.Solidity)
	for _, task := range testenv.Must(solidity.Tasks(t.Context(), suite.Selection{Cover: true}, nil)) {
		sites = append(sites, hyphenated(task.Site()))
	}
	for _, path := range testenv.Must(filepath.Glob("testdata/format*/*.json")) {
		info := Info{Name: strings.TrimSuffix(filepath.Base(path), ".json"), Dialect: model.Solidity}
		if info.Name == "solcore" {
			info.Dialect = model.Solcore
		}
		data := testenv.Must(os.ReadFile(path))
		known, err := ParseKnown(data, info)
		if err != nil || len(known.Divergences) != strings.Count(string(data), `"id"`) {
			t.Fatalf("%s: %d entries, %v", path, len(known.Divergences), err)
		}
		for _, e := range known.Divergences {
			own := known.patterns.filter(func(p *pattern) bool { return p.entry == e })
			if !reachesOwnCase(suite.New(info.Dialect), e, own, sites) {
				t.Errorf("%s: %q has the wire %q and covers %q", path, e.ID, e.WireName, e.Covers)
			}
		}
	}
}

// reachesOwnCase reports whether the migrated names are those that today's code gives the entry's case.
func reachesOwnCase(s *suite.Suite, e *knownEntry, own patterns, sites []string) bool {
	reaches := func(d *Divergence) bool {
		return slices.ContainsFunc(own, func(p *pattern) bool { return p.reaches(d) })
	}
	if observedAs(e.Check) != CheckPolicy && e.Covers[siteScope] != nil {
		return slices.ContainsFunc(e.Covers[siteScope], func(site string) bool { return slices.Contains(sites, site) })
	}
	job := testenv.Must(parseJob(s, e.Type, e.Value))
	if observedAs(e.Check) != CheckPolicy {
		list := job
		list.Op = protocol.Arguments
		return reaches(&Divergence{Job: job}) || job.Type.Kind == model.Tuple && reaches(&Divergence{Job: list})
	}
	job.Damaged = suite.DamagedWires(job.Node, &job.Value)
	claimsLength := strings.HasPrefix(e.WireName, "length=") && !strings.Contains(e.WireName, "-")
	if isCostly := claimsLength || strings.HasPrefix(e.WireName, "shared"); isCostly {
		covered := e.Covers[siteScope]
		return slices.Contains(covered, e.WireName) || slices.Contains(covered, e.WireName+" = other-value")
	}
	for i, damaged := range job.Damaged {
		isOwn := damaged.Name == e.WireName || e.lacksWire()
		if isOwn && reaches(&Divergence{Job: job, Seen: Observation{Check: CheckPolicy, Index: i}}) {
			return true
		}
	}
	return false
}

// The words of damaged wires are still those of format 2. If one is reworded, pin its old words here.
func TestEveryFormerWireHasItsName(t *testing.T) {
	t.Parallel()
	for _, d := range model.Dialects() {
		s := suite.New(d)
		for _, task := range testenv.Must(s.Tasks(t.Context(), suite.Selection{Dear: true}, func(t suite.Task) bool {
			return true
		})) {
			job := testenv.Must(NewJob(s, task))
			if job.Op == "" {
				job.Damaged = suite.DamagedWires(job.Node, &job.Value)
			} else if job.Op != protocol.Resource {
				continue
			}
			for _, p := range job.Damaged {
				name := formerWire(p.Form + ", in " + p.Where)
				if name != p.Name || job.Op == "" && formerDamage(p.Family) != string(p.Damage) {
					t.Errorf("%s (%s) becomes %s (%s)", p.Name, p.Damage, name, formerDamage(p.Family))
				}
			}
		}
	}
}

func TestFormerWordsBecomeTodaysNames(t *testing.T) {
	for _, effect := range []term{losesEnd, changed, changesLength, rounded, changesSign, losesHighBits, noValue,
		undamagedValue, otherValue} {
		if got := reword(formerEffects, effect.words); got != effect.name {
			t.Errorf("%q becomes %q", effect.words, got)
		}
	}
	for _, l := range []Locus{wireLength, {model.RoleOffset, sequence}, {model.RolePadding, anyChoice},
		{model.RoleOffset, keyword("fixed array")}} {
		if got := formerLocus(l.term().words); got != l.term().name {
			t.Errorf("%q becomes %q", l.term().words, got)
		}
	}
	job := testenv.Must(parseJob(suite.New(model.Solidity), "(int64,uint64,uint8,string,bytes,()[])",
		`(-9223372036854775808,18446744073709551615,0,"0xé",0x00,[])`))
	for _, words := range []string{"int64 below 0", "int64 below -2^53", "int64 at an end of its range", "uint8 0",
		"uint64 above 0", "uint64 from 2^53", "string that starts with 0x", "string with U+00E9", "string of 4+ bytes",
		"bytes that ends in 0x00", "array of no items", "array of no empty elements", "an empty static type",
		"something dynamic in tuple", "array in tuple", "tuple of 4+ items"} {
		if name := reword(formerTraits, words); traitsOf(job)[name] == 0 {
			t.Errorf("%q becomes %q", words, name)
		}
	}
}

func TestAnEntryOfFormat1NeedsOnlyItsID(t *testing.T) {
	for id, want := range map[string]string{
		"decode: refused: array of fixed array":      "map[shape:[array fixed-array]]",
		"encode: other bytes: offset of tuple":       "map[shape:[ = offset@tuple]]",
		"decode: another value: string":              "map[atom:[kind:string]]",
		"policy: accepted: trailing: trailing bytes": "map[site:[trailing]]",
	} {
		list := fmt.Appendf(nil, `{"abidiffKnown": 1, "target": "x", "divergences": [{"id": %q}]}`, id)
		known := testenv.Must(ParseKnown(list, Info{Name: "x", Dialect: model.Solidity}))
		if got := fmt.Sprint(known.Divergences[0].Covers); got != want {
			t.Errorf("%s covers %s", id, got)
		}
	}
}

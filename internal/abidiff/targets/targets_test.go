package targets

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/gethabi"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, ServeGeth) {
		if protocol.Serve(os.Stdin, os.Stdout, gethabi.Implementation()) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// peerJobs turns the table's rows into jobs. Two arguments are sent as a tuple, behind its offset if it has one.
func peerJobs(t *testing.T) (rows []testenv.PeerRow, jobs []diff.Job) {
	s := suite.New(model.Solidity)
	rows = testenv.Peers(t)
	for _, row := range rows {
		typ, wire := testenv.Must(model.Solidity.ParseType(row.Args)), row.Wire
		if len(typ.Parts) == 1 {
			typ = typ.Parts[0]
		} else if s.Node(typ).Frame().Dynamic {
			wire = slices.Concat((&model.Word{32}).PaddedBytes(32), wire)
		}
		job := testenv.Must(diff.NewJob(s, suite.Task{Case: enum.Case{Type: typ, Value: s.Universe.Least(typ)}}))
		job.Damaged = []suite.DamagedWire{{Wire: wire}}
		jobs = append(jobs, job)
	}
	return rows, jobs
}

func TestProfilesAgreeWithTheMeasuredTable(t *testing.T) {
	testenv.Slow(t)
	for _, name := range []string{"geth", "ethers", "viem", "solc"} {
		t.Run(name, func(t *testing.T) {
			rows, jobs := peerJobs(t)
			answers := testenv.Must(start(t, name).Run(t.Context(), jobs))
			for i, row := range rows {
				compared := 0
				for _, o := range answers[i] {
					if o.Check != diff.CheckPolicy {
						continue
					}
					column, cell := name, "-"
					if name == "solc" {
						column = map[bool]string{true: "solc cd",
							false: "solc mem"}[strings.HasSuffix(o.Variant, "calldata")]
					}
					if o.Status == diff.Answered {
						text := model.FormatValue(jobs[i].Type, o.Value)
						if !strings.Contains(row.Args, ",") {
							text = "(" + text + ")"
						}
						cell = row.PeerCell(text, o.Value.Bytes)
					}
					if compared++; cell != row.Cells[column] {
						t.Errorf("%s, %s: %s, want %s (%s)", row.Form, o.Variant, cell, row.Cells[column], o.Message)
					}
				}
				if compared == 0 {
					t.Errorf("%s was not run", row.Form)
				}
			}
		})
	}
}

// start skips the test if the target's toolchain is missing.
func start(t *testing.T, name string) diff.Target {
	o := Options{Library: LibraryOptions{Limit: time.Minute, MemoryMiB: DefaultMemoryMiB}}
	o.Compiler.Limit, o.Compiler.NoCache = 5*time.Minute, true
	o.Compiler.Save = func(string, []byte) error { return nil }
	if name != "geth" {
		o.Compiler.Solc = testenv.Solcjs(t)
		t.Chdir(testenv.Root(".ci"))
	}
	target := testenv.Must(Start(t.Context(), name, o))
	t.Cleanup(func() { Close(target) })
	return target
}

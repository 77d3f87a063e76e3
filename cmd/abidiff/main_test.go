package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"abidiff": main, "adapter": adapter})
}

// adapter serves the model with a planted fault, with a rules file, or with a bad habit on arrays of bool.
func adapter() {
	fault, notPlanted := counterexamples.FaultNamed(os.Args[1])
	if notPlanted != nil {
		fault.Dialect = model.Solidity
	}
	rules := fault.Rules(fault.Dialect)
	hasHabit := notPlanted != nil
	if os.Args[1] == "rules" {
		hasHabit = false
		text := string(testenv.Must(os.ReadFile(os.Args[2])))
		change := interp.Change{Files: []interp.File{{Name: os.Args[2], Text: text}}, Function: "Change"}
		rules = testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(model.Solcore)).Mixed()
	}
	impl := protocol.Model(rules.Codec(), "<b>|")
	impl.Hello.Ops = nil // as an adapter of the first release
	if os.Args[1] == "greets" {
		impl.Hello.Unsupported = os.Args[2:]
	}
	if _, err := os.Stat("dead"); err == nil {
		os.Exit(1)
	}
	decode := impl.Decode
	impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
		if !strings.Contains(t.Signature(), "bool[]") || !hasHabit {
			return decode(t, wire)
		}
		switch os.Args[1] {
		case "exit":
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(137)
		case "dies":
			_ = os.WriteFile("dead", nil, 0o600)
			os.Exit(1)
		case "greedy":
			var kept [][]byte
			for len(kept) < 1000 {
				kept = append(kept, bytes.Repeat([]byte{1}, 64<<20))
			}
		case "hang":
			time.Sleep(time.Hour)
		case "stalls": // once, as a machine may
			if os.Mkdir("stalled", 0o700) == nil {
				time.Sleep(time.Hour)
			}
			return decode(t, wire)
		case "spins":
			for range math.MaxInt {
			}
		case "interrupts":
			abidiff, _ := os.FindProcess(os.Getppid())
			_ = abidiff.Signal(os.Interrupt)
			time.Sleep(time.Hour)
		case "flood":
			for {
				_, _ = io.WriteString(os.Stdout, strings.Repeat("x", 1<<16))
			}
		case "panic":
			panic("boom")
		}
		return nil, errors.New("<script>|```")
	}
	if protocol.Serve(os.Stdin, os.Stdout, impl) != nil {
		os.Exit(1)
	}
}

func TestScripts(t *testing.T) {
	params := testenv.Scripts("testdata")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("ROOT", testenv.Root())
		for _, name := range []string{"HOME", "GOCACHE", "GOFLAGS", "GOPATH"} { // for go run
			env.Setenv(name, os.Getenv(name))
		}
		return nil
	}
	testscript.Run(t, params)
}

func TestNpmTargets(t *testing.T) {
	testenv.Slow(t)
	params, solc := testenv.Scripts(filepath.Join("testdata", "npm")), testenv.Solcjs(t)
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("CI_DIR", testenv.Root(".ci"))
		env.Setenv("SOLC", solc)
		env.Setenv("ABIDIFF_CACHE", filepath.Join(env.WorkDir, "cache"))
		return nil
	}
	testscript.Run(t, params)
}

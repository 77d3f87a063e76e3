// Command mutate tests the tests: it changes source mechanically, and reports what
// notices each change. Run it from the repository's root, with the subject "model" or
// "checker". It exits 1 if a mutant survives that the subject's list does not explain.
// The subject "rules" tests `abicheck prove` instead.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

//go:embed survivors
var survivors embed.FS

func main() {
	only := flag.String("only", "", "run just the mutants whose name matches this `pattern`")
	flag.Parse()
	if flag.Arg(0) == "rules" {
		if err := proveMutants(); err != nil {
			log.Fatal(err)
		}
		return
	}
	parts, known := subjects[flag.Arg(0)]
	if !known {
		log.Fatal(`name the subject: "model", "checker" or "rules"`)
	}
	explained, err := survivors.ReadFile("survivors/" + flag.Arg(0) + ".txt")
	if err == nil {
		err = run(parts, regexp.MustCompile(*only), string(explained))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(parts []part, only *regexp.Regexp, explained string) error {
	score := map[string]int{}
	for _, p := range parts {
		err := p.try(only, func(m mutant, killedBy string) {
			outcome := "killed by " + killedBy
			switch {
			case killedBy != "":
			case strings.Contains(explained, m.name+"\n"):
				outcome = "explained"
			default:
				outcome = "SURVIVED"
			}
			score[outcome]++
			fmt.Printf("%s\t%s\n", outcome, m.name)
		})
		if err != nil {
			return err
		}
	}
	fmt.Println(score)
	if score["SURVIVED"] > 0 {
		return errors.New("a mutant survived")
	}
	return nil
}

// try builds the part's killers once, with every mutant in them behind its number.
func (p part) try(only *regexp.Regexp, report func(m mutant, killedBy string)) error {
	dir, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var mutants []mutant
	sources := map[string]string{}
	for _, path := range p.files {
		found, err := mutantsOf(path, p.dropsChecks)
		if err != nil {
			return err
		}
		for _, m := range found {
			if only.MatchString(m.name) {
				mutants = append(mutants, m)
			}
		}
		if sources[path], err = switched(path, mutants); err != nil {
			return err
		}
	}
	if len(mutants) == 0 {
		return nil
	}
	if err := build(".", dir, sources, p.killers); err != nil {
		return err
	}
	if by := killedBy(dir, p.killers, 0); by != "" {
		return fmt.Errorf("the unchanged source is killed by %s", by)
	}
	for i, m := range mutants {
		report(m, killedBy(dir, p.killers, i+1))
	}
	return nil
}

// withinLimits gives a killer 2 GB and some seconds of CPU time, since a mutant may allocate or loop without end.
const withinLimits = `ulimit -d 2000000 && ulimit -t %d && exec "$0" "$@"`

// patience is how many times its CPU time a killer may take on the clock, before it is thought to be stuck.
const patience = 10

// killedBy names the first killer that fails. One that runs out of time is counted apart.
func killedBy(dir string, killers []killer, mutant int) string {
	for _, k := range killers {
		ctx, cancel := context.WithTimeout(context.Background(), patience*time.Duration(k.seconds)*time.Second)
		args := append([]string{"-c", fmt.Sprintf(withinLimits, k.seconds), filepath.Join(dir, k.binary())}, k.args...)
		cmd := exec.CommandContext(ctx, "sh", args...)
		cmd.Dir = k.pkg
		// A property test that kills a mutant would otherwise leave its case in the source tree.
		cmd.Env = append(os.Environ(), fmt.Sprintf("MUTANT=%d", mutant), "RAPID_NOFAILFILE=1")
		err := cmd.Run()
		cancel()
		switch {
		case err == nil:
		case cmd.ProcessState.ExitCode() < 0: // a signal ended it
			return "a time-out"
		default:
			return k.name
		}
	}
	return ""
}

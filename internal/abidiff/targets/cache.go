package targets

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"example.com/abicheck/internal/abidiff/process"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
)

//go:embed adapters
var adapters embed.FS

func adapterSource(name string) string {
	data, err := adapters.ReadFile("adapters/" + name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// A source is where a library comes from: a release, a checkout, or neither for the target's default.
type source struct{ release, checkout string }

var releasePattern = regexp.MustCompile(`^[0-9][0-9A-Za-z.+-]*$`)

func parseSource(text string) (s source, err error) {
	info, err := os.Stat(text)
	switch {
	case text == "":
		return s, nil
	case err == nil && info.IsDir():
		s.checkout, err = filepath.Abs(text)
		return s, err
	case releasePattern.MatchString(text):
		return source{release: text}, nil
	}
	return s, fmt.Errorf("--library takes a release such as 1.2.3, or a folder, and %q is neither", text)
}

// need says what to install if a program is missing.
func need(target, install string, programs ...string) error {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("the %s target needs %s on PATH: install %s", target, program, install)
		}
	}
	return nil
}

// A project is a folder in the user's cache in which an adapter is installed or built.
type project struct {
	name  string
	files map[string]string
	steps [][]string
	// always is set where the sources can change between runs.
	always bool
}

// cacheLayout is part of each folder's name. A folder of layout 1 was built under no lock, and may be broken.
const cacheLayout = 2

// build runs the steps unless they have succeeded before, and returns the folder. Runs that want one folder take
// turns, and what an earlier run left unfinished is thrown away.
func (p project) build(ctx context.Context) (string, error) {
	cache, err := process.CacheDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Append(nil, cacheLayout, p.files, p.steps))
	dir := filepath.Join(cache, fmt.Sprintf("%s-%.8x", p.name, key))
	lock := flock.New(filepath.Join(cache, "."+filepath.Base(dir)+".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	defer func() { _ = lock.Close() }() // it holds no data

	done := filepath.Join(dir, "done")
	_, unfinished := os.Stat(done)
	switch {
	case unfinished != nil:
		err = os.RemoveAll(dir)
	case p.always:
		err = os.Remove(done)
	default:
		return dir, nil
	}
	if err != nil {
		return "", err
	}
	if err := p.runSteps(ctx, dir); err != nil {
		return "", err
	}
	return dir, cli.Write(done, nil)
}

func (p project) runSteps(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range p.files {
		if err := cli.Write(filepath.Join(dir, name), []byte(content)); err != nil {
			return err
		}
	}
	cli.Say("abidiff", "preparing "+p.name+" in "+dir)
	for _, argv := range p.steps {
		var printed child.Tail
		cmd := child.Command(ctx, argv)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &printed, &printed
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("cannot prepare %s: %s: %w\n%s", p.name, argv[0], err,
				markup.Clip(printed.String(), 4000))
		}
	}
	return nil
}

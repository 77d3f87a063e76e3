package compilers

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/abicheck/internal/abidiff/process"
	"example.com/abicheck/internal/common/cli"
)

// A cache keeps compiled code by its source and compiler. The zero cache keeps nothing.
// It only saves time, so a file that is damaged, or cannot be read or written, is passed over.
type cache struct{ dir, identity string }

func newCache(identity string) cache {
	dir, err := process.CacheDir()
	if err != nil || identity == "" {
		return cache{}
	}
	return cache{filepath.Join(dir, "contracts"), identity}
}

func (c cache) path(source string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(c.identity+"\x00"+source))))
}

// A cached is one file. Its checksum keeps damaged code from passing for the compiler's.
type cached struct {
	Checksum string
	Builds   []build
}

func (c cache) checksum(source string, builds []build) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.identity, source, builds)))
}

func (c cache) load(source string) []build {
	if c.dir == "" {
		return nil
	}
	data, err := os.ReadFile(c.path(source))
	if err != nil {
		return nil
	}
	var file cached
	if json.Unmarshal(data, &file) != nil || file.Checksum != c.checksum(source, file.Builds) {
		return nil
	}
	return file.Builds
}

func (c cache) store(source string, builds []build) {
	data, err := json.Marshal(cached{c.checksum(source, builds), builds})
	if c.dir != "" && err == nil && os.MkdirAll(c.dir, 0o755) == nil {
		_ = cli.Write(c.path(source), data)
	}
}

// digestOf identifies programs and files by their content. It is empty if a program is a
// script, since what that runs may change while the script does not.
func digestOf(programs, files []string) string {
	hash := sha256.New()
	for i, name := range append(programs, files...) {
		isProgram := i < len(programs)
		if isProgram {
			name, _ = exec.LookPath(name) // if it is gone, reading fails
		}
		data, err := os.ReadFile(name)
		if err != nil || isProgram && bytes.HasPrefix(data, []byte("#!")) {
			return ""
		}
		_, _ = fmt.Fprintf(hash, "%s %x\n", filepath.Base(name), sha256.Sum256(data)) // a hash takes every write
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

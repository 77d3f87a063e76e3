// Package process finds, limits and times the tools and adapters that abidiff tests.
package process

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"
)

// Split reads a command as a shell would quote it, but runs no shell.
func Split(text string) ([]string, error) {
	argv, err := shellquote.Split(text)
	if err != nil || len(argv) == 0 {
		return nil, fmt.Errorf("cannot read the command %q: it is empty, or a quote is not closed", text)
	}
	return argv, nil
}

// CacheDir returns the folder for built adapters and compiled contracts: ABIDIFF_CACHE, or abidiff in the user's cache.
func CacheDir() (string, error) {
	if dir := os.Getenv("ABIDIFF_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "abidiff"), err
}

// Package files decides where a write to a path goes.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is Linux's own limit.
const maxLinks = 40

// Target returns the absolute path, with no symbolic link in it, of the file that a write to path
// reaches. Unlike [filepath.EvalSymlinks], it also follows a link to a file that does not exist yet.
func Target(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist), err == nil && info.Mode()&fs.ModeSymlink == 0:
			return filepath.Abs(path)
		case err != nil:
			return "", err
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}

// Same reports whether writes to two paths reach one file.
func Same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(x, y)
	}
	a, errA = Target(a)
	b, errB = Target(b)
	return errA == nil && errB == nil && a == b
}

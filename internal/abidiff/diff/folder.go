package diff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
)

// manifest lists what abidiff has written in a folder, so that it clears its own old files and no others.
const manifest = ".abidiff-files"

// A Folder is the output folder. It is safe for concurrent use.
type Folder struct {
	dir string
	mu  sync.Mutex
}

// reportNames are the files that every run writes.
var reportNames = []string{"report.json", "report.md"}

// IsReport reports whether path names one of the reports that a run writes to dir.
func IsReport(dir, path string) bool {
	absoluteDir, errDir := filepath.Abs(dir)
	parent, errParent := filepath.Abs(filepath.Dir(path))
	isInDir := errors.Join(errDir, errParent) == nil && parent == absoluteDir
	return isInDir && slices.Contains(reportNames, filepath.Base(path))
}

// OpenFolder makes the folder if need be, and removes what an earlier run wrote there.
// The last report stays until a new one replaces it.
func OpenFolder(dir string) (*Folder, error) {
	for _, sub := range []string{"regressions", "batches"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o755); err != nil {
			return nil, err
		}
	}
	for _, name := range reportNames {
		if err := cli.CheckOut(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	root, err := os.OpenRoot(dir) // no line of the manifest can then reach outside
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	old, err := root.ReadFile(manifest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for name := range strings.FieldsSeq(string(old)) {
		if strings.HasPrefix(name, "report.") {
			continue
		}
		if cli.Spare(filepath.Join(dir, name)) != nil { // it is an input of this run
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return &Folder{dir: dir}, root.WriteFile(manifest, nil, 0o644)
}

// Write writes a file, by a name with slashes and no spaces.
func (f *Folder) Write(name string, data []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	list, err := os.OpenFile(filepath.Join(f.dir, manifest), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(list, name)
	if err := errors.Join(err, list.Close()); err != nil {
		return err
	}
	return cli.Write(filepath.Join(f.dir, name), data)
}

// WriteReport writes report.md, report.json and the regressions.
func (f *Folder) WriteReport(r *Report) error {
	data, err := markup.JSON(r)
	errs := []error{err, f.Write("report.json", data), f.Write("report.md", []byte(r.Markdown()))}
	for i, finding := range r.Divergences {
		for extension, content := range finding.reproduction.Files {
			name := fmt.Sprintf("regressions/abidiff_%02d_%s%s", i+1, finding.Check, extension)
			errs = append(errs, f.Write(name, content))
		}
	}
	return errors.Join(errs...)
}

package lean

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// markerFile makes a folder abicheck's own.
const markerFile = "abicheck-lean.json"

// A marker has the digest of each file as abicheck last wrote it, by its path.
type marker struct {
	Written map[string]string `json:"writtenByAbicheck"`
}

// digest ignores the line endings, which a checkout may change.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
}

func (p *Project) at(path string) string { return filepath.Join(p.folder, path) }

func (p *Project) has(path string) bool {
	_, err := os.Stat(p.at(path))
	return err == nil
}

// Write puts the project in its folder, through a function that writes one file. The folder must be new, empty or
// abicheck's own. A file in the way that abicheck did not write so is renamed, and say is told.
func (p *Project) Write(write func(path string, data []byte) error, say func(message string)) error {
	last, err := p.readMarker()
	if err != nil {
		return err
	}
	// The steps of forms that only another dialect has are removed.
	others := slices.DeleteFunc(allStepPaths(), func(path string) bool { return p.files[path] != "" })
	paths := slices.Sorted(maps.Keys(p.files))
	for _, path := range slices.Concat(paths, others) {
		if err := p.keepIfEdited(path, last, say); err != nil {
			return err
		}
	}
	// The marker goes first, so that a run that is stopped leaves a folder that the next one takes.
	if err := p.writeMarker(write); err != nil {
		return err
	}
	if err := os.MkdirAll(p.at("Abi/Step"), 0o755); err != nil {
		return err
	}
	for _, path := range paths {
		if err := write(p.at(path), []byte(p.files[path])); err != nil {
			return err
		}
	}
	for _, path := range others {
		if err := os.Remove(p.at(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (p *Project) readMarker() (m marker, err error) {
	entries, err := os.ReadDir(p.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	if len(entries) == 0 {
		return m, nil
	}
	data, err := os.ReadFile(p.at(markerFile))
	if err != nil || json.Unmarshal(data, &m) != nil || m.Written == nil {
		return m, fmt.Errorf("%s is not empty, and has no %s that abicheck wrote: give --lean a new or empty folder",
			p.folder, markerFile)
	}
	return m, nil
}

func (p *Project) writeMarker(write func(path string, data []byte) error) error {
	m := marker{Written: map[string]string{}}
	for path, text := range p.files {
		m.Written[path] = digest(text)
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return err
	}
	return write(p.at(markerFile), append(data, '\n'))
}

func (p *Project) keepIfEdited(path string, last marker, say func(message string)) error {
	data, err := os.ReadFile(p.at(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if found := digest(string(data)); found == last.Written[path] || found == digest(p.files[path]) {
		return nil
	}
	kept := path + ".edited"
	for n := 2; p.has(kept); n++ {
		kept = path + ".edited" + strconv.Itoa(n)
	}
	if err := os.Rename(p.at(path), p.at(kept)); err != nil {
		return err
	}
	say(p.at(path) + " was edited, and is abicheck's to write: your version is now " + p.at(kept))
	return nil
}

package abijson

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/model"
)

// A Set is what some files and folders hold.
type Set struct {
	// Contracts is in the order of the paths, and by file name within a folder. It has each contract once.
	Contracts []*Contract
	// Skipped counts the files in folders that are no artifacts, and Copies the contracts that were met again.
	Skipped, Copies int

	unreadFiles []string
	byInterface map[string][]*Contract
}

// Read reads files, folders with all that is under them, and standard input for "-". It fails for a path that
// yields no contract. Anything else that cannot be read costs only itself, and [Set.Unread] names it.
func Read(paths ...string) (*Set, error) {
	s := &Set{byInterface: map[string][]*Contract{}}
	for _, path := range paths {
		read := s.addFile
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			read = s.addFolder
		}
		if err := read(path); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Unread names each file in a folder and each entry that could not be read, with its path and the cause.
// A command that gives a verdict on the whole set must show them, and must not exit 0.
func (s *Set) Unread() []string {
	all := slices.Clone(s.unreadFiles)
	for _, c := range s.Contracts {
		where := fmt.Sprintf("%q", c.File)
		if c.Name != stem(c.File) {
			where += fmt.Sprintf(", contract %.100q", c.Name)
		}
		for _, problem := range c.Unread {
			all = append(all, where+": "+problem)
		}
	}
	return all
}

// Declarations returns the items of every contract.
func (s *Set) Declarations() (all []model.Declaration) {
	for _, c := range s.Contracts {
		for _, item := range c.Items {
			all = append(all, item.Declaration())
		}
	}
	return all
}

func (s *Set) addFile(path string) error {
	data, err := cli.ReadText(path)
	if err != nil {
		return err
	}
	return s.addText(path, data)
}

func (s *Set) addText(path string, data []byte) error {
	contracts, err := Decode(path, data)
	if err != nil {
		return fmt.Errorf("%q: %w", path, err)
	}
	if strings.EqualFold(filepath.Ext(path), ".abi") && len(contracts) == 1 {
		contracts[0].addCodeBeside(strings.TrimSuffix(path, filepath.Ext(path)))
	}
	for _, c := range contracts {
		s.add(c)
	}
	return nil
}

// addCodeBeside reads the .bin and .bin-runtime that solc writes beside an .abi file.
func (c *Contract) addCodeBeside(base string) {
	for _, beside := range []struct {
		extension string
		code      *Code
	}{{".bin", &c.Creation}, {".bin-runtime", &c.Runtime}} {
		data, err := readRegular(base + beside.extension)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		cli.Protect(base + beside.extension)
		if err == nil {
			text, _, _ := strings.Cut(string(data), "\n//") // solc lists the placeholders in comments
			*beside.code, err = newCode(text, nil)
		}
		if err != nil {
			c.Unread = append(c.Unread, fmt.Sprintf("the bytecode in %q: %v", base+beside.extension, err))
		}
	}
	c.settleLibrary()
}

// add keeps one of the copies of a contract, such as its artifact, its metadata and its entry in build-info, and
// gives that one what the others have besides.
func (s *Set) add(c *Contract) {
	key, origin := c.interfaceKey(), Origin{c.Name, c.Source}
	c.Origins = []Origin{origin}
	i := slices.IndexFunc(s.byInterface[key], c.isCopyOf)
	if i < 0 {
		s.Contracts, s.byInterface[key] = append(s.Contracts, c), append(s.byInterface[key], c)
		return
	}
	s.Copies++
	kept := s.byInterface[key][i]
	if !slices.Contains(kept.Origins, origin) {
		kept.Origins = append(kept.Origins, origin)
	}
	if !kept.named && c.named {
		kept.Name, kept.named = c.Name, true
	}
	kept.Source, kept.Compiler = cmp.Or(kept.Source, c.Source), cmp.Or(kept.Compiler, c.Compiler)
	kept.Creation.fillFrom(c.Creation)
	kept.Runtime.fillFrom(c.Runtime)
	if kept.Selectors == nil {
		kept.Selectors = c.Selectors
	}
	if len(kept.Sources) == 0 {
		kept.Sources = c.Sources
	}
	kept.Library = kept.Library || c.Library
	kept.settleLibrary()
}

func (c *Code) fillFrom(other Code) {
	if c.Text == "" {
		*c = other
	}
	c.SourceMap = cmp.Or(c.SourceMap, other.SourceMap)
	if len(c.Immutables) == 0 {
		c.Immutables = other.Immutables
	}
}

// interfaceKey is the same for two ABIs that differ only in the order of their entries.
func (c *Contract) interfaceKey() string {
	lines := slices.Clone(c.Unread)
	for _, item := range c.Items {
		lines = append(lines,
			fmt.Sprint(item.Kind, item.Name, item.Parameters, item.Results, item.Mutability, item.Anonymous))
	}
	for _, item := range []*Item{c.Fallback, c.Receive} {
		if item != nil {
			lines = append(lines, item.Kind+item.Mutability)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// isCopyOf compares two contracts that have the same interface. What only one of them has is no difference.
func (c *Contract) isCopyOf(other *Contract) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	sameCode := c.Creation.Text == other.Creation.Text && c.Runtime.Text == other.Runtime.Text
	switch {
	case c.Selectors != nil && other.Selectors != nil && !maps.Equal(c.Selectors, other.Selectors):
		return false
	case c.Name == other.Name:
		return agree(c.Creation.Text, other.Creation.Text) && agree(c.Runtime.Text, other.Runtime.Text)
	}
	return sameCode && (!c.named || !other.named)
}

// HasCode reports whether the contract came with bytecode, which an interface does not.
func (c *Contract) HasCode() bool { return c.Creation.Text != "" || c.Runtime.Text != "" }

// ReadRuntime replaces the contract's bytecode by the hex in a file.
func (c *Contract) ReadRuntime(path string) error {
	data, err := cli.ReadText(path)
	if err != nil {
		return err
	}
	text := strings.TrimSpace(string(data))
	if title, rest, _ := strings.Cut(text, "\n"); strings.HasSuffix(strings.TrimSpace(title), ":") {
		text = rest // as solc prints it
	}
	code, err := newCode(strings.Trim(strings.Join(strings.Fields(text), ""), `"`), nil)
	if err != nil {
		return fmt.Errorf("the bytecode in %q: %w", path, err)
	}
	c.Creation, c.Runtime, c.File = Code{}, code, path
	c.settleLibrary()
	return nil
}

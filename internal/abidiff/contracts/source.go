package contracts

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
)

// A location is a part of a file. Lines and columns count from 1, and the end column is past the last character.
type location struct {
	path                    string
	line, column, endColumn int
}

// A sourceRange is the bytes of a source file that an instruction came from.
type sourceRange struct{ start, length int }

// sourceFiles reads each file once.
type sourceFiles map[string][]byte

// locate returns the line of a finding's function, or else the top of the contract's source or artifact.
//
// A source map numbers its files, and most artifacts do not say how. So a range is taken to be the function's if,
// in a file that was compiled with the contract, it holds just a function of that name. That also keeps a file
// that has changed since from giving a wrong line.
func (files sourceFiles) locate(f *Finding) location {
	c := f.artifact
	name, _, _ := strings.Cut(f.Function, "(")
	header := regexp.MustCompile(`^function\s+` + regexp.QuoteMeta(name) + `\b`)
	var paths []string
	ranges := rangesOf(c.Runtime, f.branches)
	for _, source := range append([]string{c.Source}, c.Sources...) {
		if path, exists := findSource(source, c.File); exists && len(ranges) > 0 {
			paths = append(paths, path)
		}
	}
	for _, r := range ranges {
		for _, path := range paths {
			text := files.read(path)
			if r.length > len(text)-r.start || text[r.start+r.length-1] != '}' {
				continue
			}
			if words := header.Find(text[r.start:]); words != nil {
				column := r.start - bytes.LastIndexByte(text[:r.start], '\n')
				return location{path, bytes.Count(text[:r.start], []byte("\n")) + 1, column, column + len(words)}
			}
		}
	}
	path, _ := findSource(c.Source, c.File)
	return location{cmp.Or(path, relative(c.File)), 1, 1, 2}
}

func (files sourceFiles) read(path string) []byte {
	if _, isRead := files[path]; !isRead {
		files[path], _ = cli.Peek(path) // one that cannot be read gives no line
	}
	return files[path]
}

// rangesOf returns the ranges of a source map, with those of some instructions first.
func rangesOf(code abijson.Code, first []int) (ranges []sourceRange) {
	program, err := code.Bytes(func(string) (unknown [20]byte) { return unknown })
	if err != nil {
		return nil
	}
	entries, byPC := strings.Split(code.SourceMap, ";"), map[int]sourceRange{}
	var r sourceRange
	order := slices.Clone(first)
	for in := range evm.Instructions(program, 0) {
		if len(byPC) == len(entries) {
			break
		}
		// An entry is start:length:file:jump, and a field that is left out is as it was in the one before.
		fields := append(strings.Split(entries[len(byPC)], ":"), "")
		for i, number := range []*int{&r.start, &r.length} {
			if n, err := strconv.Atoi(fields[i]); err == nil {
				*number = n
			}
		}
		byPC[in.PC], order = r, append(order, in.PC)
	}
	isListed := map[sourceRange]bool{}
	for _, pc := range order {
		if r := byPC[pc]; r.start >= 0 && r.length > 0 && !isListed[r] {
			isListed[r], ranges = true, append(ranges, r)
		}
	}
	return ranges
}

// npmSource is Hardhat 3's name for a file of a package, which has the package's version in it.
var npmSource = regexp.MustCompile(`^npm/((?:@[^/]+/)?[^/@]+)@[^/]+/`)

// findSource looks for a source file from the current folder, and from each folder above its artifact.
// If there is none, it returns the likeliest path.
func findSource(source, artifact string) (path string, exists bool) {
	if source == "" {
		return "", false
	}
	// Hardhat 3 puts "project/" before the project's own files.
	usual := npmSource.ReplaceAllString(strings.TrimPrefix(source, "project/"), "node_modules/$1/")
	roots := []string{""}
	for folder, _ := filepath.Abs(artifact); folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		roots = append(roots, folder)
	}
	for _, root := range roots {
		for _, name := range []string{source, usual, "node_modules/" + source} {
			path := filepath.Join(root, filepath.FromSlash(name))
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return relative(path), true
			}
		}
	}
	return usual, false
}

// relative returns a path from the current folder, if it lies under that.
func relative(path string) string {
	here, _ := os.Getwd()
	if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return filepath.Clean(path)
}

package abijson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/abicheck/internal/common/cli"
)

func (s *Set) addFolder(root string) error {
	met, unread := len(s.Contracts)+s.Copies, len(s.unreadFiles)
	if err := s.walk(root, map[string]bool{}); err != nil {
		return err
	}
	switch {
	case len(s.Contracts)+s.Copies > met:
		return nil
	case len(s.unreadFiles) > unread:
		return errors.New(s.unreadFiles[unread])
	}
	return fmt.Errorf("%q has no ABI or artifact in a .json or .abi file", root)
}

// walk follows links, and enters each folder once.
func (s *Set) walk(folder string, entered map[string]bool) error {
	resolved, err := filepath.EvalSymlinks(folder)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || entered[resolved] {
		return err
	}
	entered[resolved] = true
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if err := s.addFromFolder(filepath.Join(folder, entry.Name()), entered); err != nil {
			s.unreadFiles = append(s.unreadFiles, err.Error())
		}
	}
	return err
}

func (s *Set) addFromFolder(path string, entered map[string]bool) error {
	name, extension := filepath.Base(path), strings.ToLower(filepath.Ext(path))
	mayBeArtifact := extension == ".json" || extension == ".abi"
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err // such as a link that leads nowhere, which may have led to artifacts
	case info.IsDir() && name == ".git":
		return nil
	case info.IsDir():
		return s.walk(path, entered)
	case !mayBeArtifact || strings.HasPrefix(name, "._"): // macOS leaves those in archives
		s.Skipped++
		return nil
	}
	data, err := readRegular(path)
	if err != nil {
		return err
	}
	err = s.addText(path, data)
	if err != nil && extension == ".json" && isOtherJSON(data) {
		s.Skipped++
		return nil
	}
	cli.Protect(path)
	return err
}

// artifactSign matches what only an artifact, an ABI or an explorer's answer has.
var artifactSign = regexp.MustCompile(`"(abi|ABI)"\s*:\s*(\[|\{|null|"\[|"Contract)|"stateMutability"\s*:|` +
	`"(bytecode|deployedBytecode|deployed_bytecode|runtimeBytecode)"\s*:\s*("0x|"60|\{)|"status"\s*:\s*"0"`)

// isOtherJSON reports whether a file that gave no contract was never meant to, such as a package.json, or a
// tsconfig.json with comments. One that is empty or cut short may have been an artifact.
func isOtherJSON(data []byte) bool {
	if artifactSign.Match(data) {
		return false
	}
	opened := bytes.Count(data, []byte("{"))
	isWhole := opened > 0 && opened == bytes.Count(data, []byte("}")) && !bytes.Contains(data, []byte(`"inputs"`))
	return isWhole || json.Valid(data)
}

// readRegular reads a file that the user did not name. Opening a pipe would wait for ever.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is no regular file", path)
	}
	return cli.Peek(path)
}

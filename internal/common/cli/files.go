package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/files"
	"example.com/abicheck/model"
)

// MaxInput is the size of the largest file or standard input that is read.
const MaxInput = 128 << 20

// ReadText reads a file, or standard input for "-", as UTF-8. It honours a byte-order mark.
// From then on the file is an input, which no output may replace.
func ReadText(path string) ([]byte, error) { return ReadUpTo(path, MaxInput) }

// ReadUpTo is [ReadText] with a lower limit.
func ReadUpTo(path string, limit int) ([]byte, error) {
	if path != "-" {
		Protect(path)
	} else if info, err := os.Stdin.Stat(); err == nil {
		protect(input{"on standard input", info})
	}
	return read(path, limit)
}

// Peek is [ReadText] for a file that may turn out to be no input, such as an old report in a folder of
// artifacts. If it is one, call [Protect].
func Peek(path string) ([]byte, error) { return read(path, MaxInput) }

func read(path string, limit int) ([]byte, error) {
	in := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // it was only read
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%w: %s is larger than %d MiB", model.ErrLimit, in.Name(), limit>>20)
	}
	return data, err
}

// IsStdout reports whether an output path means standard output.
func IsStdout(path string) bool {
	if path == "" || path == "-" {
		return true
	}
	named, err := os.Stat(path)
	stdout, errStdout := os.Stdout.Stat()
	return err == nil && errStdout == nil && os.SameFile(named, stdout)
}

// isStream reports whether path leads to a device or a pipe, which is written to and never replaced.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// CheckOut says whether Write could write the file, so that a long run fails at its start.
func CheckOut(path string) error {
	if IsStdout(path) || isStream(path) {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if err := Spare(path); err != nil {
		return err
	}
	target, err := files.Target(path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	// The same name as an atomic write uses, so that it meets the same limits.
	trial, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// Write replaces a file atomically, through any symbolic links, unless it is an input.
// An empty path, or "-", is standard output.
func Write(path string, data []byte) error {
	switch {
	case IsStdout(path):
		_, err := os.Stdout.Write(data)
		return err
	case isStream(path):
		return os.WriteFile(path, data, 0o644)
	}
	if err := Spare(path); err != nil {
		return err
	}
	target, err := files.Target(path)
	if err != nil {
		return err
	}
	return maybe.WriteFile(target, data, 0o644)
}

// Say writes a message to standard error. It may quote a file name or another
// program, so what could drive a terminal is escaped.
func Say(program, message string) {
	lines := strings.Split(strings.TrimRight(message, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = markup.Plain(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", program, strings.Join(lines, "\n  "))
}

// Print writes text to standard output.
func Print(text string) error { return Write("", []byte(text)) }

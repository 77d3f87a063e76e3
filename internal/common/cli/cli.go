// Package cli is what abicheck and abidiff share as programs: exit codes, signals, input and output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// An Exit ends the program with its code. What there is to say has been said.
type Exit int

// The exit codes other than 0.
const (
	Failed     Exit = 1 // a law is violated, an implementation diverges, or a wire is refused
	Usage      Exit = 2 // bad usage or input, a limit passed, or a missing tool
	Incomplete Exit = 3
)

func (e Exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// ErrRefused is wrapped by a refusal of a wire that does not come from the decoder.
var ErrRefused = errors.New("refused")

// Main runs a program and returns its exit code.
func Main(root *cobra.Command) int {
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error like any other
	root.Version, root.SilenceUsage, root.SilenceErrors = laws.Version, true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`; a negative value must follow --)", err, cmd.CommandPath())
	})
	cobra.EnableTraverseRunHooks = true // so that no command's own hook displaces the guard
	root.PersistentPreRunE = guardInputs
	err := execute(root)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	Say(root.Name(), err.Error())
	_, ok := errors.AsType[*model.Refusal](err)
	if ok || errors.Is(err, ErrRefused) || errors.Is(err, model.ErrWrongEvent) {
		return int(Failed)
	}
	return int(Usage)
}

// execute reports the panic of a rule from a file. The checks catch those for themselves, so this is for
// commands such as encode.
func execute(root *cobra.Command) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case interp.Panic:
			err = fmt.Errorf("a rule panicked: %w", failure)
		default:
			panic(failure)
		}
	}()
	return root.Execute()
}

// Interruptible returns a context that SIGINT and SIGTERM end, for a command that reports what it had done.
func Interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
}

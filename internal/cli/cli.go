// Package cli holds what the two programs share: exit codes, Ctrl-C, flag spelling,
// progress bars, and printing users' text safely.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	exitFailure   = 1
	exitWrongCall = 2
)

// ErrReported ends a command with exit code 1 when its failures are printed already.
var ErrReported = errors.New("failures were reported")

type wrongCall struct{ error }

// WrongCall marks err as a mistake in the command line, which exits with 2.
func WrongCall(err error) error { return wrongCall{err} }

// Main runs root on the program's arguments and returns the exit code. The first
// Ctrl-C cancels the command's context; a second one ends the program.
func Main(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetGlobalNormalizationFunc(flagAliases)
	root.SetArgs(respellABlanc(arguments()))
	root.SetOut(Stdout)
	started := false
	onStart(root, func() { started = true })

	cmd, err := root.ExecuteContextC(ctx)
	if outputErr := Stdout.failure(); outputErr != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), outputErr)
		if err == nil || errors.Is(err, outputErr) {
			return exitFailure
		}
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrReported):
		return exitFailure
	case errors.Is(err, context.Canceled):
		fmt.Fprintf(os.Stderr, "%s: interrupted; nothing was lost\n", root.Name())
		return exitFailure
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), Lines(err.Error()))
	if !started || errors.As(err, new(wrongCall)) {
		fmt.Fprintf(os.Stderr, "see '%s --help'\n", cmd.CommandPath())
		return exitWrongCall
	}
	return exitFailure
}

// onStart makes every command call started before it runs. An error that comes earlier is cobra's refusal of the command line.
func onStart(cmd *cobra.Command, started func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(c *cobra.Command, args []string) error {
			started()
			return run(c, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onStart(sub, started)
	}
}

func flagAliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "a-blanc" {
		return "dry-run"
	}
	return pflag.NormalizedName(name)
}

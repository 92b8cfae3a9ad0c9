package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli"
)

// A terminal asks the player questions. In a script there is none, and answers is nil.
type terminal struct{ answers *bufio.Reader }

func newTerminal(stdin *os.File) terminal {
	if !cli.IsTerminal(stdin) {
		return terminal{}
	}
	return terminal{bufio.NewReader(stdin)}
}

func (t terminal) canAsk() bool { return t.answers != nil }

// ask returns "" after Ctrl-C, and if there is no terminal.
func (t terminal) ask(ctx context.Context, question string) string {
	if ctx.Err() != nil || !t.canAsk() {
		return ""
	}
	fmt.Fprint(os.Stderr, cli.Line(question)+" ")
	answer := make(chan string, 1)
	go func() {
		line, _ := t.answers.ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}

// confirm reports whether the player answers yes. Any other answer, or none, means no.
func (t terminal) confirm(ctx context.Context, question string) bool {
	answer := strings.ToLower(t.ask(ctx, question+" [y/N]"))
	return answer == "y" || answer == "yes"
}

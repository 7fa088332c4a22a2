package plain

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// Why a prompt got no answer.
var (
	errStop        = errors.New("stopped") // The learner quit, the input ended, or the output cannot be written.
	errLeave       = errors.New("left the question")
	errFinish      = errors.New("finished the exam")
	errInterrupted = errors.New("interrupted")
)

// A prompter writes lines and reads the answers to them.
type prompter struct {
	in  *bufio.Reader
	out io.Writer
	// echo repeats each answer, so that the output of a piped session reads like a typed one.
	echo bool

	// reading delivers the line that is being waited for, and is closed at the end of input.
	reading chan string
	// lastLine is the latest line in its own letter case.
	lastLine   string
	inputEnded bool
	writeErr   error
}

// Err returns the first failure to write the output.
func (p *prompter) Err() error { return p.writeErr }

func (p *prompter) write(s string) {
	if p.writeErr == nil {
		_, p.writeErr = io.WriteString(p.out, s)
	}
}

// Print writes paragraphs, each on its own lines.
func (p *prompter) Print(paras ...text.Para) {
	var all strings.Builder
	for _, para := range paras {
		all.WriteString(para.String() + "\n")
	}
	p.write(all.String())
}

func (p *prompter) say(format string, args ...any) {
	p.Print(text.Literal(text.Normal, format, args...))
}

// read prompts for a line and returns it trimmed and in lower case. It gives up when ctx ends.
func (p *prompter) read(ctx context.Context, prompt string) (string, error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	p.write(prompt + " ")
	if p.writeErr != nil {
		return "", errStop
	}
	return p.await(ctx, nil)
}

// await is read with no prompt. If interrupt delivers first, it returns errInterrupted, and the line is still waited for.
func (p *prompter) await(ctx context.Context, interrupt <-chan struct{}) (string, error) {
	if p.reading == nil {
		p.reading = make(chan string, 1)
		go readLine(p.in, p.reading)
	}
	select {
	case <-interrupt:
		return "", errInterrupted
	case <-ctx.Done():
		p.write("\n")
		return "", ctx.Err()
	case line, more := <-p.reading:
		if !more {
			p.inputEnded = true
			p.write("\n")
			return "", errStop
		}
		p.reading = nil
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if p.echo {
			p.say("%s", text.Truncate(line, 200))
		}
		p.lastLine = line
		return strings.ToLower(line), nil
	}
}

// readLine sends one line, or closes lines. It cuts a line that is longer than the buffer.
func readLine(in *bufio.Reader, lines chan<- string) {
	start, more, err := in.ReadLine()
	if err != nil {
		close(lines)
		return
	}
	line := string(start)
	for more {
		_, more, _ = in.ReadLine()
	}
	lines <- line
}

// A command is a word that can be typed in place of an answer. Its first letter will do
// where that is not an option's. If run returns nil, the same thing is asked again.
type command struct {
	word string
	run  func() error
}

var (
	quit   = command{"quit", func() error { return errStop }}
	skip   = command{"skip", func() error { return errLeave }}
	finish = command{"finish", func() error { return errFinish }}
)

func words(commands []command) string {
	var all []string
	for _, command := range commands {
		if command.word != "" {
			all = append(all, command.word)
		}
	}
	return strings.Join(all, ", ")
}

// lastShortcutFree is the last letter that is never a shortcut: a mistyped answer must not act as a command.
const lastShortcutFree = 'j'

// readAnswer reads until it has a line that is not a command.
func (p *prompter) readAnswer(ctx context.Context, prompt string, options int, commands []command) (string, error) {
	for {
		line, err := p.read(ctx, prompt)
		if err != nil {
			return "", err
		}
		shortcut := len(line) == 1 && line[0] > lastShortcutFree && int(line[0]-'a') >= options
		i := slices.IndexFunc(commands, func(c command) bool { return line == c.word || shortcut && strings.HasPrefix(c.word, line) })
		if i < 0 {
			return line, nil
		}
		if err := commands[i].run(); err != nil {
			return "", err
		}
	}
}

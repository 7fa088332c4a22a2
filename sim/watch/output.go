package watch

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/sim/kit/text"
)

// How much of a command's output is kept, in bytes.
const (
	maxOutputStart = 1 << 20
	maxOutputEnd   = 4 << 20
	maxLineShown   = 1000
)

// Output collects what a command writes while the screen has the terminal. It keeps the start and the end.
// Several goroutines may write to it.
type Output struct {
	mutex sync.Mutex
	kept  []byte // the first maxOutputStart bytes, and then the latest
	cut   int64  // the bytes that are missing between those
}

// Write never fails, and never waits for the screen.
func (o *Output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.kept = append(o.kept, p...)
	if len(o.kept) > maxOutputStart+2*maxOutputEnd { // Seldom, since it moves all of the end.
		o.trim()
	}
	return len(p), nil
}

func (o *Output) trim() {
	if excess := len(o.kept) - maxOutputStart - maxOutputEnd; excess > 0 {
		o.kept, o.cut = slices.Delete(o.kept, maxOutputStart, maxOutputStart+excess), o.cut+int64(excess)
	}
}

// Text gives all that is kept, as plain text. If a part is missing, a line in its place says so.
func (o *Output) Text() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	var b strings.Builder
	write := func(part []byte) {
		for line := range bytes.Lines(part) {
			b.WriteString(plainText(string(lastDrawn(line))) + "\n")
		}
	}
	if o.trim(); o.cut == 0 {
		write(o.kept)
	} else {
		write(o.kept[:maxOutputStart])
		b.WriteString("[simulate: " + text.Size(o.cut) + " of output is left out here]\n")
		write(o.kept[maxOutputStart:])
	}
	return b.String()
}

// lastDrawn is what stays of a line, without its end. A line of progress writes over itself.
func lastDrawn(line []byte) []byte {
	line = bytes.TrimRight(line, "\r\n")
	return line[bytes.LastIndexByte(line, '\r')+1:]
}

// colorCode is what a program writes to choose a colour.
var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// plainText drops colours, and writes other controls as escapes. A program that prints a message prints its sender's text.
func plainText(line string) string {
	return text.Clean(strings.ToValidUTF8(colorCode.ReplaceAllString(line, ""), "�"))
}

// lastLines gives the latest lines as a terminal would leave them, but as plain text.
func (o *Output) lastLines(count int) (lines []string) {
	const maxRead = 256 << 10
	o.mutex.Lock()
	rest := bytes.TrimSuffix(o.kept[max(len(o.kept)-maxRead, 0):], []byte("\n"))
	for more := len(o.kept) > 0; more && len(lines) < count; {
		start := bytes.LastIndexByte(rest, '\n') + 1
		line := lastDrawn(rest[start:])
		lines = append(lines, string(line[:min(len(line), maxLineShown+1)]))
		rest, more = rest[:max(start-1, 0)], start > 0
	}
	o.mutex.Unlock()
	slices.Reverse(lines)
	for i, line := range lines {
		if len(line) > maxLineShown {
			line = startOf(line, maxLineShown) + "…"
		}
		lines[i] = plainText(line)
	}
	return lines
}

package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/queuelab/sim/model"
)

// maxLine is more than a [Writer] can make of one event.
const maxLine = 32 << 20

// File is an open trace. Lines that are added to it later are not seen.
type File struct {
	Runs []*Run

	name    string
	content io.ReaderAt
	copied  *os.File // a temporary file, if the input could not be read in place
}

// Run is one run of a trace, and a [sim.Source] of its events.
type Run struct {
	Variant     string
	Served      bool // it was on the wall clock
	HasMessages bool
	Ended       bool // its last line is there; if not, its writer was killed or is still running

	file       *File
	start, end int64 // in bytes
	firstLine  int
}

// Open finds the runs of a trace. Their other lines are checked as they are read. Errors call the input by this name.
//
// Stories read a trace more than once. So input that cannot be read in place, such as a pipe or UTF-16, is copied to a
// temporary file until Close.
func Open(name string, input io.Reader) (_ *File, err error) {
	f := &File{name: name}
	first := make([]byte, 1)
	if content, ok := input.(io.ReaderAt); ok {
		if _, err := content.ReadAt(first, 0); err == nil && first[0] == '{' {
			f.content = content
			return f, f.findRuns(io.NewSectionReader(content, 0, 1<<62))
		}
	}
	if f.copied, err = os.CreateTemp("", "queuelab-trace-"); err != nil {
		return nil, err
	}
	_ = os.Remove(f.copied.Name()) // Where the system allows this, not even a killed program leaves it behind.
	f.content = f.copied
	if err := f.findRuns(io.TeeReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), f.copied)); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close removes any temporary file. It leaves the input open.
func (f *File) Close() {
	if f.copied != nil {
		f.copied.Close()
		os.Remove(f.copied.Name())
	}
}

// lineScanner gives the lines that are not empty.
type lineScanner struct {
	scanner    *bufio.Scanner
	text       []byte // without white space around it
	number     int
	start, end int64 // of the line, with its line break
	unfinished bool  // it has no line break
}

func scanLines(r io.Reader, firstNumber int) *lineScanner {
	s := &lineScanner{scanner: bufio.NewScanner(r), number: firstNumber - 1}
	s.scanner.Buffer(make([]byte, 64<<10), maxLine)
	s.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n, line, err := bufio.ScanLines(data, atEOF)
		if n > 0 {
			s.number++
			s.start, s.end, s.unfinished = s.end, s.end+int64(n), data[n-1] != '\n'
		}
		return n, line, err
	})
	return s
}

func (s *lineScanner) next() bool {
	for s.scanner.Scan() {
		if s.text = bytes.TrimSpace(s.scanner.Bytes()); len(s.text) > 0 {
			return true
		}
	}
	return false
}

func (f *File) errorAt(line int, err error) error { return fmt.Errorf("%s:%d: %w", f.name, line, err) }

func (f *File) scanError(s *lineScanner) error {
	switch err := s.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return f.errorAt(s.number+1, errors.New("this is not a line of a trace: it is longer than 32 MB"))
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", f.name, err)
	}
	return nil
}

// findRuns decodes only the lines that may begin or end a run.
func (f *File) findRuns(r io.Reader) error {
	var run *Run
	d, s := newDecoder(), scanLines(r, 1)
	for s.next() {
		if s.unfinished && isCutShort(s.text) { // Its writer was killed, or is writing it.
			if run == nil {
				return fmt.Errorf("%s is cut short in its first line, so it has no event", f.name)
			}
			break
		}
		between := run == nil || run.Ended
		if between || bytes.Contains(s.text, []byte(`"start"`)) || bytes.Contains(s.text, []byte(`"end"`)) {
			err := d.decode(s.text)
			switch {
			case d.format > format:
				return fmt.Errorf("%s is a trace of format %d, and this QueueLab reads format %d; use a newer one", f.name, d.format, format)
			case run == nil && (err != nil || d.Kind != model.EventStart) && d.format == 0:
				return f.notATrace(err == nil)
			case err != nil:
				return f.errorAt(s.number, err)
			case d.Kind == model.EventStart:
				run = &Run{Variant: d.variant, Served: d.served, file: f, start: s.start, firstLine: s.number}
				f.Runs = append(f.Runs, run)
			case between:
				return f.errorAt(s.number, errors.New("this event is in no run, since no start line comes before it"))
			case d.Kind == kindEnd:
				run.Ended = true
			}
		}
		run.end = s.end
		run.HasMessages = run.HasMessages || bytes.Contains(s.text, []byte(`"offer"`))
	}
	if err := f.scanError(s); err != nil || run != nil {
		return err
	}
	return fmt.Errorf("%s is empty; simulate serve --trace FILE and simulate run --trace FILE write traces", f.name)
}

// isCutShort reports whether a line is a part of one that a [Writer] wrote. A power cut can leave zeros in its place.
func isCutShort(line []byte) bool {
	line = bytes.TrimRight(line, "\x00")
	return !json.Valid(line) && (bytes.HasPrefix(line, []byte(Beginning)) || strings.HasPrefix(Beginning, string(line)))
}

func (f *File) notATrace(hasEvents bool) error {
	if hasEvents {
		return fmt.Errorf("%s has events, but its first line is not the start of a run. "+
			"An earlier QueueLab wrote it, or lines were removed; record it again with --trace", f.name)
	}
	return fmt.Errorf("%s is not a trace, which has one event on each line, in JSON; "+
		"simulate serve --trace FILE and simulate run --trace FILE write one", f.name)
}

// decoder holds the line that it decoded last.
type decoder struct {
	line
	table value
}

func newDecoder() *decoder {
	d := &decoder{}
	d.table = d.line.table()
	return d
}

func (d *decoder) decode(text []byte) error {
	const noKind = kindEnd + 1
	d.line = line{Event: model.Event{At: -1, Kind: noKind}}
	if !json.Valid(text) {
		return errors.New("this line is not JSON")
	}
	if err := d.table.read(text); err != nil {
		return err
	}
	if d.At < 0 || d.Kind == noKind {
		return errors.New("this line is not an event, which has the keys t and event")
	}
	return nil
}

// Package progress remembers a learner's answers, and schedules reviews from them by FSRS.
//
// The only thing stored is a log in JSON Lines that is appended to and never rewritten.
// Several programs may share it. A [Log] itself is for one goroutine.
package progress

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// ErrNewer means that a later version of the program wrote to the log. The log is left as it is.
var ErrNewer = errors.New("was written by a newer quiz")

// lockTimeout is how long to wait for another quiz, which holds the lock for one write.
const lockTimeout = 3 * time.Second

// errNoHome is what saving gives where there is no folder for progress.
var errNoHome = errors.New("there is no configuration folder; set QUEUELAB_HOME to a folder for progress")

// A Log is a learner's progress.
type Log struct {
	path      string
	state     state
	read      int64 // bytes of the file that state reflects
	lines     int
	damaged   []int
	unsaved   [][]byte
	saveError error
}

// Open reads the log in a folder. Nothing is created until something is saved, and with no folder saving fails.
// With any error but [ErrNewer] the Log is still usable, and holds what could be read.
func Open(folder string) (*Log, error) {
	log := &Log{state: newState()}
	if folder == "" {
		return log, nil
	}
	log.path = filepath.Join(folder, "progress.jsonl")
	file, err := os.Open(log.path)
	if errors.Is(err, fs.ErrNotExist) {
		return log, nil
	} else if err != nil {
		return log, err
	}
	defer file.Close()
	return log, log.readNew(file)
}

// Path returns the log's file name, or "" if it has no folder.
func (l *Log) Path() string { return l.path }

// Damaged returns the numbers of the lines that could not be read. They stay in the file.
func (l *Log) Damaged() []int { return slices.Clone(l.damaged) }

// SaveError is why the latest save failed, or nil if all progress is on disk.
func (l *Log) SaveError() error { return l.saveError }

// Save adds a record, and syncs the file. If that fails, the record still counts for this Log and is tried again
// with the next one, so the caller can warn and go on.
func (l *Log) Save(at time.Time, event Event) error {
	r := record{Version: version, At: at.Truncate(time.Second), Event: event}
	if r.isDamaged() {
		return errors.New("damaged record")
	}
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	l.unsaved = append(l.unsaved, append(line, '\n'))
	l.saveError = l.flush()
	l.state.apply(&r) // The flush first applies other programs' new records, so this keeps the order of the file.
	return l.saveError
}

func (l *Log) flush() error {
	if l.path == "" {
		return errNoHome
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	// A file of its own, because on Windows a lock on the log would block our own writes to it.
	lock := flock.New(l.path + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another program holds %s", lock.Path())
	} else if err != nil {
		return err
	}
	defer lock.Close()

	file, err := os.OpenFile(l.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := l.readNew(file); err != nil {
		return err
	}
	isNew := l.read == 0
	if err := l.writeUnsaved(file); err != nil {
		return err
	}
	if isNew {
		syncFolder(filepath.Dir(l.path))
	}
	return file.Sync()
}

// writeUnsaved appends the waiting lines to a file of l.read bytes.
func (l *Log) writeUnsaved(file interface {
	io.ReaderAt
	io.Writer
}) error {
	for len(l.unsaved) > 0 {
		line := l.unsaved[0]
		if l.read > 0 {
			var last [1]byte
			if _, err := file.ReadAt(last[:], l.read-1); err != nil {
				return err
			}
			if last[0] != '\n' { // End an incomplete line, or this one would be damaged too.
				line = append([]byte{'\n'}, line...)
			}
		}
		written, err := file.Write(line)
		l.read += int64(written)
		if written >= len(line)-1 { // A record that lacks only its line break can be read.
			l.unsaved = l.unsaved[1:]
			l.lines++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// syncFolder makes a new file's name survive a power cut, on systems that can sync a folder.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// readNew applies the lines that were added since the last read.
func (l *Log) readNew(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	l.read = min(l.read, info.Size()) // The learner may have deleted the log, to start afresh.
	lines := bufio.NewReaderSize(io.NewSectionReader(file, l.read, info.Size()-l.read), 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			if err := l.readLine(line); err != nil {
				return err
			}
			l.read += int64(len(line))
			l.lines++
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (l *Log) readLine(line []byte) error {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return nil
	}
	var r record
	err := json.Unmarshal(line, &r)
	if err != nil { // A newer format need not fit our types, but it does give its version.
		var header struct{ Version int }
		_ = json.Unmarshal(line, &header)
		r.Version = header.Version
	}
	switch {
	case r.Version > version:
		return fmt.Errorf("%s %w (format %d; this one reads %d): upgrade, or set QUEUELAB_HOME to another folder",
			l.path, ErrNewer, r.Version, version)
	case err != nil || r.isDamaged():
		l.damaged = append(l.damaged, l.lines+1)
	default:
		l.state.apply(&r)
	}
	return nil
}

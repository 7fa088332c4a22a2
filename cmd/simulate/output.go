package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/queuelab/sim/kit/atomicfile"
)

// output is a file that appears whole or not at all, or standard output. Create it before the work, so that a bad path
// is refused at once. If it is not committed, it is removed when the program ends.
type output struct {
	name    string           // as the user gave it
	file    *atomicfile.File // nil for standard output
	buffer  *bufio.Writer
	onError func(error) // if not nil, it is told when a Write fails
}

// createOutput opens path for writing. "" and "-" are standard output.
func createOutput(cmd *cobra.Command, path string) (*output, error) {
	const bufferSize = 64 << 10
	if isStandardStream(path) {
		return &output{name: "standard output", buffer: bufio.NewWriterSize(cmd.OutOrStdout(), bufferSize)}, nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, fileError("write", path, err)
	}
	return &output{name: path, file: file, buffer: bufio.NewWriterSize(file, bufferSize)}, nil
}

func isStandardStream(path string) bool { return path == "" || path == "-" }

func (o *output) Write(p []byte) (int, error) {
	n, err := o.buffer.Write(p)
	err = fileError("write", o.name, err)
	if err != nil && o.onError != nil {
		o.onError(err)
	}
	return n, err
}

// commit finishes the output and puts the file in its place. It fails if any Write did.
func (o *output) commit() error {
	err := o.buffer.Flush()
	if err == nil && o.file != nil {
		err = o.file.Commit()
	}
	return fileError("write", o.name, err)
}

func commitAll(outputs []*output) error {
	for _, out := range outputs {
		if err := out.commit(); err != nil {
			return err
		}
	}
	return nil
}

func writeText(cmd *cobra.Command, path, content string) error {
	out, err := createOutput(cmd, path)
	if err != nil {
		return err
	}
	_, _ = io.WriteString(out, content) // commit reports a failure.
	return out.commit()
}

// fileError says what could not be done, with the user's path in place of any temporary one. It is nil if err is.
func fileError(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func refuseSameFile(input, output string) error {
	if isSameFile(input, output) {
		return fmt.Errorf("that would overwrite %s, which is being read; name another file", input)
	}
	return nil
}

// refuseSharedOutput returns an error if two outputs have one path. "" is no output.
func refuseSharedOutput(outputs ...string) error {
	var paths []string
	for _, path := range outputs {
		absolute, _ := filepath.Abs(path)
		if slices.ContainsFunc(paths, func(other string) bool { return other == absolute || isSameFile(other, absolute) }) {
			return fmt.Errorf("two outputs would go to %s; give each a file of its own", path)
		}
		if path != "" {
			paths = append(paths, absolute)
		}
	}
	return nil
}

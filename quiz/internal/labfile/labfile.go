// Package labfile keeps a learner's settings for a lab in a file that is theirs to edit: a line of PATH: VALUE for each.
//
// The file is read afresh for every use, so an editor in another window works. It is never
// replaced by the lab's own version, and a change made on screen touches only its own lines.
package labfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/sim/kit/atomicfile"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

// A File is the settings of one lab. It need not exist yet.
type File struct {
	path string
	lab  *exercise.Lab
	// unsaved is the content that could not be written. It is used for as long as the file still holds onDisk.
	unsaved, onDisk string
	saveError       error
}

// New returns the file at a path. It does not read or write it.
func New(path string, lab *exercise.Lab) *File { return &File{path: path, lab: lab} }

// Path returns the file's name.
func (f *File) Path() string { return f.path }

// SaveError returns why the latest change is in memory only, or nil.
func (f *File) SaveError() error { return f.saveError }

// start is the content that describes the broken system.
func (f *File) start() string {
	var out strings.Builder
	comment := func(s string) {
		for _, line := range text.Wrap(strings.Join(strings.Fields(s), " "), 78) {
			out.WriteString("# " + line + "\n")
		}
	}
	comment(f.lab.Title)
	comment("Goal: " + f.lab.Goal)
	comment("Change the values, save, and run the lab in the quiz. To start again, delete this file.")
	for _, setting := range f.lab.Settings {
		out.WriteString("\n")
		comment(setting.About)
		out.WriteString(setting.Path + ": " + setting.Value + "\n")
	}
	return out.String()
}

func (f *File) read() (string, error) {
	src := []byte(f.start())
	file, err := os.Open(f.path)
	if err == nil {
		defer file.Close()
		src, err = yamlfile.ReadAll(f.path, file)
	} else if _, missing := os.Stat(f.path); missing != nil { // It is missing, or so is a folder on its path.
		err = nil
	}
	if err != nil {
		return "", err
	}
	if f.saveError != nil && string(src) == f.onDisk {
		return f.unsaved, nil
	}
	f.onDisk, f.saveError = string(src), nil
	return f.onDisk, nil
}

func (f *File) parse(content string) (*yamlfile.Node, error) {
	root, err := yamlfile.Parse(f.path, []byte(content))
	if err == nil && !root.IsNull() && root.Kind != yamlfile.MapKind {
		var faults yamlfile.Decoder
		faults.Expected(root, "a line of PATH: VALUE for each setting")
		err = faults.Err()
	}
	return root, err
}

func (f *File) load() (*yamlfile.Node, error) {
	content, err := f.read()
	if err != nil {
		return nil, err
	}
	return f.parse(content)
}

// Changes returns the file as a map from path to value. Any path that is not one of the lab's settings is a fault.
func (f *File) Changes() (*yamlfile.Node, error) {
	root, err := f.load()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, setting := range f.lab.Settings {
		paths = append(paths, setting.Path)
	}
	var faults yamlfile.Decoder
	changes := &yamlfile.Node{Position: root.Position, Kind: yamlfile.MapKind}
	for _, pair := range root.Pairs {
		key := *pair.Key
		switch i := slices.IndexFunc(paths, func(path string) bool { return strings.EqualFold(path, key.Text) }); {
		case i < 0:
			faults.Errorf(key.Position, "this lab does not let you change %s; you may change %s",
				yamlfile.Quote(key.Text), text.List(paths, "and"))
		case changes.Get(paths[i]) != nil:
			faults.Errorf(key.Position, "%s is set twice; keep one", paths[i])
		default:
			key.Text = paths[i]
			changes.Pairs = append(changes.Pairs, yamlfile.Pair{Key: &key, Value: pair.Value})
		}
	}
	return changes, faults.Err()
}

// A Value is a setting's current value, as one line of YAML.
type Value struct {
	exercise.Setting
	Now     string
	Changed bool
}

// Values returns each of the lab's settings. If the file cannot be read they are as at the start, with the error.
func (f *File) Values() ([]Value, error) {
	root, err := f.load()
	start, _ := f.parse(f.start())
	values := make([]Value, len(f.lab.Settings))
	for i, setting := range f.lab.Settings {
		values[i] = Value{Setting: setting, Now: setting.Value}
		if now := root.Get(setting.Path); now != nil && now.String() != start.Get(setting.Path).String() {
			values[i].Now, values[i].Changed = now.String(), true
		}
	}
	return values, err
}

// Set gives a setting a value, written as YAML; "" puts back the lab's own. A value that the setting does not take
// changes nothing. If the file cannot be written, the value still counts: see [File.SaveError].
func (f *File) Set(setting exercise.Setting, value string) error {
	value = cmp.Or(strings.TrimSpace(value), setting.Value)
	entry := setting.Path + ": " + value
	typed, err := yamlfile.Parse("the value", []byte(entry))
	if err == nil {
		err = f.check(setting.Path, typed)
	}
	if err != nil {
		return rejection(setting, value, err)
	}
	old, err := f.load()
	if err != nil {
		return err
	}
	content := replaceEntry(old, setting.Path, entry)
	if changed, err := f.parse(content); err != nil || !onlyChanged(old, changed, setting.Path, typed.Get(setting.Path)) {
		return fmt.Errorf("%s is laid out in a way that cannot be changed from here; use your editor", f.path)
	}
	f.unsaved, f.saveError = content, atomicfile.WritePrivate(f.path, []byte(content))
	return nil
}

// check takes a value that is right with the other settings as they were at the start, or as they are now. So neither
// a mistake in another line nor a setting that is still to be changed keeps the learner from a right value.
func (f *File) check(path string, typed *yamlfile.Node) error {
	if f.lab.Check == nil {
		return nil
	}
	err := f.lab.Check(typed)
	if err == nil {
		return nil
	}
	if now, unreadable := f.Changes(); unreadable == nil && f.lab.Check(now.With(path, typed.Get(path))) == nil {
		return nil
	}
	return err
}

// rejection gives the setting's range once. It leaves out a range that the loader gives, which may be that of another host.
func rejection(setting exercise.Setting, value string, err error) error {
	why := err.Error()
	if faults, placed := errors.AsType[yamlfile.Diagnostics](err); placed {
		why = faults[0].Message
	}
	if strings.Contains(why, "out of range") {
		why = value + " is out of range"
	} else if strings.Contains(why, "; choose from ") || strings.HasPrefix(why, "expected ") {
		why = "it does not take " + value
	}
	return fmt.Errorf("%s is not changed: %s.\nIt takes %s", setting.Path, why, setting.Takes)
}

// replaceEntry returns a file's text with the lines of one key replaced by an entry, or with the entry added.
func replaceEntry(root *yamlfile.Node, path, entry string) string {
	content := strings.TrimSuffix(root.Source.Text(), "\n")
	i := root.Index(path)
	if i < 0 {
		return content + "\n" + entry + "\n"
	}
	lines := strings.Split(content, "\n")
	key, end := root.Pairs[i].Key, len(lines)
	first := key.Line - 1
	if i+1 < len(root.Pairs) {
		end = max(root.Pairs[i+1].Key.Line-1, first+1)
	}
	var comments []string
	for _, line := range lines[first+1 : end] {
		if words := strings.TrimSpace(line); words == "" || words[0] == '#' {
			comments = append(comments, line)
		}
	}
	entry = strings.Repeat(" ", key.Column-1) + entry + trailingComment(lines[first])
	return strings.Join(slices.Concat(lines[:first], []string{entry}, comments, lines[end:]), "\n") + "\n"
}

// trailingComment returns the comment that ends a line, if any. A # starts one only where the line reads the same without it.
func trailingComment(line string) string {
	whole, err := yamlfile.Parse("", []byte(line))
	for at := 0; err == nil && at < len(line); at++ {
		if strings.HasPrefix(line[at:], " #") {
			if start, err := yamlfile.Parse("", []byte(line[:at])); err == nil && start.String() == whole.String() {
				return line[len(strings.TrimRight(line[:at], " ")):]
			}
		}
	}
	return ""
}

// onlyChanged reports whether a file differs from the old one in just the value of one path.
func onlyChanged(old, changed *yamlfile.Node, path string, value *yamlfile.Node) bool {
	others := func(n *yamlfile.Node) string {
		n = n.With(path, value)
		at := n.Index(path)
		n.Pairs = slices.Delete(n.Pairs, at, at+1)
		return n.String()
	}
	got := changed.Get(path)
	return got != nil && got.String() == value.String() && others(old) == others(changed)
}

// Create makes sure that the file is there for an editor to open, with any unsaved changes in it.
func (f *File) Create() error {
	content, err := f.read()
	if _, missing := os.Stat(f.path); err != nil || missing == nil && f.saveError == nil {
		return nil // The editor can show the file as it is, even if it has mistakes.
	}
	err = atomicfile.WritePrivate(f.path, []byte(content))
	if err == nil {
		f.saveError = nil
	}
	return err
}

package bank

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

//go:embed questions
var builtinFiles embed.FS

// The limits of a bank, beside those of package yamlfile for each file.
const (
	maxQuestions = 100_000
	maxBytes     = 64 << 20
	maxLines     = 2_000_000 // of one Markdown file
	// maxText keeps every screen quick to lay out. It is about fifteen pages.
	maxText = 32 << 10
)

// A Bank is a set of questions with distinct ids.
type Bank struct {
	Questions []*Question
	// Warnings says what was skipped or guessed in Markdown files.
	Warnings yamlfile.Diagnostics
}

// Builtin returns the bank that comes with the program, with its topics in the order of the course.
func Builtin() (*Bank, error) {
	l := newLoader()
	if err := l.readFolder(builtinFiles, "."); err != nil {
		return nil, err
	}
	topics := course.Topics()
	slices.SortStableFunc(l.questions, func(a, b *Question) int {
		return slices.Index(topics, a.Topic) - slices.Index(topics, b.Topic)
	})
	for _, q := range l.questions {
		q.Lesson = cmp.Or(q.Lesson, course.ByTopic(q.Topic).ID)
		q.builtin = true
	}
	return l.finish("the built-in bank")
}

// Load reads files, and the .yaml, .yml and .md files under folders, as one bank.
// Mistakes in the files come back as [yamlfile.Diagnostics]. Proofs are not run: see [Prove].
func Load(paths ...string) (*Bank, error) {
	l := newLoader()
	for _, name := range paths {
		info, err := os.Stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = fmt.Errorf("there is no file or folder %s", name)
		case err == nil && info.IsDir():
			err = l.readFolder(os.DirFS(name), name)
		case err == nil:
			err = l.readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name), name)
		}
		if err != nil {
			return nil, err
		}
	}
	return l.finish(strings.Join(paths, ", "))
}

// Parse reads one file's content as a bank. The name gives its form, and its topic unless it states one.
func Parse(name string, src []byte) (*Bank, error) {
	l := newLoader()
	l.read(name, src)
	return l.finish(name)
}

// A loader gathers the files of one bank.
type loader struct {
	faults, warnings yamlfile.Decoder
	questions        []*Question
	cases            map[string]*Case
	// members get their case studies after the last file is read, because any file can hold them.
	members []caseMember
	// stems counts the Markdown questions that have each id.
	stems map[string]int
	bytes int
	full  bool
}

type caseMember struct {
	question *Question
	id       string
	at       yamlfile.Position
}

func newLoader() *loader { return &loader{cases: map[string]*Case{}, stems: map[string]int{}} }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func isMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown") }
func isYAML(name string) bool     { return hasExtension(name, ".yaml", ".yml") }

func topicOf(name string) string {
	return oneLine(yamlfile.Escape(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))))
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func (l *loader) readFolder(folder fs.FS, shownAs string) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("in %s: %w", shownAs, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || strings.EqualFold(entry.Name(), "README.md") || !isYAML(name) && !isMarkdown(name):
			return nil
		}
		return l.readFile(folder, name, filepath.Join(shownAs, name))
	})
}

func (l *loader) readFile(folder fs.FS, name, shownAs string) error {
	file, err := folder.Open(name)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", shownAs, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Close()
	src, err := yamlfile.ReadAll(shownAs, file)
	if err != nil {
		return err
	}
	l.bytes += len(src)
	if l.bytes > maxBytes {
		return fmt.Errorf("with %s the bank is larger than the limit of %d MB; name fewer files", shownAs, maxBytes>>20)
	}
	l.read(shownAs, src)
	return nil
}

func (l *loader) add(q *Question) {
	switch {
	case len(l.questions) < maxQuestions:
		l.questions = append(l.questions, q)
	case !l.full:
		l.full = true
		l.faults.Errorf(q.at, "the bank has more than the limit of %s questions; split it", text.Count(maxQuestions))
	}
}

// read chooses the format by the file's extension. With any other extension, or for a pipe, it chooses by the content.
func (l *loader) read(name string, src []byte) {
	if isMarkdown(name) || !isYAML(name) && hasQuestionMarker.Match(src) {
		l.readMarkdown(name, src)
	} else {
		l.readYAML(name, src)
	}
}

// report adds an error to the faults: at its own positions if it has any, and otherwise at the given one.
func report(faults *yamlfile.Decoder, at yamlfile.Position, err error) {
	placed, _ := errors.AsType[yamlfile.Diagnostics](err)
	for _, fault := range placed {
		faults.Errorf(fault.Position, "%s", fault.Message)
	}
	if len(placed) == 0 {
		faults.Errorf(at, "%v", err)
	}
}

func (l *loader) finish(name string) (*Bank, error) {
	for _, member := range l.members {
		member.question.Case = l.cases[member.id]
		if member.question.Case == nil && !l.faults.Full() {
			l.faults.Errorf(member.at, "there is no case study %s; %s", yamlfile.Quote(member.id),
				suggest.Fix(member.id, slices.Sorted(maps.Keys(l.cases))))
		}
	}
	first := make(map[string]*Question, len(l.questions))
	for _, q := range l.questions {
		if earlier := first[q.ID]; earlier != nil && q.ID != "" {
			l.faults.Errorf(q.at, "the id %s is taken by %s:%d; give each question its own",
				q.ID, earlier.at.Source.Name(), earlier.at.Line)
		}
		first[q.ID] = q
	}
	if err := l.faults.Err(); err != nil {
		return nil, err
	}
	if len(l.questions) == 0 {
		return nil, errors.Join(l.warnings.Err(), fmt.Errorf(`%s has no questions; a bank is a .yaml file with "questions:", `+
			`a .md file with "Question:" lines, or a folder of them`, name))
	}
	return &Bank{Questions: l.questions, Warnings: l.warnings.Diagnostics()}, nil
}

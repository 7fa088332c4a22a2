package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Entry is a built-in scenario.
type Entry struct {
	Name  string // what [Open] takes
	Group string // the heading that it is listed under, which is its lesson
	Title string
}

// Catalogue lists the built-in scenarios, in the order in which one would learn them.
func Catalogue() []Entry { return slices.Clone(catalogue()) }

var catalogue = sync.OnceValue(func() (entries []Entry) {
	for _, lesson := range course.Lessons() {
		for _, name := range lesson.Topics {
			src, err := builtinSource(name)
			if err != nil { // This topic has only questions.
				continue
			}
			entry := Entry{Name: name, Group: lesson.String()}
			if root, err := yf.Parse(name, src); err == nil {
				entry.Title = oneLine(textOf(root.Get("title")))
			}
			entries = append(entries, entry)
		}
	}
	return entries
})

// IsBuiltIn reports whether a built-in scenario has this name.
func IsBuiltIn(name string) bool {
	_, err := builtinSource(name)
	return err == nil
}

func builtinSource(name string) ([]byte, error) { return builtin.ReadFile("builtin/" + name + ".yaml") }

// Open reads a built-in scenario by its name, or else a file by its path. For a file called fifo, write ./fifo.
func Open(nameOrPath string) (*File, error) {
	name := strings.ToLower(nameOrPath)
	if src, err := builtinSource(name); err == nil {
		return Parse(name, src)
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFoundError(nameOrPath)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(nameOrPath, file)
}

// notFoundError is a name that is neither a built-in scenario nor a file.
type notFoundError string

func (notFoundError) Unwrap() error { return fs.ErrNotExist }

func (e notFoundError) Error() string {
	name, fix := string(e), "simulate list shows the built-in ones"
	var names []string
	for _, entry := range catalogue() {
		names = append(names, entry.Name)
	}
	if _, err := os.Stat(name + ".yaml"); err == nil {
		fix = "did you mean " + name + ".yaml?"
	} else if closest := suggest.Closest(name, names); closest != "" {
		fix = "did you mean " + closest + "?"
	}
	return yf.Escape(fmt.Sprintf(`there is no file or built-in scenario "%s"; %s`, name, fix))
}

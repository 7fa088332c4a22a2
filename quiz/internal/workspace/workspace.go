// Package workspace is the learner's folder of code exercises: it writes one, finds it again, and notices a save.
//
// The folder has no file of settings. The names of its folders and files say what it is, so it can be moved, copied or cloned.
package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/sandbox"
)

// A Workspace is a folder with a folder in it for each exercise.
type Workspace struct {
	// Root is an absolute path.
	Root     string
	Language sandbox.Language
}

// FolderName is the name of an exercise's folder, such as 01-send.
func FolderName(e *code.Exercise) string { return fmt.Sprintf("%02d-%s", e.Number, e.ID) }

// Folder is the path of an exercise's folder.
func (w *Workspace) Folder(e *code.Exercise) string { return filepath.Join(w.Root, FolderName(e)) }

// Program is the path of the file that the learner edits.
func (w *Workspace) Program(e *code.Exercise) string {
	return filepath.Join(w.Folder(e), code.FileName(w.Language))
}

// Project is the path of an exercise's project file, which only C# has.
func (w *Workspace) Project(e *code.Exercise) string {
	return filepath.Join(w.Folder(e), e.ID+".csproj")
}

// Open returns the workspace in a folder, or nil if the folder has no exercise's program. Its language is the one that has
// most programs there, so that a stray file does not change it.
func Open(folder string) *Workspace {
	root, err := filepath.Abs(folder)
	if err != nil {
		return nil
	}
	var found *Workspace
	most := 0
	for _, language := range []sandbox.Language{sandbox.CSharp, sandbox.Python} {
		w, programs := &Workspace{root, language}, 0
		for _, e := range code.All() {
			if _, err := os.Lstat(w.Program(e)); err == nil {
				programs++
			}
		}
		if programs > most {
			found, most = w, programs
		}
	}
	return found
}

// Find returns the workspace that a path is in, or nil. If the path is in an exercise's folder, it returns that exercise too.
func Find(path string) (*Workspace, *code.Exercise) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, nil
	}
	if w := Open(path); w != nil {
		return w, nil
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		for _, e := range code.All() {
			if filepath.Base(path) != FolderName(e) {
				continue
			}
			if w := Open(filepath.Dir(path)); w != nil {
				return w, e
			}
		}
	}
	return nil, nil
}

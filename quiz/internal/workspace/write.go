package workspace

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/scenarios/course"
)

// RequirementsName is the file in the root of a Python workspace that lists the packages.
const RequirementsName = "requirements.txt"

var (
	//go:embed files/project.csproj
	project string
	// Requirements is what that file holds at first.
	//go:embed files/requirements.txt
	Requirements string
)

// A file is one that [Write] makes. Its path starts at the root.
type file struct{ path, content string }

// Written says what [Write] did. The paths start at the root.
type Written struct {
	*Workspace
	// IsNew says that the folder had no exercise before.
	IsNew       bool
	Added, Kept []string
}

// Write makes a workspace, or adds the files that one lacks. It never changes a file, and follows no link inside the folder.
// If something is in the way, it writes nothing.
func Write(folder string, language sandbox.Language) (*Written, error) {
	root, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	old, within := Find(root)
	switch {
	case within != nil:
		return nil, fmt.Errorf("%s is inside the exercises in %s; give that folder, or one outside it", folder, old.Root)
	case old != nil && old.Language != language:
		return nil, fmt.Errorf("%s has the exercises in %s; give another folder for %s", folder, old.Language.Name(), language.Name())
	}
	if err := checkRoot(folder); err != nil {
		return nil, err
	}
	written := &Written{Workspace: &Workspace{root, language}, IsNew: old == nil}
	files := written.files()
	for _, f := range files {
		if err := checkPlace(folder, f.path); err != nil {
			return nil, fmt.Errorf("%w; nothing was written. Move it away, or give another folder", err)
		}
	}
	for _, f := range files {
		path := filepath.Join(folder, f.path)
		switch err := create(path, f.content); {
		case err == nil:
			written.Added = append(written.Added, f.path)
		case errors.Is(err, fs.ErrExist):
			written.Kept = append(written.Kept, f.path)
		default:
			return nil, fmt.Errorf("cannot write %s: %w; give a folder in which you can write", path, cause(err))
		}
	}
	return written, nil
}

// checkRoot allows a link to a folder, since the learner named it.
func checkRoot(folder string) error {
	info, err := os.Stat(folder)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; give a folder, or a name for a new one", folder)
	}
	if _, linkErr := os.Lstat(folder); err != nil && linkErr == nil {
		return fmt.Errorf("%s is a link that leads nowhere; give a folder, or a name for a new one", folder)
	}
	return nil
}

// checkPlace refuses anything but a folder where a file's folder goes, and a folder or a broken link where the file goes.
func checkPlace(root, name string) error {
	if folder := filepath.Dir(name); folder != "." {
		path := filepath.Join(root, folder)
		info, err := os.Lstat(path)
		switch {
		case err != nil:
			return nil
		case info.Mode()&fs.ModeSymlink != 0:
			return fmt.Errorf("%s is a link, where an exercise's own folder must be", path)
		case !info.IsDir():
			return fmt.Errorf("%s is a file, where an exercise's folder must be", path)
		}
	}
	path := filepath.Join(root, name)
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("%s is a link that leads nowhere", path)
	case info.IsDir():
		return fmt.Errorf("%s is a folder, where a file must be", path)
	}
	return nil
}

// create writes a file unless its name is taken. It leaves no part of one, which a later run would keep as the learner's.
func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err := errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path)
		return err
	}
	return nil
}

// cause drops the operation and the path from a file's error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (w *Workspace) files() []file {
	files := []file{{"README.md", w.overview()}, {".gitignore", "bin/\nobj/\n.vs/\n"}}
	if w.Language == sandbox.Python {
		files = []file{files[0], {".gitignore", ".venv/\nvenv/\n__pycache__/\n"}, {RequirementsName, Requirements}}
	}
	for _, e := range code.All() {
		add := func(name, content string) { files = append(files, file{filepath.Join(FolderName(e), name), content}) }
		add(code.FileName(w.Language), e.Given(w.Language))
		add("README.md", w.taskPage(e))
		if w.Language == sandbox.CSharp {
			add(filepath.Base(w.Project(e)), project)
		}
	}
	return files
}

func (w *Workspace) overview() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# QueueLab exercises in %s\n\n", w.Language.Name())
	fmt.Fprintf(&b, "Each folder has a small program, `%s`, that is wrong or unfinished in one way. ", code.FileName(w.Language))
	b.WriteString("Run `quiz code` here, and edit the\nprogram. It runs again each time you save it. No Azure account is needed.\n\n")
	b.WriteString("To start an exercise again, delete its program and run `quiz code init .`\n\n")
	b.WriteString("| Exercise | After lesson |\n| --- | --- |\n")
	for _, e := range code.All() {
		fmt.Fprintf(&b, "| [%d. %s](%s/README.md) | %d |\n", e.Number, e.Title, FolderName(e), course.ByID(e.Lesson).Number)
	}
	return b.String()
}

func (w *Workspace) taskPage(e *code.Exercise) string {
	const page = "# Exercise %d: %s\n\n%s\n\nEdit `%s` while `quiz code %[1]d` runs. It also has the hints and a solution.\n\n" +
		"This is taught in %[5]s (`quiz learn %d`).\n"
	lesson := course.ByID(e.Lesson)
	return fmt.Sprintf(page, e.Number, e.Title, strings.TrimSpace(e.Task(w.Language)), code.FileName(w.Language), lesson, lesson.Number)
}

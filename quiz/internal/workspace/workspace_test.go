package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/sandbox"
)

var first = code.All()[0]

func written(t *testing.T, language sandbox.Language) *Workspace {
	t.Helper()
	w, err := Write(filepath.Join(t.TempDir(), "new", "folder"), language)
	require.NoError(t, err)
	require.True(t, w.IsNew)
	return w.Workspace
}

func put(t *testing.T, content string, path ...string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(path...)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(path...), []byte(content), 0o600))
}

// contents has the text of each file under a folder, and "" for anything else there.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	all := map[string]string{}
	require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		all[path] = string(content)
		return err
	}))
	return all
}

func TestEachExerciseGetsItsProgramAndItsTask(t *testing.T) {
	for _, language := range []sandbox.Language{sandbox.CSharp, sandbox.Python} {
		w := written(t, language)
		files := contents(t, w.Root)
		for _, e := range code.All() {
			assert.Equal(t, e.Given(language), files[w.Program(e)])
			assert.Contains(t, files[filepath.Join(w.Folder(e), "README.md")], e.Task(language))
			assert.NotContains(t, files[filepath.Join(w.Folder(e), "README.md")], "%!")
			assert.Equal(t, language == sandbox.CSharp, files[w.Project(e)] != "")
		}
		assert.Equal(t, language == sandbox.Python, files[filepath.Join(w.Root, RequirementsName)] != "")
	}
}

func TestWritingAgainAddsOnlyWhatIsMissing(t *testing.T) {
	w, second := written(t, sandbox.CSharp), code.All()[1]
	put(t, "my work", w.Program(first))
	put(t, "", w.Project(first))
	put(t, "my notes", w.Root, "README.md")
	before := contents(t, w.Root)
	require.NoError(t, os.Remove(w.Program(second)))

	again, err := Write(w.Root, sandbox.CSharp)
	require.NoError(t, err)
	assert.False(t, again.IsNew)
	assert.Equal(t, []string{filepath.Join(FolderName(second), "Program.cs")}, again.Added)
	assert.Equal(t, before, contents(t, w.Root))
}

func TestNothingIsWrittenIfSomethingIsInTheWay(t *testing.T) {
	last := FolderName(code.All()[len(code.All())-1])
	link := func(t *testing.T, target string, path ...string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(path...)), 0o700))
		if err := os.Symlink(target, filepath.Join(path...)); err != nil {
			t.Skip("this user cannot make links:", err)
		}
	}
	for want, prepare := range map[string]func(t *testing.T, root string){
		"is a file; give a folder":            func(t *testing.T, root string) { put(t, "mine", root) },
		"is a link that leads nowhere; give":  func(t *testing.T, root string) { link(t, "gone", root) },
		"is a file, where an exercise's":      func(t *testing.T, root string) { put(t, "mine", root, last) },
		"is a link, where an exercise's":      func(t *testing.T, root string) { link(t, "..", root, last) },
		"main.py is a link that leads":        func(t *testing.T, root string) { link(t, "../../outside", root, last, "main.py") },
		"is a folder, where a file must be":   func(t *testing.T, root string) { put(t, "mine", root, last, "README.md", "x") },
		"in C#; give another folder for Pyth": func(t *testing.T, root string) { put(t, "mine", root, last, "Program.cs") },
	} {
		t.Run(want, func(t *testing.T) {
			parent := t.TempDir()
			prepare(t, filepath.Join(parent, "root"))
			before := contents(t, parent)
			_, err := Write(filepath.Join(parent, "root"), sandbox.Python)
			assert.ErrorContains(t, err, want)
			assert.Equal(t, before, contents(t, parent))
		})
	}
}

func TestAWorkspaceIsFoundFromInside(t *testing.T) {
	w := written(t, sandbox.Python)
	put(t, "a stray file", w.Folder(first), "Program.cs")
	for path, want := range map[string]*code.Exercise{
		w.Root: nil, w.Folder(first): first, w.Program(first): first, filepath.Join(w.Folder(first), "bin", "Debug"): first,
	} {
		found, e := Find(path)
		assert.Equal(t, w, found, path)
		assert.Equal(t, want != nil, e != nil && e.ID == first.ID, path)
	}
	found, _ := Find(filepath.Dir(w.Root))
	assert.Nil(t, found)
	_, err := Write(w.Folder(first), sandbox.Python)
	assert.ErrorContains(t, err, "is inside the exercises")
}

func TestOnlyASaveOfASourceCounts(t *testing.T) {
	w := written(t, sandbox.CSharp)
	isSave := func(change func()) (saved bool) {
		old := w.Snapshot(first)
		change()
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			saved = w.AwaitSave(ctx, first, old)
		})
		return saved
	}
	for _, name := range []string{"obj/AssemblyInfo.cs", "bin/x.dll", ".Program.cs.swp", ".#Program.cs", "Program.cs~", "done.txt"} {
		assert.False(t, isSave(func() { put(t, "x", w.Folder(first), name) }), name)
	}
	for _, path := range []string{w.Program(first), w.Project(first), filepath.Join(w.Folder(first), "Helper.cs")} {
		assert.True(t, isSave(func() { put(t, "x", path) }), path)
	}
	assert.True(t, isSave(func() {
		backup, yesterday := w.Program(first)+".bak", time.Now().Add(-24*time.Hour)
		put(t, "y", backup)
		require.NoError(t, os.Chtimes(backup, yesterday, yesterday))
		require.NoError(t, os.Rename(backup, w.Program(first)))
	}), "an older file of the same size, by a rename")
}

package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/code"
)

// pollInterval is how often a folder is looked at. Polling also works in a container's or a network's folder, which
// sends no notice of a change.
const pollInterval = 100 * time.Millisecond

// A Snapshot has the names, sizes and times of an exercise's sources. A save changes it, by a write or by a rename.
type Snapshot string

// Snapshot leaves out what builds, editors and the program itself write.
func (w *Workspace) Snapshot(e *code.Exercise) Snapshot {
	extensions := []string{filepath.Ext(w.Program(e)), filepath.Ext(w.Project(e))}
	entries, _ := os.ReadDir(w.Folder(e)) // A run reports a missing folder.
	var b strings.Builder
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || !slices.Contains(extensions, filepath.Ext(name)) {
			continue
		}
		if info, err := os.Stat(filepath.Join(w.Folder(e), name)); err == nil {
			fmt.Fprintln(&b, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return Snapshot(b.String())
}

// AwaitSave waits until the sources differ from a snapshot, and have stopped changing: an editor may save in several steps.
// It reports false if the context ends first.
func (w *Workspace) AwaitSave(ctx context.Context, e *code.Exercise, old Snapshot) bool {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for latest := old; ; {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		now := w.Snapshot(e)
		if now != old && now == latest {
			return true
		}
		latest = now
	}
}

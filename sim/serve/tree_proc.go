//go:build unix && !darwin

package serve

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// parents gives the parent of each process that /proc shows.
func parents() map[int]int {
	all := map[int]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // The pattern is valid.
	for _, file := range files {
		var pid, parent int
		var state string
		stat, _ := os.ReadFile(file) // The process may have ended.
		// The line is "PID (NAME) STATE PARENT ...", and a name can hold any character.
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent); err == nil {
			_, _ = fmt.Sscan(string(stat), &pid)
			all[pid] = parent
		}
	}
	return all
}

//go:build unix

package serve

import (
	"os"
	"syscall"
)

const canSuspend = true

// treeSignal is what is done to a process and its descendants.
type treeSignal = syscall.Signal

const (
	terminateTree = syscall.SIGTERM
	killTree      = syscall.SIGKILL
	suspendTree   = syscall.SIGSTOP
)

// signalTree goes by parents, and not by a process group: the command shares ours, so that it can use the terminal.
func signalTree(root *os.Process, signal treeSignal) {
	// They are stopped first, so that none starts another, or sees another end. One may have ended, so errors are dropped.
	if root.Signal(syscall.SIGSTOP) != nil {
		return
	}
	tree := map[int]bool{root.Pid: true}
	for grew := true; grew; {
		grew = false
		for pid, parent := range parents() {
			if tree[parent] && !tree[pid] {
				_ = syscall.Kill(pid, syscall.SIGSTOP)
				tree[pid], grew = true, true
			}
		}
	}
	for pid := range tree {
		_ = syscall.Kill(pid, signal)
	}
	for pid := range tree {
		if signal == terminateTree {
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
	}
}

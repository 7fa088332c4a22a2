//go:build !unix

package serve

import (
	"os"
	"os/exec"
	"strconv"
)

const canSuspend = false

// treeSignal is what is done to a process and its descendants. Windows can only kill them.
type treeSignal int

const (
	terminateTree treeSignal = iota
	killTree
	suspendTree
)

func signalTree(root *os.Process, _ treeSignal) {
	// The process may have ended, so errors are dropped.
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root.Pid)).Run()
	_ = root.Kill()
}

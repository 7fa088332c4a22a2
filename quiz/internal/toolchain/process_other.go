//go:build !unix

package toolchain

import (
	"os/exec"
	"strconv"
)

func cancelWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run() }
}

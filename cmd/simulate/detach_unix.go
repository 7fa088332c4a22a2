//go:build unix

package main

import "syscall"

// withoutTerminal starts a process that cannot open /dev/tty, and so can neither read keys nor write on the screen.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

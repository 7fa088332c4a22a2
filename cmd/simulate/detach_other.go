//go:build !unix

package main

import "syscall"

// withoutTerminal changes nothing here: only the standard streams keep a process from the console.
func withoutTerminal() *syscall.SysProcAttr { return nil }

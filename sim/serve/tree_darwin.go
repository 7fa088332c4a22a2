package serve

import "golang.org/x/sys/unix"

// parents gives the parent of each process.
func parents() map[int]int {
	all := map[int]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // Without them, the command's own process is still signalled.
	for _, p := range processes {
		all[int(p.Proc.P_pid)] = int(p.Eproc.Ppid)
	}
	return all
}

package serve

import "os"

// Kill ends a process and all that it has started, as a crash does. It is for a caller that runs a client by itself.
func Kill(p *os.Process) { signalTree(p, killTree) }

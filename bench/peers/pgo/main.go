// Command pgo remakes the profiles that guide the compiler: that of simulate, and that of the Go baseline. From the top of
// the repository:
//
//	go run -C bench/peers ./pgo
//
// A stale profile only costs speed: the compiler passes over the calls in it that it no longer finds.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"time"
)

func main() {
	length := flag.Duration("time", 90*time.Second, "how long to train simulate; the baseline takes a quarter as long")
	root := flag.String("o", "../..", "the `folder` to write under, as if it were the top of the repository")
	flag.Parse()

	runtime.GOMAXPROCS(1) // With an idle core the collector would use it, and fill the profile.
	err := remake(filepath.Join(*root, "cmd/simulate/default.pgo"), simulateMix(), *length)
	if err == nil {
		err = remake(filepath.Join(*root, "bench/peers/models/heap/default.pgo"), baselineMix(), *length/4)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pgo:", err)
		os.Exit(1)
	}
}

func remake(path string, m mix, length time.Duration) error {
	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return err
	}
	err := m.play(length)
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	small, err := shrink(recorded.Bytes())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	fmt.Printf("%s: %d bytes\n", path, len(small))
	return os.WriteFile(path, small, 0o666)
}

package code

import (
	"strings"
	"sync"

	"example.com/queuelab/sim/kit/text"
)

// keptBytes is how much is kept of the start of a program's output, and of its end, where an error would be.
const keptBytes = 8 << 10

// output is what a program writes, with the middle left out if it is long.
type output struct {
	mutex      sync.Mutex
	start, end []byte
	leftOut    int64
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	n := min(len(p), keptBytes-len(o.start))
	o.start, o.end = append(o.start, p[:n]...), append(o.end, p[n:]...)
	if extra := len(o.end) - keptBytes; extra > 0 {
		o.end, o.leftOut = o.end[extra:], o.leftOut+int64(extra)
	}
	return len(p), nil
}

// count says how often a text is in what is kept.
func (o *output) count(s string) int {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return strings.Count(string(o.start)+string(o.end), s)
}

// String gives a line that is repeated many times only once.
func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	gap := ""
	if o.leftOut > 0 {
		gap = "\n[" + text.Size(o.leftOut) + " of output is left out]\n"
	}
	all := strings.ReplaceAll(strings.ToValidUTF8(string(o.start)+gap+string(o.end), "?"), "\r\n", "\n")
	repeated := func(line string, n int) string { return line + " [" + text.Times(n) + "]" }
	return strings.Join(countRepeats(strings.Split(all, "\n"), 4, repeated), "\n")
}

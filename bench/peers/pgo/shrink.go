package main

import (
	"bytes"

	"github.com/google/pprof/profile"
)

// shrink keeps what the compiler reads of a CPU profile: the last two frames of each sample, by function and line.
// File names, addresses and the binary's path go, so nothing is left of the machine.
func shrink(recorded []byte) ([]byte, error) {
	p, err := profile.ParseData(recorded)
	if err != nil {
		return nil, err
	}
	p.Mapping, p.TimeNanos, p.DurationNanos = nil, 0, 0
	for _, s := range p.Sample {
		s.Location = s.Location[:min(len(s.Location), 2)]
	}
	for _, l := range p.Location {
		l.Mapping, l.Address = nil, 0
	}
	for _, f := range p.Function {
		f.Filename, f.SystemName = "", ""
	}
	var small bytes.Buffer
	err = p.Compact().Write(&small)
	return small.Bytes(), err
}

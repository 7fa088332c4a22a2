package code

import "slices"

// Verdict is what came of one run of a program. Its texts are plain, and may quote what the program wrote or sent.
type Verdict struct {
	Goals []Goal
	// Messages says what happened to the messages, in a few lines.
	Messages []string
	// Output is what the program wrote to both of its streams. The middle of a long one is left out.
	Output string
	// Ending says how the program ended, or is "" if it ended by itself with no error.
	Ending string
}

// Goal is one thing that the program must bring about.
type Goal struct {
	ID, Text string
	Met      bool
	Why      string // what was seen instead; "" if it is met
}

// Passed reports whether every goal is met.
func (v *Verdict) Passed() bool {
	return !slices.ContainsFunc(v.Goals, func(g Goal) bool { return !g.Met })
}

package model

import "slices"

// Dependency holds the limits of a name in consumers' dependsOn, over all of them (key dependencies).
type Dependency struct {
	Name        string
	Concurrency int     // runs at once; 0: no limit
	Rate        float64 // runs begun in a second; 0: no limit
	Waits       bool    // whenFull: wait
}

// Path is where a scenario file keeps the dependency's limits, as the start of an [Override]'s path.
func (d *Dependency) Path() string { return "dependencies." + d.Name }

// HasLimit reports whether a run can find the dependency full.
func (d *Dependency) HasLimit() bool { return d.Concurrency > 0 || d.Rate > 0 }

// LimitsOf picks the dependencies with limits that the consumer uses, in the order of all.
func (c *Consumer) LimitsOf(all []Dependency) (used []*Dependency) {
	for i := range all {
		if d := &all[i]; d.HasLimit() && slices.Contains(c.DependsOn, d.Name) {
			used = append(used, d)
		}
	}
	return used
}

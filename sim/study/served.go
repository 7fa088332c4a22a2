package study

import (
	"slices"
	"strconv"

	"example.com/queuelab/sim/model"
)

// Served makes a comparison of one run on the wall clock, and checks the scenario's expectations against it. It has no
// cost: a test run says nothing of a month's traffic.
//
// A real client can give two entities one name, by deleting the first or by using both services. The second is then NAME#2.
func Served(scenario *model.Scenario, result *model.Result) *Comparison {
	s, r := *scenario, *result
	s.Until = model.Never // so that no message that is left counts as merely in progress
	if r.Variant != "" {
		s.Variant = r.Variant
	}
	r.Entities = slices.Clone(r.Entities)
	uses := map[string]int{}
	for i := range r.Entities {
		name := r.Entities[i].Name
		uses[name]++
		if uses[name] > 1 {
			r.Entities[i].Name += "#" + strconv.Itoa(uses[name])
		}
	}
	v := &Variant{Scenario: &s}
	v.add(&r)
	v.setChecks(s.Expect)
	return &Comparison{Variants: []*Variant{v}, Prices: DefaultPrices()}
}

package report

import "example.com/queuelab/sim/study"

// CheckedExpectation is an expectation and its figure, in the words of a report.
type CheckedExpectation struct {
	Name, Expected, Got string
	Holds               bool
}

// Expectations returns the sentence that counts a comparison's expectations, and each of them.
func Expectations(comparison *study.Comparison) (count string, each []CheckedExpectation) {
	for _, v := range comparison.Variants {
		for _, c := range v.Checks {
			each = append(each, CheckedExpectation{measureOf(c).name(), c.Text, checkedFigure(c), c.OK})
		}
	}
	return expectationCount(comparison), each
}

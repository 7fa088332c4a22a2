package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// ranking is the variants that have a figure for a measure, the highest first.
type ranking struct {
	measure
	variants []*study.Variant
}

func (vs variantList) rank(m measure) ranking {
	ranked := slices.DeleteFunc(slices.Clone(vs), func(v *study.Variant) bool { return !m.of(v).Known })
	slices.SortStableFunc(ranked, func(a, b *study.Variant) int { return cmp.Compare(m.of(b).Value, m.of(a).Value) })
	return ranking{m, ranked}
}

func (r ranking) ends() (highest, lowest *study.Variant) {
	return r.variants[0], r.variants[len(r.variants)-1]
}

// relativeGap is the difference between the highest and the lowest figure, as a share of the highest.
func (r ranking) relativeGap() float64 {
	if len(r.variants) < 2 {
		return 0
	}
	highest, lowest := r.ends()
	if r.figure(highest) == r.figure(lowest) {
		return 0
	}
	return 1 - r.of(lowest).Value/r.of(highest).Value
}

func (r ranking) figure(v *study.Variant) string { return r.format(r.of(v)) }

func (r ranking) isClear() bool { return len(r.variants) > 1 && r.differ(r.ends()) }

// differ reports whether two variants' figures differ by more than chance, as far as the replications can tell.
func (r ranking) differ(a, b *study.Variant) bool {
	if a.Replications == 1 || b.Replications == 1 {
		return r.figure(a) != r.figure(b)
	}
	return r.figure(a) != r.figure(b) && a.Difference(b, r.entity, r.metric).Clear()
}

// decidesAnExpectation reports whether some expectation is met by only one of the highest and the lowest figure.
func (r ranking) decidesAnExpectation() bool {
	highest, lowest := r.ends()
	for _, v := range r.variants {
		for _, check := range r.checksIn(v) {
			if check.MetBy(r.of(highest).Figure) != check.MetBy(r.of(lowest).Figure) {
				return true
			}
		}
	}
	return false
}

// highestHasExpectation reports whether the variant with the highest figure has an expectation of this measure.
func (r ranking) highestHasExpectation() bool {
	return len(r.variants) > 0 && r.checksIn(r.variants[0]) != nil
}

// repeats reports whether c adds nothing to the other ranking. That is so if their metrics say the same thing, if c
// only counts the messages that escaped the other's harm, or if the gaps between the variants are the same in both.
func (r ranking) repeats(other ranking) bool {
	if representative(r.metric) == representative(other.metric) && (r.entity == other.entity || r.entity == "" || other.entity == "") {
		return true
	}
	remainder := r.measure == overall(model.Completed) || r.measure == overall(model.Enqueued)
	otherIsHarm := slices.Contains(harms, other.metric) && other.metric != model.OutOfOrder
	if remainder && (otherIsHarm || slices.Contains(unhandled, other.metric)) {
		return true
	}
	standsAlone := slices.Contains(unhandled, r.metric) || slices.Contains(harms, r.metric) && r.metric != model.LockLost
	if r.metric.Unit() != other.metric.Unit() || standsAlone && r.metric != other.metric {
		return false
	}
	return !slices.ContainsFunc(r.variants, func(v *study.Variant) bool {
		gap := func(m measure) float64 { return math.Abs(m.of(v).Value - m.of(r.variants[0]).Value) }
		return math.Abs(gap(r.measure)-gap(other.measure)) > 1e-6
	})
}

// groups puts together the variants whose figures read the same, or are within a share of the group's highest.
func (r ranking) groups(within float64) (groups [][]*study.Variant) {
	for _, v := range r.variants {
		last := len(groups) - 1
		if last >= 0 && (r.figure(groups[last][0]) == r.figure(v) || r.of(v).Value > (1-within)*r.of(groups[last][0]).Value) {
			groups[last] = append(groups[last], v)
		} else {
			groups = append(groups, []*study.Variant{v})
		}
	}
	return groups
}

// groupsForSentence returns few enough groups for one sentence. If it must, it keeps only the highest and the lowest,
// and counts the variants between them.
func (r ranking) groupsForSentence() (groups [][]*study.Variant, between int) {
	const easyToRead, maxGroups, near = 4, 6, 0.05
	groups = r.groups(0)
	if merged := r.groups(near); len(groups) > easyToRead && len(merged) > 1 {
		groups = merged
	}
	if len(groups) <= maxGroups {
		return groups, 0
	}
	groups = r.groups(0)
	between = len(slices.Concat(groups[1 : len(groups)-1]...))
	return slices.Delete(groups, 1, len(groups)-1), between
}

// describe puts a ranking in a sentence: "37 messages were lost with “a”, and none with “b” or “c”."
func (f finder) describe(r ranking) string {
	groups, between := r.groupsForSentence()
	var parts, alike []string
	for i, group := range groups {
		figure, conjunction := r.figure(group[0]), "and"
		if lowest := r.figure(group[len(group)-1]); lowest != figure {
			figure, group = lowest+" to "+figure, slices.Clone(group)
			slices.Reverse(group)
		}
		if i == 0 {
			figure = r.clause(figure)
		} else {
			figure = r.shortFigure(figure, r.of(groups[i][0]).Value)
		}
		if figure == "none" || figure == "never" {
			conjunction = "or"
		}
		names := listFew(quotedNames(group), conjunction)
		if i == len(groups)-1 && len(group) > 3 && between == 0 && len(r.variants) == len(f.variants) {
			names = "the other " + countInWords(len(group))
		}
		parts = append(parts, figure+" with "+names)
		if i > 0 && between == 0 && len(groups) > 2 && !r.differ(groups[i-1][0], groups[i][0]) && alike == nil {
			alike = quotedNames([]*study.Variant{groups[i-1][0], groups[i][0]})
		}
	}
	clause := strings.Join(parts[:len(parts)-1], ", ") + ", and " + parts[len(parts)-1]
	if between > 0 {
		clause += "; the other " + countInWords(between) + " are between these"
	}
	if alike != nil {
		clause += "; between " + text.List(alike, "and") + " there is no clear difference"
	}
	if r.metric.Unit() == model.Dollars {
		clause += pricesSuffix(f.prices)
	}
	return sentence(clause)
}

// describeAll gives a figure that is about the same with every variant.
func (r ranking) describeAll() string { return sentence(r.clause(r.span()) + " with every variant") }

// describeSome gives a figure that only some variants have, and that is about the same with those.
func (r ranking) describeSome() string {
	return sentence(r.clause(r.span()) + " with " + listFew(quotedNames(r.variants), "and"))
}

// span writes the range of the figures.
func (r ranking) span() string {
	highest, lowest := r.ends()
	if r.figure(highest) == r.figure(lowest) {
		return r.figure(highest)
	}
	return r.figure(lowest) + " to " + r.figure(highest)
}

package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/queuelab/sim/model"
)

// failureAllowance is how far the answer's share of failed messages may be above the sweep's lowest: 0.1 points.
const failureAllowance = 0.001

// Failures lists the metrics that count failed messages.
func Failures() []model.Metric {
	return []model.Metric{model.SendFailed, model.Lost, model.Expired, model.DeadLettered}
}

// Objection is why a point cannot be the answer, whatever the requirements.
type Objection uint8

// The objections.
const (
	noObjection Objection = iota
	Overload
	MoreFailures // than the allowance
)

// String is the objection's name in JSON and CSV.
func (o Objection) String() string { return [...]string{"", "overloaded", "failures"}[o] }

// Qualifies reports whether the point could be the answer.
func (p *Point) Qualifies() bool { return p.Objection == noObjection && p.Meets() }

// failedShare gives the failures that no requirement bounds, as a share of the offered messages.
func failedShare(v *Variant, requirements []model.Expectation) float64 {
	offered := v.Estimate("", model.Offered).Value
	if offered == 0 {
		return 0
	}
	bounded := func(entity string, m model.Metric) bool {
		return slices.ContainsFunc(requirements, func(r model.Expectation) bool { return r.Entity == entity && r.Metric == m })
	}
	failed := 0.0
	for _, m := range Failures() {
		if bounded("", m) {
			continue
		}
		failed += v.Estimate("", m).Value
		for i := range v.First.Entities {
			if e := &v.First.Entities[i]; e.Kind.CountsInVariant() && bounded(e.Name, m) {
				failed -= v.Estimate(e.Name, m).Value
			}
		}
	}
	return max(failed, 0) / offered
}

// lowestFailedShare is the share of messages that fail at the best of the points. A point may have few failures only
// because it has handled few messages. So one that is overloaded or far behind is left out, and the share of one that
// is a little behind is scaled up.
func (s *Sweep) lowestFailedShare() float64 {
	const farBehind = 0.1
	unfinished := func(p *Point) float64 {
		unsent := p.Estimate(model.SendPending).Value
		return (p.Estimate(model.Pending).Value + unsent) / max(p.Estimate(model.Enqueued).Value+unsent, 1)
	}
	minUnfinished, lowest := 1.0, math.Inf(1)
	for i := range s.Points {
		if p := &s.Points[i]; !p.Overloaded {
			minUnfinished = min(minUnfinished, unfinished(p))
		}
	}
	for i := range s.Points {
		p := &s.Points[i]
		if behind := unfinished(p) - minUnfinished; !p.Overloaded && behind <= farBehind {
			lowest = min(lowest, p.FailedShare/(1-behind))
		}
	}
	return lowest
}

func (s *Sweep) chooseBest() error {
	if s.Goal == nil && len(s.Require) == 0 {
		return nil
	}
	const roundingError = 1e-12
	maxFailed := s.lowestFailedShare() + failureAllowance + roundingError
	var meeting []*Point
	for i := range s.Points {
		p := &s.Points[i]
		if p.Overloaded {
			p.Objection = Overload
		} else if p.FailedShare > maxFailed {
			p.Objection = MoreFailures
		}
		if p.Meets() {
			meeting = append(meeting, p)
		}
	}
	score := s.scorer()
	slices.SortStableFunc(meeting, func(a, b *Point) int { return cmp.Compare(score(a), score(b)) })
	best := slices.IndexFunc(meeting, (*Point).Qualifies)
	if best < 0 {
		s.PassedOver, s.Closest = meeting, s.closest()
		return nil
	}
	s.PassedOver, s.Best = meeting[:best], meeting[best]
	if math.IsInf(score(s.Best), 1) {
		return fmt.Errorf("%s is null at every setting that could be the answer, so none has the least or the most; %s",
			s.Goal.Metric, fixForNull(s.Goal.Metric))
	}
	return nil
}

// fixForNull says what to change so that a metric has a value.
func fixForNull(m model.Metric) string {
	switch m {
	case model.RoundTripMean, model.RoundTripP99:
		return "have a handler send with reply: true to a queue that a consumer reads, or choose another metric"
	default:
		return "give the messages a consumer that handles them, or choose another metric"
	}
}

// checkCost refuses a run that lacks the cost which the goal compares. Ranking it last could choose a more expensive one.
func (g *Goal) checkCost(s *model.Scenario, r *model.Result) error {
	switch {
	case g == nil || g.Path != "" || g.Metric.Unit() != model.Dollars || r.Metrics.Get(g.Metric).Known:
		return nil
	case g.Metric == model.ComputeCost && !s.PricesCompute():
		return errors.New("computeCost is null, as no consumer has a price; set pricePerHour on the consumer")
	case g.Metric == model.CostPerMillion && onPremium(s):
		return errors.New(
			"costPerMillion is null, as Premium bills by time; compare cost instead, and set until if the messages are one burst")
	case r.Sending.Messages == 0:
		return fmt.Errorf("%s is null, as no message is sent; add a producer, or set until and compare cost", g.Metric)
	}
	return errors.New("cost is null, as all the messages are sent at once; set until to the time between bursts, " +
		"give the producer a rate, or compare costPerMillion instead")
}

// closest prefers a point with no objection, then the one that misses by least, then the shortest overloaded backlog.
func (s *Sweep) closest() *Point {
	rank := func(p *Point) []float64 {
		if p.Objection == noObjection {
			return []float64{0, p.shortfall()}
		}
		return []float64{1, p.shortfall(), p.FailedShare, p.Estimate(model.PeakBacklog).Value}
	}
	closest := &s.Points[0]
	for i := range s.Points {
		if p := &s.Points[i]; slices.Compare(rank(p), rank(closest)) < 0 {
			closest = p
		}
	}
	return closest
}

// scorer ranks points by the goal, the lowest first. One with no figure comes last.
func (s *Sweep) scorer() func(*Point) float64 {
	if s.Goal == nil {
		return func(*Point) float64 { return 0 }
	}
	sign := 1.0
	if s.Goal.Maximize {
		sign = -1
	}
	if s.Goal.Path != "" {
		a, byValue := s.goalAxis(), map[string]float64{}
		numbers, _ := s.Axes[a].Numbers()
		for i, value := range s.Axes[a].Values {
			byValue[value] = sign * numbers[i]
		}
		return func(p *Point) float64 { return byValue[p.Values[a]] }
	}
	return func(p *Point) float64 {
		if e := p.Estimate(s.Goal.Metric); e.Known {
			return sign * e.Value
		}
		return math.Inf(1)
	}
}

// shortfall adds up the misses. Each is relative to its limit and counts for less than 1, so that seconds, dollars
// and messages weigh alike.
func (p *Point) shortfall() float64 {
	total := 0.0
	for _, c := range p.Checks {
		switch {
		case c.OK:
		case !c.Got.Known || !c.Want.Known:
			total++
		default:
			miss := math.Abs(c.Got.Value - c.Want.Value)
			if c.Want.Value != 0 {
				miss /= math.Abs(c.Want.Value)
			}
			total += miss / (1 + miss)
		}
	}
	return total
}

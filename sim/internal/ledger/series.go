package ledger

import (
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/model"
)

const (
	maxPoints = 240
	firstStep = time.Second / 512 // so that doubling leads to whole seconds
)

// series follows the variant, or one entity, in equal steps, which double in length whenever there would be too many.
type series struct {
	step    time.Duration
	past    []model.Point
	current model.Point
	ends    time.Duration // of the current step
}

func newSeries() series { return series{step: firstStep, ends: firstStep} }

// pass notes that an instant has ended with this backlog, which then stands until next.
func (s *series) pass(next time.Duration, backlog int64) {
	if backlog > s.current.Backlog {
		s.current.Backlog = backlog
	}
	if next >= s.ends {
		s.stepTo(next, backlog)
	}
}

func (s *series) stepTo(next time.Duration, backlog int64) {
	points := append(s.past, s.current)
	for next/s.step >= maxPoints {
		if len(points)%2 == 1 {
			points = append(points, model.Point{})
		}
		for i := range len(points) / 2 {
			a, b := points[2*i], points[2*i+1]
			points[i] = model.Point{
				Backlog: max(a.Backlog, b.Backlog), Offered: a.Offered + b.Offered, Succeeded: a.Succeeded + b.Succeeded,
			}
		}
		points = points[:len(points)/2]
		s.step *= 2
	}
	last := int(next / s.step)
	for len(points) <= last {
		var p model.Point
		if time.Duration(len(points))*s.step < next {
			p.Backlog = backlog
		}
		points = append(points, p)
	}
	s.past, s.current = points[:last], points[last]
	s.ends = engine.Add(time.Duration(last)*s.step, s.step)
}

// until returns the series with its backlog standing up to and including the last instant. It works on a copy.
func (s series) until(last time.Duration, backlog int64) model.Series {
	s.past = slices.Clone(s.past)
	s.pass(last, backlog)
	s.current.Backlog = max(s.current.Backlog, backlog)
	return model.Series{Step: s.step, Points: append(s.past, s.current)}
}

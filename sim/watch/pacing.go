package watch

import (
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// maxTourEvents bounds each reading of a run that plans a tour.
const maxTourEvents = 300_000

// planTour reads the runs that are shown twice: to choose a message, and to collect its steps.
func (p *player) planTour() {
	keys := keyEvents(p.focus, p.figures[0])
	var others []keyEvent
	for _, f := range p.figures {
		others = append(others, keyEventOf(f))
	}
	var surveys []*survey
	var readings []reading
	for _, source := range p.shown {
		s := newSurvey(keys, others)
		surveys = append(surveys, s)
		readings = append(readings, reading{
			source: p.sources[source], names: topology.New(), maxEvents: maxTourEvents, observe: capped(s.observe),
			finish: func(b *playback, isWhole bool) {
				s.seenTo = model.Never
				if !isWhole {
					s.seenTo = b.now()
				}
			},
		})
	}
	p.readAhead(readings, func() { p.followSubject(surveys) })
}

func (p *player) followSubject(surveys []*survey) {
	chosen := chooseSubject(surveys, p.options.Message)
	isWhole := !slices.ContainsFunc(surveys, func(s *survey) bool { return s.seenTo != model.Never })
	hasMatches := slices.ContainsFunc(surveys, func(s *survey) bool { return s.matches > 0 })
	plan := p.newPlanner(&tour{keys: surveys[0].keys})
	if !isWhole && !hasMatches && len(plan.keys) > 0 && (chosen.id == "" || chosen.id != p.options.Message) {
		plan.add(fastUntil, p.length(), searchTime)
		p.startTour(plan.tour)
		return
	}
	if wanted := p.options.Message; wanted != "" && chosen.id != wanted {
		p.notice = "No message " + text.Safe(wanted) + " is sent here, so another is followed."
		if !isWhole {
			p.notice = "Message " + text.Safe(wanted) + " is not among the first. Press s for its story."
		}
	}
	last := p.length()
	if isWhole && !slices.ContainsFunc(p.figures, movesUnseen) {
		last = 0
		for _, s := range surveys {
			last = max(last, s.last)
		}
	}
	steps := map[int][]step{}
	var readings []reading
	for _, source := range p.shown {
		f := newFollower(topology.New(), chosen, plan.keys, p.figures[0])
		readings = append(readings, reading{
			source: p.sources[source], names: f.names, maxEvents: maxTourEvents, observe: capped(f.observe),
			finish: func(*playback, bool) { steps[source] = f.steps },
		})
	}
	p.readAhead(readings, func() {
		plan.subject, plan.stops = chosen.id, groupSteps(steps, min(p.length()/200, 100*time.Millisecond))
		if len(plan.stops) > 0 {
			plan.addOpening(plan.stops[0].at)
			plan.hurry(fastAhead, opening, plan.stops[0].at, maxMoveTime)
			plan.addStops(chosen.point())
		}
		plan.addRest(last, p.firstEnd(), p.length())
		p.startTour(plan.tour)
	})
}

// capped passes on no more events than a tour reads, because a reading stops only at the end of an instant.
func capped(observe func(model.Event)) func(model.Event) {
	left := maxTourEvents
	return func(e model.Event) {
		if left > 0 {
			observe(e)
		}
		if e.Definition == nil {
			left--
		}
	}
}

// movesUnseen reports whether a figure can change at other times than those of the events behind it.
func movesUnseen(f model.FocusFigure) bool {
	return eventsBehind[f.Metric] == "" || f.Metric == model.Pending || f.Metric.Unit() != model.Count
}

func (p *player) firstEnd() time.Duration {
	end := model.Never
	for _, run := range p.shownPreviews() {
		end = min(end, run.length)
	}
	return end
}

func (p *player) newPlanner(t *tour) *planner { return &planner{tour: t, usual: p.usualSpeed()} }

func (p *player) startTour(t *tour) {
	p.tour = t
	t.locate(p.clock)
}

// presentLeg reports false if the run plays at one speed.
func (p *player) presentLeg() (leg, bool) {
	if !p.isPaced {
		return leg{}, false
	}
	return p.tour.present()
}

// play lets some wall time pass, at the speed of each leg in turn.
func (p *player) play(elapsed time.Duration, timeIsUp deadline) {
	for l, ok := p.presentLeg(); ok && elapsed > 0 && !p.isOver(); l, ok = p.presentLeg() {
		t := p.tour
		p.showsSteps = true
		if l.until > l.from {
			p.speed = l.speed()
		}
		part := min(elapsed, l.wall-t.spent)
		elapsed, t.spent = elapsed-part, t.spent+part
		until := l.until
		if t.spent < l.wall {
			until = min(engine.Add(l.from, seconds(t.spent.Seconds()*l.speed())), l.until)
		}
		p.sighted = nil
		isReached := p.advance(max(until, p.clock), func() bool { return p.sighted != nil }, timeIsUp)
		switch {
		case p.sighted != nil:
			p.stopAtSighting()
			return
		case !isReached || t.spent < l.wall:
			return
		}
		t.leg, t.spent = t.leg+1, 0
	}
	if _, ok := p.presentLeg(); !ok {
		if p.isPaced {
			p.speed = p.usualSpeed()
		}
		p.advance(engine.Add(p.clock, p.runTime(elapsed)), never, timeIsUp)
	}
}

// isOver reports whether the runs have ended, and their last steps have been shown. A run may end at time 0.
func (p *player) isOver() bool {
	if !p.ended() || p.isPaced && p.tour == nil && p.clock == 0 {
		return false
	}
	l, ok := p.presentLeg()
	hasStepsLeft := ok && (l.pace == slow || l.stops < len(p.tour.stops))
	return !hasStepsLeft || !p.showsSteps && p.clock > 0
}

// lookOut watches the events of a pane for the first that matters, if looking ahead did not reach it.
func (p *player) lookOut(source int, v *runView, e *model.Event) {
	l, ok := p.presentLeg()
	if !ok || p.sighted != nil || p.job != nil || l.pace != fastUntil {
		return
	}
	if slices.ContainsFunc(p.tour.keys, func(k keyEvent) bool { return k.matches(e) }) {
		f := newFollower(v.Topology, subject{}, p.tour.keys, p.figures[0])
		sentence, tone := f.sentence(e, true, 0)
		seen := step{note: note{at: e.At, text: text.Safe(sentence), tone: tone, message: e.Message}}
		p.sighted = &stop{e.At, map[int][]step{source: {seen}}}
	}
}

func (p *player) stopAtSighting() {
	plan := p.newPlanner(&tour{stops: []stop{*p.sighted}})
	for _, steps := range p.sighted.steps {
		plan.subject = steps[0].message
	}
	plan.add(fastAhead, p.clock, searchTime) // for a replay
	plan.addStops(0)
	plan.addRest(p.length(), p.firstEnd(), p.length())
	p.tour, p.sighted = plan.tour, nil
	p.tour.leg = 1
}

// chooseSpeed leaves the pacing for one speed: a step up or down from the present or the usual one, whichever is further.
func (p *player) chooseSpeed(factor float64) {
	from := p.speed
	if p.isPaced && factor > 1 {
		from = max(from, p.usualSpeed())
	} else if p.isPaced {
		from = min(from, p.usualSpeed())
	}
	p.speed, p.speedChosen, p.isPaced = roundSpeed(from*factor), true, false
}

// resumePacing undoes a choice of speed.
func (p *player) resumePacing() {
	if len(p.crashes) > 0 {
		p.notice = "Your crash has changed the run. Restart (r) for automatic speed."
		return
	}
	p.speed, p.speedChosen, p.isPaced = p.usualSpeed(), false, true
	p.relocate(p.clock)
}

// relocate follows a jump of the clock that was to go as far as a time.
func (p *player) relocate(until time.Duration) {
	p.showsSteps = false
	switch {
	case p.tour == nil:
	case p.ended():
		p.tour.locate(until)
	default:
		p.tour.locate(p.clock)
	}
}

// isFollowing reports whether the panes tell the steps of one message, and not all notable events.
func (p *player) isFollowing() bool {
	l, ok := p.presentLeg()
	return ok && p.showsSteps && l.pace < steady
}

// stepsOf gives a source's steps so far, and how many of them are new.
func (p *player) stepsOf(source int) (steps []step, fresh int) {
	if !p.isPaced || !p.showsSteps || p.tour == nil {
		return nil, 0
	}
	stops := p.tour.stops
	if l, ok := p.presentLeg(); ok {
		stops = stops[:l.stops]
	}
	for _, s := range stops {
		steps, fresh = append(steps, s.steps[source]...), len(s.steps[source])
	}
	if !p.isFollowing() {
		fresh = 0
	}
	return steps, fresh
}

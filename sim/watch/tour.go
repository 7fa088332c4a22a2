package watch

import (
	"slices"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// How long the parts of a tour take on the wall clock.
const (
	openingTime   = 3 * time.Second // to read the situation
	timeToPoint   = 7 * time.Second // the steps before the event that matters share this, if they can be read in it
	minReadTime   = 1500 * time.Millisecond
	maxReadTime   = 3500 * time.Millisecond
	repeatTime    = 900 * time.Millisecond // for a step that differs from the last only by a number
	readPerColumn = 45 * time.Millisecond
	minMoveTime   = 400 * time.Millisecond // from one step to the next
	maxMoveTime   = 1500 * time.Millisecond
	maxRestTime   = 20 * time.Second // for all that follows the steps
	aloneTime     = 5 * time.Second
	quietEndTime  = 3 * time.Second
	searchTime    = 6 * time.Second // for a whole run, if the event that matters is too far ahead to be known
)

// pace is how fast a leg plays, and why. Those before steady follow a message.
type pace uint8

const (
	opening   pace = iota
	slow           // a step is being read
	fastAhead      // to the next step
	fastUntil      // an event that matters comes
	steady
	fastAlone // one side has ended long before the other
	fastToEnd // no event that matters is left
)

// leg is a stretch of the run that plays at one speed. If it has no length, the clock stands still.
type leg struct {
	pace        pace
	from, until time.Duration
	wall        time.Duration
	stops       int // how many of the tour's stops have been reached
}

func (l leg) speed() float64 { return (l.until - l.from).Seconds() / l.wall.Seconds() }

// stop is a time at which a tour shows new steps.
type stop struct {
	at    time.Duration
	steps map[int][]step // by source
}

// A tour plays a run so that its point can be seen: it follows one message slowly, and passes quickly through the rest.
type tour struct {
	subject string
	keys    []keyEvent
	stops   []stop
	legs    []leg

	leg   int           // the present one; len(legs) after the last
	spent time.Duration // on it
}

// groupSteps puts steps that are close in time into one stop, as far as they can be read together.
func groupSteps(steps map[int][]step, window time.Duration) (stops []stop) {
	const maxColumns = 95
	for at := time.Duration(0); ; {
		first := model.Never
		for _, rest := range steps {
			if len(rest) > 0 {
				first = min(first, rest[0].at)
			}
		}
		if first == model.Never {
			return stops
		}
		taken := map[int][]step{}
		for source, rest := range steps {
			n, columns, hasKind := 0, 0, map[model.EventKind]bool{}
			for ; n < len(rest) && rest[n].at-first <= window && !hasKind[rest[n].kind]; n++ {
				columns += text.Width(rest[n].text)
				if n > 0 && columns > maxColumns {
					break
				}
				hasKind[rest[n].kind], at = true, max(at, rest[n].at)
			}
			taken[source], steps[source] = rest[:n], rest[n:]
		}
		stops = append(stops, stop{at, taken})
	}
}

// readTime is how long a stop should be shown. A sentence that both sides have is read once.
func (s stop) readTime() (wall time.Duration) {
	seen, isRepeat := map[string]bool{}, true
	for _, steps := range s.steps {
		for _, step := range steps {
			if !seen[step.text] {
				wall += time.Duration(text.Width(step.text)) * readPerColumn
			}
			seen[step.text], isRepeat = true, isRepeat && step.isRepeat
		}
	}
	if isRepeat {
		return repeatTime
	}
	return min(max(wall, minReadTime), maxReadTime)
}

// planner lays out the legs of a tour, one after another.
type planner struct {
	*tour
	usual   float64 // the speed at which the run takes about a minute
	reached int     // stops
	clock   time.Duration
}

func (p *planner) usualTime(until time.Duration) time.Duration {
	return seconds((until - p.clock).Seconds() / p.usual)
}

func (p *planner) add(pace pace, until, wall time.Duration) {
	p.legs = append(p.legs, leg{pace, p.clock, until, max(wall, 1), p.reached})
	p.clock = until
}

// hurry goes to a time in at most maxWall. If the usual speed is enough for that, the leg has the pace otherwise.
func (p *planner) hurry(pace, otherwise pace, until, maxWall time.Duration) {
	switch wall := p.usualTime(until); {
	case until <= p.clock:
	case wall > maxWall:
		p.add(pace, until, maxWall)
	default:
		p.add(otherwise, until, max(wall, minMoveTime))
	}
}

func (p *planner) addOpening(until time.Duration) {
	p.add(opening, min(until, seconds(openingTime.Seconds()*p.usual)), openingTime)
}

// addStops plays each stop for as long as it takes to read. The legs before the point are then shortened to share a
// budget, so that it comes soon.
func (p *planner) addStops(point time.Duration) {
	first := len(p.legs)
	var shortest []time.Duration // for each leg before the point
	for i, s := range p.stops {
		p.reached = i + 1
		if i == len(p.stops)-1 {
			p.add(slow, s.at, maxReadTime)
			break
		}
		wall, next, begin := s.readTime(), p.stops[i+1].at, len(p.legs)
		if max(next-s.at, 2*p.usualTime(next)) <= wall { // So little time passes that the picture can move as one reads.
			p.add(slow, next, wall)
		} else {
			p.add(slow, s.at, wall)
			p.hurry(fastAhead, slow, next, maxMoveTime)
		}
		if s.at < point {
			shortest = append(shortest, min(wall, max(minReadTime, wall*3/5)))
			shortest = append(shortest, slices.Repeat([]time.Duration{minMoveTime}, len(p.legs)-begin-1)...)
		}
	}
	shortenLegs(p.legs[first:first+len(shortest)], shortest, timeToPoint)
}

// shortenLegs takes the same share of each leg's spare time, until they fit in the total or none has any left.
func shortenLegs(legs []leg, shortest []time.Duration, total time.Duration) {
	var spare time.Duration
	for i, l := range legs {
		total, spare = total-shortest[i], spare+l.wall-shortest[i]
	}
	if spare <= max(total, 0) {
		return
	}
	kept := max(total, 0).Seconds() / spare.Seconds()
	for i := range legs {
		legs[i].wall = shortest[i] + seconds((legs[i].wall-shortest[i]).Seconds()*kept)
	}
}

// addRest plays on to the last event that matters, and then quickly to the end. After firstEnd, one side plays alone.
func (p *planner) addRest(last, firstEnd, length time.Duration) {
	if firstEnd > last/2 {
		firstEnd = last
	}
	if firstEnd > p.clock {
		p.add(steady, firstEnd, min(p.usualTime(firstEnd), maxRestTime))
	}
	p.hurry(fastAlone, steady, last, aloneTime)
	p.hurry(fastToEnd, steady, length, quietEndTime)
}

// locate goes to the leg in which a time falls. Steps at that very time count as seen, except at the start.
func (t *tour) locate(clock time.Duration) {
	t.leg, t.spent = 0, 0
	for clock > 0 && t.leg < len(t.legs) && t.legs[t.leg].until <= clock {
		t.leg++
	}
	if l, ok := t.present(); ok && clock > l.from {
		t.spent = seconds((clock - l.from).Seconds() / l.speed())
	}
}

func (t *tour) present() (leg, bool) {
	if t == nil || t.leg >= len(t.legs) {
		return leg{}, false
	}
	return t.legs[t.leg], true
}

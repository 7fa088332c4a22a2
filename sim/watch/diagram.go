package watch

import (
	"math"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// detail is how much room each part of the diagram gets. A pane takes the first that fits.
type detail uint8

const (
	spaced       detail = iota // as perHandler, with empty rows between the parts
	perHandler                 // a row for each handler and each state
	perInstance                // a row for each instance and each state
	perConsumer                // a row for each consumer and each state
	briefQueues                // a row for each instance and each entity
	briefAll                   // a row for each consumer and each entity
	detailLevels               // their number
)

// isBrief reports whether an entity gets one row, and not one for each state.
func (d detail) isBrief() bool { return d == briefQueues || d == briefAll }

func (d detail) showsHandlers() bool { return d == spaced || d == perHandler }

// showsBuffers reports whether a worker's buffer and sessions get rows of their own.
func (d detail) showsBuffers() bool { return d.showsHandlers() || d == perInstance }

// diagram draws a run from top to bottom: producers, then each entity with its consumers.
type diagram struct {
	*runView
	panes       []pane                 // all on the screen, which share their scales
	consumers   []model.ConsumerResult // so far
	now, length time.Duration
	travelTime  time.Duration   // the time that a message takes to travel along an arrow
	crashTarget topology.Worker // marked, if there is a choice
	subject     string          // the id of the message that is being followed
	width       int
	detail      detail
	maxRows     int // more rows than this cannot be seen
	rows        []text.Line
}

var stateStyles = [...]struct {
	glyph, word string
	tone        text.Tone
}{
	model.Available: {"●", "waiting", text.Accent},
	model.Locked:    {"◆", "locked", text.Warning},
	model.Hidden:    {"◌", "hidden", text.Warning},
	model.Scheduled: {"◔", "scheduled", text.Postponed},
	model.Deferred:  {"□", "deferred", text.Postponed},
}

const (
	returnedGlyph = "↻"
	deadGlyph     = "✕"
	// maxLabelled is the longest backlog that is drawn as ids. In a longer one they change too fast to read.
	maxLabelled = 40
)

func (d *diagram) isFull() bool { return len(d.rows) >= d.maxRows }

// add makes a row only if it could be seen, because a scenario may have thousands.
func (d *diagram) add(row func() text.Line) {
	if !d.isFull() {
		d.rows = append(d.rows, row())
	}
}

func (d *diagram) gap() {
	if d.detail == spaced && len(d.rows) > 0 {
		d.add(func() text.Line { return nil })
	}
}

func (d *diagram) build() []text.Line {
	for _, s := range d.senders {
		d.add(func() text.Line { return d.senderRow(s) })
	}
	for _, entity := range d.mainEntities() {
		if entity.Kind != model.DirectEntity {
			d.gap()
			d.addEntity(entity)
		}
		d.addReaders(entity)
		for _, side := range d.sideQueues(entity) {
			d.addReaders(side)
		}
	}
	for _, entity := range d.deletedOnIdle {
		d.gap()
		d.add(func() text.Line { return d.deletedRow(entity) })
	}
	return d.rows
}

// deletedRow stands for an entity that autoDeleteOnIdle has deleted, and for its consumers, which can only fail.
func (d *diagram) deletedRow(entity *topology.Entity) text.Line {
	about := "DELETED when idle"
	if len(entity.Readers) > 0 {
		about += ", so " + entity.Readers[0].Name + " gets nothing"
	}
	return spread(text.NewLine(text.Strong, entity.Name), text.NewLine(text.Bad, about), d.width)
}

func (d *diagram) senderRow(s *senderView) text.Line {
	count := text.NewLine(text.Normal, text.Count(s.sent)+" sent")
	if s.failed > 0 {
		count = count.Add(text.Bad, " "+deadGlyph+text.Count(s.failed))
	}
	name := text.Truncate(text.Safe(s.name), d.width/4)
	to := text.Truncate(text.Safe(s.to), d.width/4)
	arrowWidth := min(d.width-text.Width(name+to)-max(count.Width(), 11)-4, d.width/3)
	route := text.NewLine(text.Strong, name+" ").Join(d.arrow(&s.recent, arrowWidth)).Add(text.Normal, " "+to)
	return spread(route, count, d.width)
}

// arrow shows the latest messages as dots that travel along it.
func (d *diagram) arrow(recent *recentTimes, width int) text.Line {
	cells := make([]bool, max(width, 1))
	for _, at := range recent.times[:min(recent.count, len(recent.times))] {
		if age := d.now - at; age < d.travelTime {
			cells[int(float64(age)/float64(d.travelTime)*float64(len(cells)-1)+0.5)] = true
		}
	}
	var l text.Line
	for _, hasMessage := range cells {
		if hasMessage {
			l = l.Add(text.Accent, "●")
		} else {
			l = l.Add(text.Faint, "─")
		}
	}
	return l.Add(text.Faint, "▶")
}

func (d *diagram) addEntity(entity *entityView) {
	if d.detail.isBrief() {
		d.add(func() text.Line { return d.briefRow(entity) })
		return
	}
	d.add(func() text.Line { return d.entityHeading(entity) })
	for _, state := range storedStates {
		if d.hasRow(entity, state) {
			d.add(func() text.Line { return d.stateRow(entity, state) })
		}
	}
	for _, side := range d.sideQueues(entity) {
		if d.hasRow(side, model.Available) {
			d.add(func() text.Line { return d.stateRow(side, model.Available) })
		}
		if side.HasReader() && d.hasRow(side, side.heldState()) {
			d.add(func() text.Line { return d.stateRow(side, side.heldState()) })
		}
	}
}

// hasRow reports whether a state needs a row, now or at any time of the run.
func (d *diagram) hasRow(entity *entityView, state model.State) bool {
	main := state == model.Available && !entity.IsSideQueue() && entity.Kind != model.TopicEntity && entity.ForwardTo == ""
	return main || entity.lists[state].wasUsed() || d.preview.peak(entity.Name, state) > 0
}

// peak is the most copies in a state on either side, so that bars can be compared across.
func (d *diagram) peak(entity *entityView, state model.State) (peak int) {
	for _, pane := range d.panes {
		peak = max(peak, pane.preview.peak(entity.Name, state), pane.viewOf(pane.Entity(entity.Name)).lists[state].count)
	}
	return peak
}

func (d *diagram) entityName(entity *entityView) text.Line {
	if entity.Kind == model.SubscriptionEntity {
		return text.NewLine(text.Faint, "↳ ").Add(text.Strong, shortEntity(entity.Entity))
	}
	return text.NewLine(text.Strong, entity.Name)
}

func (d *diagram) entityHeading(entity *entityView) text.Line {
	about := text.NewLine(text.Faint, entity.Service.Title()+" queue")
	switch left := d.OutageEnd(entity.Service.String()) - d.now; {
	case left > 0:
		about = text.NewLine(text.Bad, "DOWN for "+countdown(left))
	case entity.Kind == model.TopicEntity:
		about = text.NewLine(text.Faint, "topic, "+text.Count(entity.published)+" in")
	case entity.ForwardTo != "":
		about = text.NewLine(text.Normal, text.Count(entity.forwarded)).Add(text.Faint, " ─▶ "+entity.ForwardTo)
		dead := d.viewOf(d.Entity(entity.Name + model.DeadLetterSuffix)).lists[model.Available].count
		if dead > 0 && d.detail.isBrief() {
			about = text.NewLine(text.Bad, deadGlyph+text.Count(dead)+" ").Join(about)
		}
	case entity.RequiresSession:
		about = text.NewLine(text.Faint, text.Plural(len(entity.Sessions), "session")+" locked")
	case entity.Kind == model.SubscriptionEntity:
		about = text.NewLine(text.Faint, "subscription")
	case entity.Partitioned:
		about = text.NewLine(text.Faint, "queue, "+text.Plural(d.ServiceBus.PartitionCount(&entity.SendSettings), "partition"))
	}
	return spread(d.entityName(entity), about, d.width)
}

func styleOf(entity *entityView, state model.State) (glyph, word string, tone text.Tone) {
	style := stateStyles[state]
	switch {
	case state != model.Available || !entity.IsSideQueue():
		return style.glyph, style.word, style.tone
	case entity.Kind == model.PoisonEntity:
		return deadGlyph, "poison", text.Bad
	}
	return deadGlyph, "dead", text.Bad
}

func (d *diagram) briefRow(entity *entityView) text.Line {
	isEmptyTopic := entity.Kind == model.TopicEntity && entity.lists[model.Scheduled].count == 0
	if isEmptyTopic || entity.ForwardTo != "" || d.OutageEnd(entity.Service.String()) > d.now {
		return d.entityHeading(entity)
	}
	var counts text.Line
	for _, part := range append([]*entityView{entity}, d.sideQueues(entity)...) {
		for _, state := range storedStates {
			if glyph, _, tone := styleOf(part, state); d.hasRow(part, state) {
				if part.lists[state].count == 0 {
					tone = text.Faint
				}
				counts = counts.Add(tone, " "+glyph+text.Count(part.lists[state].count))
			}
		}
	}
	name := d.entityName(entity)
	if room := d.width/2 - counts.Width()/2; room > 4 && entity.Kind != model.TopicEntity {
		name = name.Fit(d.width / 2).Join(d.dots(entity, model.Available, d.width/2-max(counts.Width(), 8)-1))
	}
	return spread(name, counts, d.width)
}

func (d *diagram) stateRow(entity *entityView, state model.State) text.Line {
	_, word, tone := styleOf(entity, state)
	list := &entity.lists[state]
	peak := max(d.peak(entity, state), list.count)
	if list.count == 0 {
		tone = text.Faint
	}
	if entity.IsSideQueue() && state != model.Available { // it belongs to the row above
		word = "↳ " + word
	}
	count := text.Count(list.count)
	row := text.NewLine(tone, "  "+word+" "+text.PadLeft(count, max(len(text.Count(peak)), 10-text.Width(word)))+" ")
	room := d.width - row.Width()
	timed := state != model.Available && state != model.Deferred
	if list.isComplete() && (timed || peak <= max(maxLabelled, room/2)) {
		return row.Join(labels(list, room, func(m *message) text.Line { return d.messageLabel(entity, state, m) }))
	}
	return row.Join(d.dots(entity, state, room))
}

// dots draws a glyph for each copy while they fit, and after that a bar on which the run's peak fills the room.
func (d *diagram) dots(entity *entityView, state model.State, room int) text.Line {
	glyph, _, tone := styleOf(entity, state)
	count := entity.lists[state].count
	if room < 1 {
		return nil
	}
	if count <= room {
		return text.NewLine(tone, text.Repeat(glyph, count))
	}
	peak := max(d.peak(entity, state), count)
	return text.NewLine(tone, text.Repeat("█", int(math.Ceil(float64(count)/float64(peak)*float64(room)))))
}

// labels names the messages at the front, and counts the rest.
func labels(list *messageList, room int, label func(*message) text.Line) text.Line {
	var l text.Line
	left := list.count
	for m := range list.all() {
		next, reserve := label(m), 0
		if left > 1 {
			reserve = len(" +" + text.Count(left-1))
		}
		if used := l.Width(); used > 0 && used+next.Width()+reserve > room {
			return l.Add(text.Faint, "+"+text.Count(left))
		}
		l = l.Join(next).Add(text.Normal, " ")
		left--
	}
	return l[:max(len(l)-1, 0)]
}

func (d *diagram) messageLabel(entity *entityView, state model.State, m *message) text.Line {
	glyph, _, tone := styleOf(entity, state)
	if glyph == stateStyles[model.Available].glyph && m.delivery > 0 {
		glyph, tone = returnedGlyph, text.Warning
	}
	l := text.NewLine(d.toneOf(m, tone), glyph+d.shortName(m))
	switch state {
	case model.Locked, model.Hidden:
		return l.Add(text.Normal, " "+countdown(entity.lockEnd(m)-d.now))
	case model.Scheduled:
		return l.Add(text.Normal, " "+countdown(m.until-d.now))
	}
	return l
}

// toneOf picks out the message that is being followed.
func (d *diagram) toneOf(m *message, usual text.Tone) text.Tone {
	if d.subject != "" && m.id == d.subject {
		return text.Selected
	}
	return usual
}

// shortName is a message's id, without the sender's name if there is only one, and after its session if it has one.
func (d *diagram) shortName(m *message) string {
	const nameWidth = 14
	name := strings.TrimPrefix(m.id, d.idPrefix())
	if m.session != "" {
		name = text.Truncate(text.Safe(m.session), nameWidth/2+2) + ":" + name
	}
	return text.Truncate(text.Safe(name), nameWidth+nameWidth/2)
}

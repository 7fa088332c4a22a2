package watch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const (
	// idleTime is how long an empty entity, or a receiver that holds nothing, still counts as in use.
	idleTime = time.Minute
	// maxLockBars is how many of a receiver's messages get a row each.
	maxLockBars = 4
)

// idleDetail is how much room an entity gets that is not in use.
type idleDetail uint8

const (
	idleInFull idleDetail = iota
	idleBrief
	idleCounted // all of them share a row
)

type liveDetail struct {
	detail       detail
	idle         idleDetail
	hidesClients bool
}

// liveDetails are tried in turn. The entities that are in use keep their detail the longest.
var liveDetails = []liveDetail{
	{detail: spaced}, {detail: perHandler}, {detail: perHandler, idle: idleBrief}, {detail: perHandler, idle: idleCounted},
	{detail: perInstance, idle: idleCounted}, {detail: perConsumer, idle: idleCounted},
	{detail: briefQueues, idle: idleCounted}, {detail: briefAll, idle: idleCounted},
	{detail: briefAll, idle: idleCounted, hidesClients: true},
}

// liveDiagram draws each entity between its real senders and its receivers.
type liveDiagram struct {
	diagram
	run      *liveRun
	entities []*entityView
	inUse    map[*entityView]bool
}

func newLiveDiagram(run *liveRun, width int) *liveDiagram {
	d := &liveDiagram{
		diagram: diagram{runView: run.runView, panes: []pane{{runView: run.runView}}, now: run.now, travelTime: travelTime, width: width},
		run:     run, entities: run.mainEntities(), inUse: map[*entityView]bool{},
	}
	for _, entity := range d.entities {
		if d.isInUse(entity) || slices.ContainsFunc(d.sideQueues(entity), d.isInUse) {
			d.inUse[entity] = true
			if entity.Kind == model.SubscriptionEntity {
				d.inUse[d.viewOf(entity.Owner)] = true
			}
		}
	}
	return d
}

func (d *liveDiagram) isInUse(entity *entityView) bool {
	t := d.run.traffic[entity.Entity]
	holdsCopies := slices.ContainsFunc(storedStates, func(state model.State) bool { return entity.lists[state].count > 0 })
	return holdsCopies || len(entity.Readers) > 0 || len(entity.Sessions) > 0 || t != nil && d.now-t.lastAt < idleTime
}

// fit takes the most detail that fits in some rows. If none does, it gives the least, and at most maxRows of that.
func (d *liveDiagram) fit(room, maxRows int) []text.Line {
	for i, level := range liveDetails {
		d.detail, d.maxRows, d.rows = level.detail, room+1, nil
		if i == len(liveDetails)-1 {
			d.maxRows = maxRows
		}
		if d.buildLive(level); len(d.rows) <= room && (d.detail != spaced || len(d.rows) <= room-3) {
			break
		}
	}
	return d.rows
}

func (d *liveDiagram) buildLive(level liveDetail) {
	for _, s := range d.senders {
		if !d.IsExternal(s.name) && !level.hidesClients {
			d.add(func() text.Line { return d.senderRow(s) })
		}
	}
	var counted []string
	for _, entity := range d.entities {
		switch {
		case d.isFull():
			return
		case d.inUse[entity] && level.hidesClients:
			d.addEntity(entity)
		case d.inUse[entity] || level.idle == idleInFull:
			d.addLiveEntity(entity)
		case level.idle == idleBrief || len(d.inUse) == 0:
			d.add(func() text.Line { return d.briefRow(entity) })
		default:
			counted = append(counted, entity.Name)
		}
	}
	if len(counted) > 0 {
		names := strings.Join(counted[:min(len(counted), d.width/2)], ", ")
		d.add(func() text.Line { return text.NewLine(text.Faint, text.Count(len(counted))+" empty and idle: "+names) })
	}
	if len(d.entities) == 0 {
		d.add(func() text.Line {
			return text.NewLine(text.Faint, "No queues yet. Clients can create them, or start with --queue NAME.")
		})
	}
}

func (d *liveDiagram) addLiveEntity(entity *entityView) {
	if entity.Kind != model.DirectEntity {
		d.gap()
		if t := d.run.traffic[entity.Entity]; t != nil && t.sends.sent > 0 && !d.detail.isBrief() {
			t.sends.name, t.sends.to = "clients", entity.Name
			d.add(func() text.Line { return d.senderRow(&t.sends) })
		}
		d.addEntity(entity)
	}
	sides := d.sideQueues(entity)
	for _, side := range sides {
		d.addLatestDeadLetter(side)
	}
	for _, source := range append([]*entityView{entity}, sides...) {
		d.addSimulatedReaders(source)
		d.addRealReceivers(source)
	}
}

func (d *liveDiagram) addLatestDeadLetter(side *entityView) {
	t := d.run.traffic[side.Entity]
	if t == nil || !d.detail.showsBuffers() {
		return
	}
	m := side.lists[model.Available].find(t.latestDead)
	reason := d.run.records.find(recordKey{t.latestDead.offer, side.ID}, t.latestDead.copy).deadLetterReason()
	if m != nil && reason != "" {
		d.add(func() text.Line {
			return text.NewLine(text.Bad, "    "+deadGlyph+d.shortName(m)).Add(text.Normal, " "+reason).Truncate(d.width)
		})
	}
}

func (d *liveDiagram) addRealReceivers(entity *entityView) {
	t := d.run.traffic[entity.Entity]
	if t == nil || len(t.receivers) == 0 || d.isFull() {
		return
	}
	shown := d.shownReceivers(t)
	if len(shown) == 0 || len(shown) > maxReceiverRows || len(shown) > 1 && (d.detail == perConsumer || d.detail == briefAll) {
		d.gap()
		d.add(func() text.Line { return d.receiversRow(entity, t) })
		return
	}
	slices.SortFunc(shown, func(a, b *realReceiver) int { return cmp.Compare(a.id, b.id) })
	for _, c := range shown {
		d.gap()
		d.add(func() text.Line { return d.receiverRow(entity, c) })
		if len(c.sessions) > 0 && d.detail.showsBuffers() {
			d.add(func() text.Line { return d.realSessionsRow(entity, c) })
		}
		if d.detail.showsHandlers() {
			d.addLockBars(entity, c)
		}
	}
}

// shownReceivers has those that hold something or have just acted, or else the last one that acted and may still be open.
func (d *liveDiagram) shownReceivers(t *traffic) (shown []*realReceiver) {
	const recently = 5 * time.Second
	var last *realReceiver
	for _, c := range t.receivers {
		if c.isClosed && c.isIdle() {
			continue
		}
		if last == nil || c.lastAt > last.lastAt || c.lastAt == last.lastAt && c.id > last.id {
			last = c
		}
		if !c.isIdle() || d.now-c.lastAt < recently {
			shown = append(shown, c)
		}
	}
	if len(shown) == 0 && last != nil {
		return []*realReceiver{last}
	}
	return shown
}

func completedLabel(entity *entityView, count int) text.Line {
	if entity.Service == model.Storage {
		return text.NewLine(text.Normal, text.Count(count)+" deleted")
	}
	return text.NewLine(text.Normal, text.Count(count)+" completed")
}

// receiversRow stands for all the real receivers of an entity.
func (d *liveDiagram) receiversRow(entity *entityView, t *traffic) text.Line {
	holders, held := 0, 0
	for _, c := range t.receivers {
		if c.held.count > 0 {
			holders, held = holders+1, held+c.held.count
		}
	}
	row := text.NewLine(text.Faint, "▶ ").Add(text.Strong, "clients")
	if held > 0 {
		row = row.Add(text.Normal, "  "+text.Plural(held, "message")+" held by "+text.Plural(holders, "connection"))
	}
	return spread(row, completedLabel(entity, t.completed), d.width)
}

func (d *liveDiagram) receiverRow(entity *entityView, c *realReceiver) text.Line {
	row := d.arrow(&c.recent, min(d.width/10, 8)).Add(text.Strong, " "+c.name+" ")
	if entity.IsSideQueue() {
		row = row.Add(text.Faint, "(dead letters) ")
	}
	about := completedLabel(entity, c.completed)
	if d.detail.showsHandlers() {
		if c.held.count > maxLockBars {
			row = row.Add(text.Warning, "has "+text.Count(c.held.count)+" unsettled")
		} else if c.held.count == 0 {
			row = row.Add(text.Faint, "has no message")
		}
		return spread(row, about, d.width)
	}
	return spread(row.Join(labels(&c.held, d.width-row.Width()-about.Width()-1, func(m *message) text.Line {
		if m.isStale {
			return text.NewLine(text.Bad, "!"+d.shortName(m))
		}
		glyph := stateStyles[entity.heldState()].glyph
		return text.NewLine(text.Warning, glyph+d.shortName(m)).Add(text.Normal, " "+countdown(entity.lockEnd(m)-d.now))
	})), about, d.width)
}

func (d *liveDiagram) realSessionsRow(entity *entityView, c *realReceiver) text.Line {
	row := text.NewLine(text.Faint, "  holds session")
	if len(c.sessions) > d.width { // Sorting thousands for each frame would be slow, and few would be seen.
		return text.NewLine(text.Faint, "  holds ").Add(text.Normal, text.Count(len(c.sessions))+" sessions")
	}
	for _, id := range slices.Sorted(maps.Keys(c.sessions)) {
		row = row.Add(text.Warning, " "+id).Add(text.Normal, " "+countdown(entity.Sessions[id].Until-d.now))
	}
	return row.Truncate(d.width)
}

// addLockBars gives the oldest messages a bar each, which shrinks as the lock runs out. The rows stay once they were needed.
func (d *liveDiagram) addLockBars(entity *entityView, c *realReceiver) {
	left := min(c.peakHeld, maxLockBars)
	for m := range c.held.all() {
		if left == 0 {
			return
		}
		d.add(func() text.Line { return d.lockBar(entity, m) })
		left--
	}
	for ; left > 0; left-- {
		d.add(func() text.Line { return text.NewLine(text.Faint, "  ·") })
	}
}

func (d *liveDiagram) lockBar(entity *entityView, m *message) text.Line {
	const labelWidth = len("hidden 59m59s, renewed ×10")
	left, whole := entity.lockEnd(m)-d.now, m.until-m.lockedAt
	if entity.RequiresSession {
		whole = entity.LockDuration
	}
	share, word := float64(left)/float64(max(whole, 1)), "lock "
	if entity.Service == model.Storage {
		word = "hidden "
	}
	label, tone := text.NewLine(text.Warning, word+countdown(left)), text.Good
	switch {
	case m.isStale:
		label, share = text.NewLine(text.Bad, "LOCK LOST"), 0
	case share < 0.25:
		tone = text.Bad
	}
	if m.renewals > 0 {
		label = text.NewLine(text.Faint, "renewed ×"+text.Count(m.renewals)+" ").Join(label)
	}
	name := text.NewLine(text.Normal, d.shortName(m)).Fit(min(max(d.width/6, text.Width(d.shortName(m))), d.width/3))
	row := text.NewLine(text.Normal, "  ").Join(name).Add(text.Normal, " ")
	return spread(row.Join(bar(tone, share, max(d.width-row.Width()-min(labelWidth, d.width/3), 1))), label, d.width)
}

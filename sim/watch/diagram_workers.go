package watch

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// consumerView is a simulated consumer, with the entity that it reads and its instances.
type consumerView struct {
	*model.Consumer
	entity   *entityView
	workers  []*workerView
	handlers int // in each instance
}

func (d *diagram) addSimulatedReaders(entity *entityView) {
	for _, consumer := range entity.Readers {
		d.gap()
		d.addConsumer(&consumerView{Consumer: consumer, entity: entity, handlers: consumer.Handlers(entity.Service)})
	}
}

func (d *diagram) addReaders(entity *entityView) {
	d.addSimulatedReaders(entity)
	for _, name := range entity.ExternalReaders {
		if w := d.workerByName[topology.Worker{Consumer: name, Instance: 1}]; w != nil {
			d.gap()
			d.add(func() text.Line { return d.externalRow(entity, w) })
			if entity.RequiresSession && d.detail.showsBuffers() {
				d.add(func() text.Line { return d.sessionsRow(w) })
			}
		}
	}
}

func (d *diagram) addConsumer(c *consumerView) {
	for i := 1; i <= c.MostInstances(); i++ {
		if w := d.workerByName[topology.Worker{Consumer: c.Name, Instance: i}]; w != nil && !w.Absent {
			c.workers = append(c.workers, w)
		}
	}
	if c.Scale != nil {
		d.add(func() text.Line { return d.scaleRow(c) })
	}
	if len(c.workers) > 1 && (d.detail == perConsumer || d.detail == briefAll) {
		d.add(func() text.Line { return d.consumerRow(c) })
		return
	}
	for _, w := range c.workers {
		d.addWorker(c, w)
	}
}

// externalRow is for a client that is not simulated. Its handlers are unknown, so the row shows what the broker sees:
// the messages that the client holds, and how many it has completed.
func (d *diagram) externalRow(entity *entityView, w *workerView) text.Line {
	about := text.NewLine(text.Normal, text.Count(entity.completedBy[w])+" done")
	if w.DownUntil > d.now {
		about = text.NewLine(text.Bad, "DOWN for "+countdown(w.DownUntil-d.now))
	}
	var held messageList
	for m := range entity.lists[entity.heldState()].all() {
		if m.holder == w {
			held.pushBack(m)
		}
	}
	row := d.arrowToWorker(w).Add(text.Normal, " ")
	label := func(m *message) text.Line {
		return text.NewLine(text.Warning, stateStyles[entity.heldState()].glyph+d.shortName(m))
	}
	return spread(row.Join(labels(&held, d.width-row.Width()-about.Width()-1, label)), about, d.width)
}

func (d *diagram) addWorker(c *consumerView, w *workerView) {
	if !d.detail.showsHandlers() {
		d.add(func() text.Line { return d.workerRow(c, w) })
	} else {
		d.add(func() text.Line { return d.workerHeading(c, w) })
		for handler := 1; handler <= c.handlers && !d.isFull(); handler++ {
			d.add(func() text.Line { return d.handlerRow(c, w, handler) })
		}
	}
	if !d.detail.showsBuffers() {
		return
	}
	if c.entity.RequiresSession {
		d.add(func() text.Line { return d.sessionsRow(w) })
	}
	if w.buffer.wasUsed() || c.hasBuffer() {
		d.add(func() text.Line { return d.bufferRow(c, w) })
	}
}

// holdsLocks reports whether the broker keeps a copy while this consumer works on it.
func (c *consumerView) holdsLocks() bool {
	return c.entity.Service == model.Storage || c.entity.Service == model.ServiceBus && c.Mode == model.PeekLock
}

func (c *consumerView) hasBuffer() bool {
	return c.PrefetchCount > 0 || c.BatchSize > 1 && c.Host == model.SDK
}

func (d *diagram) workerName(w *workerView) text.Line {
	number := strings.TrimPrefix(d.WorkerName(w.Worker), w.Consumer)
	name := text.NewLine(text.Strong, text.Truncate(text.Safe(w.Consumer), d.width/3)+number)
	if !w.Up {
		name = name.WithTone(text.Faint)
	}
	if w.Worker == d.crashTarget {
		name = name.Add(text.Faint, "*")
	}
	return name
}

// downLabel says why a worker cannot work, or returns nil.
func (d *diagram) downLabel(c *consumerView, w *workerView) text.Line {
	switch {
	case w.Stopping:
		return text.NewLine(text.Warning, "STOPPING, "+countdown(w.Stop.Until-d.now)+" left")
	case w.Added:
		return text.NewLine(text.Faint, "starts in "+countdown(w.DownUntil-d.now))
	case !w.Up && w.DownUntil > d.now:
		return text.NewLine(text.Bad, "DOWN for "+countdown(w.DownUntil-d.now))
	case !w.Up:
		return text.NewLine(text.Faint, "starts in "+countdown(c.Start-d.now))
	}
	for _, name := range c.DependsOn {
		if left := d.OutageEnd(name) - d.now; left > 0 {
			return text.NewLine(text.Bad, name+" DOWN "+countdown(left))
		}
		if left := d.SlowEnd(name) - d.now; left > 0 {
			return text.NewLine(text.Warning, name+" SLOW "+countdown(left))
		}
	}
	return nil
}

func (d *diagram) workerHeading(c *consumerView, w *workerView) text.Line {
	about := d.downLabel(c, w)
	if about == nil {
		about = text.NewLine(text.Faint, c.description())
	}
	return spread(d.arrowToWorker(w), about, d.width)
}

func (d *diagram) arrowToWorker(w *workerView) text.Line {
	return d.arrow(&w.recent, min(d.width/10, 8)).Add(text.Normal, " ").Join(d.workerName(w))
}

// description says how a consumer gets its messages.
func (c *consumerView) description() string {
	switch {
	case c.entity.Kind == model.PoisonEntity:
		return "reads poison"
	case c.entity.IsSideQueue():
		return "reads dead letters"
	case c.From == "":
		return "direct calls"
	case c.Host == model.Functions:
		return "Functions host"
	case c.entity.Service == model.Storage:
		return "polls"
	case c.Mode == model.ReceiveAndDelete:
		return "receive-and-delete"
	}
	return "peek-lock"
}

func (r *handlerRun) progress(now time.Duration) float64 {
	if r.waitsFor != "" {
		return 0
	}
	if r.work <= 0 {
		return 1
	}
	return float64(now-r.start) / float64(r.work)
}

func (d *diagram) handlerRow(c *consumerView, w *workerView, handler int) text.Line {
	r, busy := w.runs[handler]
	switch {
	case !w.Started || w.Added:
		return text.NewLine(text.Faint, "  not started")
	case !w.Up:
		return text.NewLine(text.Faint, "  ╳╳╳")
	case !busy:
		return text.NewLine(text.Faint, "  idle")
	}
	lock, tone := d.lockLabel(c, &r.message)
	const lockWidth = 13
	nameWidth := min(max(d.width/4, text.Width(d.shortName(&r.message))), d.width/3)
	name := text.NewLine(d.toneOf(&r.message, text.Normal), d.shortName(&r.message)).Fit(nameWidth)
	row := text.NewLine(text.Normal, "  ").Join(name).Add(text.Normal, " ")
	if r.waitsFor != "" {
		return spread(row.Add(text.Warning, "waits for "+r.waitsFor).Truncate(d.width-lockWidth-1), lock, d.width)
	}
	return spread(row.Join(bar(tone, r.progress(d.now), max(d.width-row.Width()-lockWidth-1, 1))), lock, d.width)
}

// lockLabel says how long a delivery is still safe, and gives the tone for its work.
func (d *diagram) lockLabel(c *consumerView, m *message) (text.Line, text.Tone) {
	if !c.holdsLocks() {
		return text.NewLine(text.Faint, "only copy"), text.Good
	}
	word, lostWord := "lock ", "LOCK LOST"
	if c.entity.Service == model.Storage {
		word, lostWord = "hidden ", "REAPPEARED"
	}
	if until, held := c.entity.lockOf(m); held {
		return text.NewLine(text.Warning, word+countdown(until-d.now)), text.Good
	}
	return text.NewLine(text.Bad, lostWord), text.Bad
}

func (d *diagram) hasLostLock(c *consumerView, m *message) bool {
	_, held := c.entity.lockOf(m)
	return !held && c.holdsLocks()
}

// workerRow gives each handler one cell, which fills as its run goes on.
func (d *diagram) workerRow(c *consumerView, w *workerView) text.Line {
	row := text.NewLine(text.Faint, "▶ ").Join(d.workerName(w)).Add(text.Normal, " ")
	about := d.downLabel(c, w)
	if about == nil {
		about = text.NewLine(text.Normal, busy(len(w.runs), c.handlers))
		if !d.detail.showsBuffers() && w.buffer.count > 0 {
			about = about.Add(text.Warning, " +"+text.Count(w.buffer.count))
		}
	}
	room := max(d.width-row.Width()-about.Width()-1, 0)
	switch {
	case !w.Started || w.Added:
	case !w.Up:
		row = row.Add(text.Faint, text.Repeat("╳", room))
	case c.handlers > room:
		row = row.Join(bar(text.Good, float64(len(w.runs))/float64(c.handlers), room))
	default:
		for handler := 1; handler <= c.handlers; handler++ {
			switch r, running := w.runs[handler]; {
			case !running:
				row = row.Add(text.Faint, "·")
			case d.hasLostLock(c, &r.message):
				row = row.Add(text.Bad, "!")
			case r.waitsFor != "":
				row = row.Add(text.Warning, "…")
			default:
				row = row.Add(text.Good, level(max(r.progress(d.now), 0.01)))
			}
		}
	}
	return spread(row, about, d.width)
}

func busy(runs, handlers int) string {
	all := text.Count(handlers)
	return text.PadLeft(text.Count(runs), len(all)) + "/" + all + " busy"
}

func (d *diagram) consumerRow(c *consumerView) text.Line {
	runs, down := 0, 0
	for _, w := range c.workers {
		runs += len(w.runs)
		if !w.Up && !w.Added && w.DownUntil > d.now {
			down++
		}
	}
	all := c.handlers * len(c.workers)
	about := text.NewLine(text.Normal, busy(runs, all))
	if down > 0 {
		about = text.NewLine(text.Bad, text.Count(down)+" DOWN ").Join(about)
	}
	name := text.Truncate(text.Safe(c.Name), d.width/3)
	row := text.NewLine(text.Faint, "▶ ").Add(text.Strong, name).Add(text.Faint, " ×"+text.Count(len(c.workers))+" ")
	room := max(d.width-row.Width()-about.Width()-1, 0)
	return spread(row.Join(bar(text.Good, float64(runs)/float64(all), room)), about, d.width)
}

// scaleRow draws the consumer's instances over the run so far, on the time scale of the backlog's chart.
func (d *diagram) scaleRow(c *consumerView) text.Line {
	most := text.Count(c.MostInstances())
	row := text.NewLine(text.Normal, "  instances "+text.PadLeft(text.Count(len(c.workers)), len(most))+"/"+most+" ")
	i := slices.IndexFunc(d.consumers, func(result model.ConsumerResult) bool { return result.Name == c.Name })
	if i < 0 || d.width <= row.Width() {
		return row
	}
	ch := chart{length: d.length, peak: float64(c.MostInstances()), width: d.width - row.Width(), height: 1}
	return row.Join(ch.bars(d.consumers[i].Instances, d.now)[0])
}

func (d *diagram) sessionsRow(w *workerView) text.Line {
	row := text.NewLine(text.Faint, "  holds ")
	if len(w.Sessions) == 0 {
		return row.Add(text.Faint, "no session")
	}
	return row.Add(text.Normal, strings.Join(w.Sessions[:min(len(w.Sessions), d.width)], " "))
}

func (d *diagram) bufferRow(c *consumerView, w *workerView) text.Line {
	word := "batch"
	if c.PrefetchCount > 0 {
		word = "prefetched"
	}
	if w.buffer.count == 0 {
		return text.NewLine(text.Faint, "  "+word+" 0")
	}
	row := text.NewLine(text.Normal, "  "+word+" "+text.Count(w.buffer.count)+" ")
	return row.Join(labels(&w.buffer, d.width-row.Width(), func(m *message) text.Line {
		switch {
		case d.hasLostLock(c, m):
			return text.NewLine(text.Bad, "!"+d.shortName(m))
		case c.holdsLocks():
			return text.NewLine(text.Warning, stateStyles[c.entity.heldState()].glyph+d.shortName(m))
		}
		return text.NewLine(text.Accent, stateStyles[model.Available].glyph+d.shortName(m))
	}))
}

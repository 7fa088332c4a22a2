package watch

import (
	"cmp"
	"maps"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// runView is where the messages of one run are, as its events tell it. Its topology has the rest of the picture.
type runView struct {
	*topology.Topology
	eventLog
	changeCounter
	preview *preview
	senders []*senderView
	workers []*workerView
	// deletedOnIdle is only of a simulation, since a real program can make any number of temporary entities.
	deletedOnIdle []*topology.Entity

	entityViews  map[*topology.Entity]*entityView
	senderByName map[string]*senderView
	workerByName map[topology.Worker]*workerView
}

type senderView struct {
	name, to     string
	sent, failed int
	firstID      string
	recent       recentTimes
}

type workerView struct {
	*topology.WorkerState
	runs   map[int]handlerRun // by handler
	buffer messageList
	recent recentTimes
}

type handlerRun struct {
	message
	start, work time.Duration
	waitsFor    string // a dependency
}

// recentTimes is when the last few messages passed. It leaves out those that are too close to be drawn apart.
type recentTimes struct {
	times [32]time.Duration
	count int
}

func (r *recentTimes) add(at, minGap time.Duration) {
	if r.count == 0 || at-r.times[(r.count-1)%len(r.times)] >= minGap {
		r.times[r.count%len(r.times)] = at
		r.count++
	}
}

func newRunView(t *topology.Topology, p *preview) *runView {
	return &runView{
		Topology: t, preview: p,
		eventLog:     eventLog{names: t, gap: p.length / 20, latest: map[noteKey]*note{}},
		entityViews:  map[*topology.Entity]*entityView{},
		senderByName: map[string]*senderView{},
		workerByName: map[topology.Worker]*workerView{},
	}
}

// changeCounter counts the instants at which the picture changes.
type changeCounter struct {
	changes          int
	latest, previous time.Duration
}

func (c *changeCounter) countChange(e *model.Event) {
	if (c.changes == 0 || e.At != c.latest) && changesPicture(e) {
		c.changes, c.latest, c.previous = c.changes+1, e.At, c.latest
	}
}

// changeBefore is the last instant before now at which the picture changed, or 0.
func (c *changeCounter) changeBefore(now time.Duration) time.Duration {
	if c.latest < now {
		return c.latest
	}
	return c.previous
}

// changesPicture reports whether a step should stop for the event. An empty poll, for example, is not drawn.
func changesPicture(e *model.Event) bool {
	switch e.Kind {
	case model.EventCall, model.EventAcknowledge, model.EventLetGo, model.EventClaimCheck, model.EventCheckpoint, model.EventRetry:
		return false
	}
	return e.Definition == nil || e.At > 0 // The first announcements are the picture before any change.
}

// observe takes an event that the topology has not seen yet.
func (v *runView) observe(e *model.Event) {
	v.countChange(e)
	v.addNote(e)
	v.move(e)
}

// move changes the picture, and leaves the event log alone.
func (v *runView) move(e *model.Event) {
	minGap := v.preview.length/1200 + 1 // about a frame, at the default speed
	worker := v.workerByName[topology.WorkerOf(e)]
	if worker != nil {
		worker.observe(e, minGap)
	}
	if e.Entity != "" {
		v.viewOf(v.EntityOf(e)).observe(e, worker)
	}
	switch e.Kind {
	case model.EventClient:
		v.addClient(e.Definition.Client)
	case model.EventEntityDelete:
		maps.DeleteFunc(v.entityViews, func(entity *topology.Entity, _ *entityView) bool { return entity.Deleted })
		if entity := v.EntityOf(e); e.Cause == model.AutoDeletedOnIdle && !entity.IsSideQueue() && len(v.External) == 0 {
			v.deletedOnIdle = append(v.deletedOnIdle, entity)
		}
	case model.EventForward:
		v.viewOf(v.Entity(e.Target)).published++
	case model.EventOffer:
		if v.IsExternal(e.Producer) { // Its destination is known only from its sends.
			v.sender(e.Producer).to = e.Entity
		}
		if s := v.senderByName[e.Producer]; s != nil {
			s.sent, s.firstID = s.sent+1, cmp.Or(s.firstID, e.Message)
			s.recent.add(e.At, minGap)
		}
	case model.EventSendFail:
		if s := v.senderByName[e.Producer]; s != nil {
			s.failed++
		}
	}
}

func (v *runView) addClient(client *model.ClientDefinition) {
	name := topology.Worker{Consumer: client.Name, Instance: client.Instance}
	if client.Producer != nil {
		v.sender(client.Name).to = client.Producer.To
	} else if v.workerByName[name] == nil {
		w := &workerView{WorkerState: v.State(name), runs: map[int]handlerRun{}}
		v.workers, v.workerByName[name] = append(v.workers, w), w
	}
}

// sender finds a sender, or adds it.
func (v *runView) sender(name string) *senderView {
	s := v.senderByName[name]
	if s == nil {
		s = &senderView{name: name}
		v.senders, v.senderByName[name] = append(v.senders, s), s
	}
	return s
}

// viewOf finds an entity's view, or adds it. The view of an entity that does not exist is not kept.
func (v *runView) viewOf(entity *topology.Entity) *entityView {
	view := v.entityViews[entity]
	if view == nil {
		view = &entityView{Entity: entity}
		if entity.ID != 0 && !entity.Deleted {
			v.entityViews[entity] = view
		}
	}
	return view
}

// mainEntities lists the entities to draw, with each topic's subscriptions after it. Side queues are drawn with their owners.
func (v *runView) mainEntities() (views []*entityView) {
	for _, entity := range v.Entities {
		if entity.Owner == nil || entity.Owner.Deleted {
			views = append(views, v.viewOf(entity))
		}
		if entity.Kind == model.TopicEntity {
			views = append(views, v.children(entity)...)
		}
	}
	return views
}

func (v *runView) children(entity *topology.Entity) (views []*entityView) {
	for _, child := range entity.Children {
		views = append(views, v.viewOf(child))
	}
	return views
}

// sideQueues lists an entity's dead-letter and poison queues.
func (v *runView) sideQueues(entity *entityView) []*entityView {
	if entity.Kind == model.TopicEntity {
		return nil
	}
	return v.children(entity.Entity)
}

// backlog counts the copies that wait now, in the entities that the variant's figures cover.
func (v *runView) backlog() (count int) {
	for _, entity := range v.mainEntities() {
		count += entity.lists[model.Available].count
	}
	return count
}

// idPrefix is what the picture leaves out of message ids. If there is only one sender, shop-3 is drawn as 3.
func (v *runView) idPrefix() string {
	if len(v.Producers) == 1 && len(v.senders) == 1 {
		return v.senders[0].name + "-"
	}
	return ""
}

func (w *workerView) observe(e *model.Event, minGap time.Duration) {
	delivery := func() message {
		return message{key: deliveryKey(e), id: e.Message, session: e.Session, delivery: e.Delivery, holder: w}
	}
	switch e.Kind {
	case model.EventDeliver:
		w.recent.add(e.At, minGap)
	case model.EventBuffer:
		w.buffer.removeIfListed(deliveryKey(e))
		w.buffer.pushBack(new(delivery()))
	case model.EventLetGo:
		w.buffer.removeIfListed(deliveryKey(e))
	case model.EventRun:
		w.buffer.removeIfListed(deliveryKey(e))
		w.runs[e.Handler] = handlerRun{message: delivery(), start: e.At, work: e.Span}
	case model.EventRunWait, model.EventRunResume:
		r := w.runs[e.Handler]
		r.start, r.work, r.waitsFor = e.At, e.Span, e.Target
		w.runs[e.Handler] = r
	case model.EventRunEnd:
		delete(w.runs, e.Handler)
	case model.EventCrash, model.EventStopped:
		w.buffer = messageList{}
		clear(w.runs)
	}
}

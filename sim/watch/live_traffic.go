package watch

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

const (
	// maxReceiverRows is the most real receivers of an entity that are drawn one by one.
	maxReceiverRows = 6
	// arrowGap is the least time between two messages that an arrow draws apart.
	arrowGap = 50 * time.Millisecond
)

// realClients numbers the connections of real clients, in the order in which they first act. Events give them all one name.
type realClients struct {
	numbers []int32 // by ClientID; 0: none yet
	last    int32
}

func (c *realClients) name(id model.ClientID) string {
	if missing := int(id) + 1 - len(c.numbers); missing > 0 {
		c.numbers = append(c.numbers, make([]int32, missing)...)
	}
	if c.numbers[id] == 0 {
		c.last++
		c.numbers[id] = c.last
	}
	return "client " + strconv.Itoa(int(c.numbers[id]))
}

// storageClient stands for all of Storage's real clients. Their requests share nothing that tells them apart.
const storageClient = "Storage client"

func (r *liveRun) isReal(e *model.Event) bool { return r.IsExternal(cmp.Or(e.Producer, e.Consumer)) }

// clientName names the client of an event in a sentence.
func (r *liveRun) clientName(e *model.Event) string {
	switch {
	case !r.isReal(e):
		return r.ClientName(e)
	case isFault(e.Kind):
		return "The command"
	case e.Operation.Service() == model.Storage || r.EntityOf(e).Service == model.Storage && e.EntityID != 0:
		return storageClient
	case e.Operation == model.OpManageEntity:
		return "an admin client"
	}
	return r.clients.name(e.ClientID)
}

// traffic is what has gone on in one entity, and what real clients have to do with it.
type traffic struct {
	lastAt     time.Duration
	sends      senderView
	receivers  map[model.ClientID]*realReceiver // all that hold something, and a few that do not
	pruneAt    int                              // how many receivers there may be before the idle ones are forgotten
	completed  int
	hasReports bool // of finished work
	// latestDead is the newest dead letter of a dead-letter queue.
	latestDead messageKey
}

// realReceiver is one connection that receives from one entity.
type realReceiver struct {
	id        model.ClientID
	name      string
	held      messageList // the deliveries that it has not settled
	peakHeld  int
	sessions  map[string]bool
	completed int
	recent    recentTimes
	lastAt    time.Duration
	isClosed  bool // as far as events tell
}

// closeReceivers comes when the program has ended, or its connections are cut. One that acts again counts as open.
func (r *liveRun) closeReceivers() {
	for _, t := range r.traffic {
		for _, c := range t.receivers {
			c.isClosed = true
		}
	}
}

func (c *realReceiver) isIdle() bool { return c.held.count == 0 && len(c.sessions) == 0 }

func (r *liveRun) observeTraffic(e *model.Event, entity *topology.Entity) {
	if entity.ID == 0 || entity.Deleted || e.Kind.IsAnnouncement() || e.Kind == model.EventFilter {
		return
	}
	t := r.traffic[entity]
	if t == nil {
		t = &traffic{receivers: map[model.ClientID]*realReceiver{}}
		r.traffic[entity] = t
	}
	t.lastAt = e.At
	if e.Kind == model.EventEnqueue && entity.IsSideQueue() {
		t.latestDead = copyKey(e)
	}
	// When a visibility timeout ends, the event names no client.
	if !r.isReal(e) && (entity.Service != model.Storage || e.From != model.Hidden) {
		return
	}
	switch e.Kind {
	case model.EventOffer:
		t.sends.sent++
		t.sends.recent.add(e.At, arrowGap)
	case model.EventWorkDone:
		t.hasReports = true
	case model.EventSendFail:
		t.sends.failed++
	case model.EventComplete:
		if r.isReal(e) {
			t.completed++
		}
	}
	if receiver := r.receiverOf(e, entity, t); receiver != nil {
		receiver.observe(e, entity.Service)
	}
}

// receiverOf finds the receiver of an event, and adds it if the event shows it to be one. Otherwise it may return nil.
func (r *liveRun) receiverOf(e *model.Event, entity *topology.Entity, t *traffic) *realReceiver {
	id := e.ClientID
	if entity.Service == model.Storage {
		id = 0
	}
	asks := e.Kind == model.EventCall && e.Cause == model.None && (e.Operation == model.OpReceive || e.Operation == model.OpGetMessages)
	if t.receivers[id] == nil && (asks || e.Kind == model.EventDeliver || e.Kind == model.EventSessionAccept) {
		t.forgetIdleReceivers()
		t.receivers[id] = &realReceiver{id: id, name: r.clientName(e)}
	}
	return t.receivers[id]
}

// forgetIdleReceivers keeps those that acted last. No event says that a connection has closed.
func (t *traffic) forgetIdleReceivers() {
	if len(t.receivers) < t.pruneAt {
		return
	}
	idle := slices.DeleteFunc(slices.Collect(maps.Values(t.receivers)), func(c *realReceiver) bool { return !c.isIdle() })
	slices.SortFunc(idle, func(a, b *realReceiver) int { return cmp.Compare(b.lastAt, a.lastAt) })
	for _, c := range idle[min(len(idle), maxReceiverRows):] {
		delete(t.receivers, c.id)
	}
	t.pruneAt = 2 * max(len(t.receivers), maxReceiverRows)
}

func (c *realReceiver) observe(e *model.Event, service model.Service) {
	key := deliveryKey(e)
	if service == model.Storage {
		key = copyKey(e)
	}
	held := c.held.find(key)
	switch {
	case e.Kind == model.EventDeliver:
		c.recent.add(e.At, arrowGap)
		if e.To != model.Taken {
			c.held.removeIfListed(key)
			c.held.pushBack(&message{key: key, id: e.Message, session: e.Session, delivery: e.Delivery, until: e.Until, lockedAt: e.At})
			c.peakHeld = max(c.peakHeld, c.held.count)
		}
	case e.Kind == model.EventSessionAccept:
		if c.sessions == nil {
			c.sessions = map[string]bool{}
		}
		c.sessions[e.Session] = true
	case e.Kind == model.EventSessionRelease:
		delete(c.sessions, e.Session)
	case held == nil:
	case e.Kind == model.EventRenew:
		held.until, held.lockedAt, held.renewals = e.Until, e.At, held.renewals+1
	case e.Kind == model.EventLetGo && service == model.ServiceBus, e.From == model.Hidden:
		c.held.remove(key)
	case e.From == model.Locked: // If the client ended the lock itself, it lets go in the same instant.
		held.isStale = true
	}
	if e.Kind == model.EventComplete && e.Consumer == model.RealClients {
		c.completed++
	}
	if e.Kind == model.EventDeliver || e.Kind == model.EventCall || e.Kind == model.EventSessionAccept {
		c.lastAt, c.isClosed = e.At, false
	}
}

// Package mistake finds what a real program did wrong, from a run's events alone.
//
// It blames a program only for what no fault can explain. Where the events fit two mistakes, a finding names both. Its memory
// follows the messages that are in the broker, and not the length of the run.
package mistake

import (
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// maxGone is how many messages are remembered after they have left the broker. A late settlement or report may still come.
const maxGone = 10_000

// Finder reads one run, from its [model.EventStart] on. Its zero value is ready.
type Finder struct {
	run      *model.RunDefinition
	entities []*entity // by id, less 1
	clients  []client  // by id, less 1

	messages map[messageKey]*message
	gone     container.Ring[messageKey]
	sessions map[sessionKey]time.Duration // when each held session was accepted

	trouble trouble
	faults  []*fault
	exited  bool
	retired tallies // of the messages that are no longer remembered
}

type client struct {
	simulated bool
	used      bool // it has sent or received a message
}

type entity struct {
	*model.EntityDefinition
	receivers map[model.ClientID]*receiver
	held      int // deliveries that real clients have under a lock
	// triesToSettle is false while no real client has settled, or tried to.
	triesToSettle bool

	reports, completions int
	lastReportAt         time.Duration
	lostByBroker         int
	// lastCompleted is the example of the completions, and cameAgain is one that a fault had brought back.
	lastCompleted, cameAgain example
	// early and justAfter count the first reports that came after their completion: long after, and soon after.
	early     tally
	justAfter int

	sends, receives connectionUse
}

type sessionKey struct {
	entity model.EntityID
	id     string
}

// Observe takes the next event, announcements too. A second [model.EventStart] begins a new run.
func (f *Finder) Observe(e model.Event) {
	switch e.Kind {
	case model.EventStart:
		*f = Finder{
			run: e.Definition.Run, messages: map[messageKey]*message{}, sessions: map[sessionKey]time.Duration{}, trouble: newTrouble(),
		}
	case model.EventEntity:
		f.learnEntity(e.Definition.Entity)
	case model.EventClient:
		f.clients = append(f.clients, client{simulated: e.Definition.Client.Simulated()})
	case model.EventRetry, model.EventStop, model.EventBackOff: // Only a simulated client has these events.
		f.trouble.othersFailed = true
	case model.EventCrash, model.EventDisconnect, model.EventOutage, model.EventFailover, model.EventDropLocks,
		model.EventReplyLost, model.EventSkip:
		f.onFault(&e)
	case model.EventExit:
		f.exited = true
		f.trouble.endLife(e.At, false, f.newest())
	default:
		if in := f.entityOf(e.EntityID); in != nil {
			f.observeIn(in, &e)
		}
	}
}

func (f *Finder) observeIn(in *entity, e *model.Event) {
	switch e.Kind {
	case model.EventAcknowledge:
		f.countSend(in, e)
	case model.EventSessionAccept:
		f.sessions[sessionKey{in.ID, e.Session}] = e.At
	case model.EventSessionRelease:
		delete(f.sessions, sessionKey{in.ID, e.Session})
	case model.EventDeliver:
		f.onDeliver(in, e)
	case model.EventRenew:
		f.onRenew(in, e)
	case model.EventRelease, model.EventDefer, model.EventComplete, model.EventDeadLetter, model.EventExpire, model.EventLose,
		model.EventCancel, model.EventForward:
		f.onMove(in, e)
	case model.EventLetGo:
		f.onLetGo(in, e)
	case model.EventLockLost:
		f.onLockLost(in, e)
	case model.EventCall:
		f.onCall(in, e)
	case model.EventWorkDone:
		f.onReport(in, e)
	}
}

func (f *Finder) learnEntity(d *model.EntityDefinition) {
	if known := f.entityOf(d.ID); known != nil {
		known.EntityDefinition = d
	} else if int(d.ID) == len(f.entities)+1 {
		f.entities = append(f.entities, &entity{EntityDefinition: d})
	}
}

func (f *Finder) entityOf(id model.EntityID) *entity {
	if uint(id-1) < uint(len(f.entities)) {
		return f.entities[id-1]
	}
	return nil
}

func (f *Finder) isReal(e *model.Event) bool {
	return e.ClientID != 0 && !f.clients[e.ClientID-1].simulated
}

func (f *Finder) newest() model.ClientID { return model.ClientID(len(f.clients)) }

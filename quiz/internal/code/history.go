package code

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// A program that passes one of these is taken to be in an endless loop. They also bound what is kept.
const (
	maxEvents     = 20_000
	maxDeliveries = 100 // of one message
)

// history follows the brokers' events, and carries out a plan on the program that causes them.
type history struct {
	mutex     sync.Mutex
	record    record
	offers    map[uint64]offer
	kept      int
	lastGiven model.EntityID // Those after it are the program's own.

	plan    plan
	process *os.Process // nil while none is alive
	crashed bool
	status  progress
}

type offer struct {
	name    string
	bySetup bool
}

// progress is how far one start of the program has come. A time that has not come is zero.
type progress struct {
	startedAt, activeAt, overAt time.Time
	failed                      bool   // the plan has said so
	loop                        string // the sign of an endless loop, if there is one
}

func newHistory() *history {
	return &history{record: record{lives: map[string]life{}, refused: map[refusal]int{}}, offers: map[uint64]offer{}}
}

// start starts the program. No event of its own can come before the history knows the process.
func (h *history) start(cmd *exec.Cmd, p plan) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	err := cmd.Start()
	h.plan, h.process, h.crashed, h.status = p, cmd.Process, false, progress{startedAt: time.Now()}
	return err
}

// stop ends the plan, and reports whether its crash has happened.
func (h *history) stop() (crashed bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.process = nil
	return h.crashed
}

func (h *history) progress() progress {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.status
}

// snapshot returns what has happened so far. Later events do not change it.
func (h *history) snapshot() *record {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	r := h.record
	r.lives, r.refused = maps.Clone(r.lives), maps.Clone(r.refused)
	return &r
}

// observe is called with the brokers' lock held, so before the program hears of the event.
func (h *history) observe(e model.Event) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if e.Kind == model.EventOffer && h.kept < maxEvents {
		h.offers[e.Offer] = offer{e.Message, e.Producer == serve.SetupClient}
	}
	e.Message, e.Fields = h.offers[e.Offer].name, nil
	isJudges := e.Producer == serve.SetupClient || e.Consumer == serve.SetupClient
	if isJudges || e.Kind == model.EventEnqueue && h.offers[e.Offer].bySetup {
		return
	}
	if h.process == nil {
		if e.Kind == model.EventEntity {
			h.lastGiven = max(h.lastGiven, e.EntityID)
		}
		h.keep(e)
		return
	}
	if h.status.activeAt.IsZero() || e.Kind != model.EventCall && e.Kind != model.EventClient {
		h.status.activeAt = time.Now()
	}
	if (e.Kind == model.EventEntity || e.Kind == model.EventEntityDelete) && e.EntityID <= h.lastGiven {
		h.record.changed = cmp.Or(h.record.changed, e.Entity)
	}
	crashes := h.plan.crash != nil && h.plan.crash(&h.record, e)
	if !crashes || !h.plan.unfinished || e.Kind != model.EventWorkDone {
		h.keep(e)
	}
	switch {
	case crashes:
		serve.Kill(h.process)
		h.process, h.crashed = nil, true
		h.record.noteCrash(e)
	case !h.status.overAt.IsZero():
	case h.plan.failed != nil && h.plan.failed(&h.record):
		h.status.overAt, h.status.failed = time.Now(), true
	case h.plan.over != nil && h.plan.over(&h.record):
		h.status.overAt = time.Now()
	}
}

func (h *history) keep(e model.Event) {
	switch {
	case e.Kind == model.EventCall:
		h.record.noteCall(e)
	case e.Offer == 0:
	case h.kept == maxEvents:
		h.status.loop = "it never stops sending or receiving"
	default:
		h.kept++
		if e.Kind == model.EventDeliver && h.record.lives[e.Message].count(model.EventDeliver) >= maxDeliveries {
			h.status.loop = fmt.Sprintf("it has received one message more than %d times", maxDeliveries)
		}
		if !h.offers[e.Offer].bySetup {
			h.record.noteSend(e)
		}
		if e.Kind == model.EventComplete {
			h.record.removedAt = append(h.record.removedAt, e.At)
		}
		h.record.lives[e.Message] = append(h.record.lives[e.Message], e)
	}
}

// refusals says which calls the brokers have refused.
func (h *history) refusals() (lines []string) {
	for r, count := range h.snapshot().refused {
		lines = append(lines, fmt.Sprintf("The broker refused the call %v %s, with %v.", r.operation, text.Times(count), r.cause))
	}
	slices.Sort(lines)
	return lines
}

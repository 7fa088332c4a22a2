package watch

import (
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// liveRun is the picture of one served run. What it keeps is bounded by what the services hold, not by how long they run.
type liveRun struct {
	*runView
	number  int // from 1; higher after each reset
	now     time.Duration
	clients realClients
	traffic map[*topology.Entity]*traffic
	records recordStore
	counts  liveCounts
	history backlogHistory

	throttledAt   time.Duration // the latest; negative if there was none
	replyLostAt   time.Duration // likewise
	replyLosses   []model.Fault // those of the scenario and of the user, with the run's times
	refusedTokens map[model.Cause]int64
	sawRealClient bool
}

// liveCounts are the figures that are always in view. Those of dead-letter queues are among them.
type liveCounts struct {
	sent, completed, workDone, deadLettered, expired, lost, doneTwice, lockLost, throttled, refused int
}

func newLiveRun(number int) *liveRun {
	return &liveRun{
		runView: newRunView(topology.New(), realTimePreview()), number: number, throttledAt: -1, replyLostAt: -1,
		traffic: map[*topology.Entity]*traffic{}, records: newRecordStore(),
	}
}

func (r *liveRun) passTime(now time.Duration) {
	r.now = max(r.now, now)
	r.history.passTime(r.now)
}

func (r *liveRun) take(e *model.Event, read model.CopyReader) {
	r.passTime(e.At)
	entity := r.EntityOf(e)
	record := r.records.observe(e, entity, read)
	e.Message = shortID(e.Message)
	r.count(e, entity)
	r.noteLive(e, record)
	r.move(e)
	r.observeTraffic(e, entity)
	r.Observe(e)
	switch e.Kind {
	case model.EventStart:
		for _, fault := range r.Faults {
			r.addReplyLoss(fault)
		}
	case model.EventCrash, model.EventExit:
		if e.Kind == model.EventExit || r.isReal(e) {
			r.noteUnreportedWork()
			r.closeReceivers()
		}
	case model.EventDisconnect:
		if r.isReal(e) {
			r.closeReceivers()
		}
	case model.EventEntityDelete:
		for entity := range r.traffic {
			if entity.Deleted {
				delete(r.traffic, entity)
			}
		}
	}
}

func (r *liveRun) count(e *model.Event, entity *topology.Entity) {
	c := &r.counts
	switch {
	case e.Kind == model.EventAcknowledge:
		c.sent++
	case e.Kind == model.EventComplete:
		c.completed++
	case e.Kind == model.EventWorkDone:
		c.workDone++
	case e.Kind == model.EventDeadLetter:
		c.deadLettered++
	case e.Kind == model.EventExpire:
		c.expired++
	case e.Kind == model.EventLockLost:
		c.lockLost++
	case topology.IsLoss(e):
		c.lost++
	case e.Kind == model.EventCall && e.Cause.Throttled():
		c.throttled, r.throttledAt = c.throttled+1, e.At
	case e.Kind == model.EventReplyLost:
		r.replyLostAt = e.At
	case isRefusal(e):
		c.refused++
	case isFault(e.Kind) && e.Kind != model.EventRestart && e.Kind != model.EventStopped && !isScaling(e):
		r.history.mark()
	}
	if e.Repeat {
		c.doneTwice++
	}
	if !entity.IsSideQueue() {
		r.history.observe(e)
	}
}

// isRefusal reports whether a call has failed, and has no other event that says so.
func isRefusal(e *model.Event) bool {
	waitedInVain := e.Operation == model.OpAcceptSession && e.Cause == model.ServiceTimeout
	cameLate := e.Cause.LockLost() && isSettlement(e.Operation)
	return e.Kind == model.EventCall && e.Cause != model.None && !waitedInVain && !cameLate
}

func (r *liveRun) addReplyLoss(fault model.Fault) {
	if fault.Kind != model.LoseReplies {
		return
	}
	kept := []model.Fault{fault}
	for _, old := range r.replyLosses {
		if old.During.To > r.now {
			kept = append(kept, old)
		}
	}
	r.replyLosses = kept
}

// shortID is how an id is drawn. SDKs and the services make up ids of 32 hex digits, and a few of them tell those apart.
func shortID(id string) string {
	const kept, maxWidth = 7, 40
	switch isMadeUp := (len(id) == 32 || len(id) == 36) && strings.Trim(id, "0123456789abcdefABCDEF-") == ""; {
	case isMadeUp && strings.HasPrefix(id, "0000000000000000"): // Those that Service Bus makes here count up.
		return "…" + id[min(len(id)-len(strings.TrimLeft(id, "0-")), len(id)-4):]
	case isMadeUp:
		return id[:kept] + "…"
	case len(id) > maxWidth:
		return text.Truncate(id, maxWidth)
	}
	return id
}

// historyLength is in seconds, and is more than a window has columns.
const historyLength = 600

// backlogHistory is the most copies that waited in each of the latest seconds.
type backlogHistory struct {
	backlog, peak int64
	second        int64
	seconds       [historyLength]historySecond // a ring
}

type historySecond struct {
	backlog  int64
	hasFault bool
}

func (h *backlogHistory) at(second int64) *historySecond { return &h.seconds[second%historyLength] }

func (h *backlogHistory) passTime(now time.Duration) {
	second := int64(now / time.Second)
	for s := max(h.second+1, second-historyLength+1); s <= second; s++ {
		*h.at(s) = historySecond{backlog: h.backlog}
	}
	h.second = second
}

func (h *backlogHistory) observe(e *model.Event) {
	if e.From == model.Available {
		h.backlog--
	}
	if e.To == model.Available {
		h.backlog++
		h.peak = max(h.peak, h.backlog)
		h.at(h.second).backlog = max(h.at(h.second).backlog, h.backlog)
	}
}

func (h *backlogHistory) mark() { h.at(h.second).hasFault = true }

// rows draws a column for each second.
func (h *backlogHistory) rows(width, height int) []text.Line {
	width = min(width, historyLength)
	result := &model.Result{Series: model.Series{Step: time.Second}}
	c := chart{length: time.Duration(width) * time.Second, width: width, height: height - 1}
	var middle time.Duration // of a column, where rounding cannot move it to another
	for s := max(h.second-int64(width)+1, 0); s <= h.second; s++ {
		middle = time.Duration(len(result.Series.Points))*time.Second + time.Second/2
		result.Series.Points = append(result.Series.Points, model.Point{Backlog: h.at(s).backlog})
		c.peak = max(c.peak, float64(h.at(s).backlog))
		if h.at(s).hasFault {
			result.Marks = append(result.Marks, model.Mark{Window: model.Window{From: middle}})
		}
	}
	return c.rows(result, middle)
}

package watch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const (
	// routineGap is short, so that the steps of a program that a person can follow are told one by one.
	routineGap = 500 * time.Millisecond
	notableGap = 3 * time.Second
	// notableTime is how long routine notes cannot push a notable one off the screen.
	notableTime = 30 * time.Second
	// The log is busy if it got so many notes in so short a time.
	busyNotes, busyTime = 20, 5 * time.Second
)

// noteLive adds an event to the log. Record is that of its message, or nil.
func (r *liveRun) noteLive(e *model.Event, record *messageRecord) {
	r.sawRealClient = r.sawRealClient || e.Kind != model.EventClient && r.isReal(e)
	key, gap, isRoutine := noteKey{e.Kind, e.Cause, e.Repeat, e.Entity, e.EntityID}, notableGap, false
	switch {
	case isFault(e.Kind) && r.isNotable(e), e.Kind == model.EventSkip:
		key.entity, gap = e.Producer+e.Consumer+e.Target, 0
	case e.Kind == model.EventEntity || e.Kind == model.EventRule || e.Kind == model.EventRuleDelete:
		if e.At == 0 || r.isImplied(e) {
			return
		}
		gap = 0
	case e.Kind == model.EventStart && r.number > 1:
	case r.isNotableLive(e):
	case r.isRoutine(e):
		key.repeat, gap, isRoutine = e.Delivery > 1 && e.Kind == model.EventDeliver, routineGap, true
	default:
		return
	}
	if r.mayCountAsRepeat(key) && r.countRepeat(key, e.At, gap) {
		return
	}
	sentence, tone := r.liveSentence(e, record.deadLetterReason())
	r.addLive(key, &note{at: e.At, text: text.Safe(sentence), tone: tone, isRoutine: isRoutine})
}

// mayCountAsRepeat keeps the notes in the order of their events, unless there are too many to read.
func (r *liveRun) mayCountAsRepeat(key noteKey) bool {
	count := len(r.notes)
	isBusy := count >= busyNotes && r.now-r.notes[count-busyNotes].at <= busyTime
	return isBusy || count > 0 && r.eventLog.latest[key] == r.notes[count-1]
}

// isImplied reports whether an announcement only comes with another: a dead-letter queue, or a subscription's first rule.
func (r *liveRun) isImplied(e *model.Event) bool {
	if e.Kind == model.EventEntity {
		return e.Definition.Entity.Kind == model.DeadLetterEntity || e.Definition.Entity.Kind == model.TransferDeadLetterEntity
	}
	return e.Kind == model.EventRule && e.Rule == model.DefaultRuleName
}

// addLive makes room by dropping a routine note, if there are many.
func (r *liveRun) addLive(key noteKey, added *note) {
	if len(r.notes) == maxNotes {
		if i := slices.IndexFunc(r.notes[:maxNotes/2], func(n *note) bool { return n.isRoutine }); i >= 0 {
			r.notes = slices.Delete(r.notes, i, i+1)
		}
	}
	if len(r.eventLog.latest) > 2*maxNotes { // Its keys have the names of entities, which come and go.
		clear(r.eventLog.latest)
	}
	r.add(key, added)
}

func (r *liveRun) isNotableLive(e *model.Event) bool {
	switch e.Kind {
	case model.EventDeadLetter: // On Service Bus the enqueue that follows is told, since only then can its reason be read.
		return r.EntityOf(e).Service == model.Storage
	case model.EventEnqueue:
		return isDeadLettering(e, r.EntityOf(e)) || r.isNotable(e)
	case model.EventCall:
		return isRefusal(e)
	case model.EventSendFail: // A real client's call has been told, and its SDK may yet try again.
		return !r.isReal(e)
	case model.EventRelease:
		return e.Cause != model.Released && r.isNotable(e)
	case model.EventComplete, model.EventWorkDone:
		return e.Repeat
	case model.EventReplyLost:
		return true
	}
	return r.isNotable(e)
}

func isSettlement(op model.Operation) bool {
	switch op {
	case model.OpComplete, model.OpAbandon, model.OpDeadLetter, model.OpDefer, model.OpDeleteMessage:
		return true
	}
	return false
}

func isDeadLettering(e *model.Event, entity *topology.Entity) bool {
	return e.Kind == model.EventEnqueue && entity.IsSideQueue() && entity.Service == model.ServiceBus && e.Cause != model.FailedOver
}

// isRoutine reports whether an event is a usual step of a real client. A simulated one's are plain from the diagram.
func (r *liveRun) isRoutine(e *model.Event) bool {
	switch e.Kind {
	case model.EventComplete:
		return r.isReal(e) && e.From != model.Taken
	case model.EventAcknowledge, model.EventDeliver, model.EventRenew, model.EventRelease,
		model.EventSessionAccept, model.EventSessionRenew, model.EventSessionRelease:
		return r.isReal(e)
	}
	return e.Kind == model.EventWorkDone
}

// liveSentence tells an event in the log, or as a step of its message.
func (r *liveRun) liveSentence(e *model.Event, deadLetterReason string) (string, text.Tone) {
	entity := r.EntityOf(e)
	switch {
	case e.Kind == model.EventStart:
		return "The services are reset: a new run begins", text.Warning
	case e.Kind == model.EventSkip:
		return "Time skips ahead by " + topology.Span(e.Span), text.Accent
	case e.Kind == model.EventEntity && entity.ID == e.EntityID:
		return "The settings of " + e.Entity + " are changed", text.Accent
	case e.Kind == model.EventEntity && e.Definition.Entity.Service == model.Storage:
		return "Storage queue " + e.Entity + " is created", text.Accent
	case e.Kind == model.EventEntity && e.Definition.Entity.Kind == model.SubscriptionEntity:
		return "Subscription " + e.Entity + " is created", text.Accent
	case e.Kind == model.EventEntity:
		return entityTitle(&topology.Entity{EntityDefinition: *e.Definition.Entity}) + " is created", text.Accent
	case e.Kind == model.EventRule:
		return "Rule " + e.Rule + " of " + e.Entity + " is set", text.Accent
	case e.Kind == model.EventRuleDelete:
		return "Rule " + e.Rule + " of " + e.Entity + " is deleted", text.Accent
	case e.Kind == model.EventDisconnect && r.isReal(e):
		return "The connections of the real clients are cut", text.Bad
	case e.Kind == model.EventWorkDone && e.Repeat:
		return "The program reports " + e.Message + " done again: a duplicate run", text.Bad
	case e.Kind == model.EventWorkDone:
		return "The program reports " + e.Message + " done", text.Good
	case isDeadLettering(e, entity):
		return e.Message + " is dead-lettered: " + cmp.Or(deadLetterReason, topology.Reason(e.Cause)), text.Bad
	}
	who := r.clientName(e)
	if sentence, tone := callSentence(e, who, entity); sentence != "" {
		return sentence, tone
	}
	return r.sentenceAbout(e, who)
}

// callSentence tells a client's call, or returns "".
func callSentence(e *model.Event, who string, entity *topology.Entity) (string, text.Tone) {
	id, term := e.Message, topology.Span(e.Until-e.At)
	switch {
	case e.Kind == model.EventCall:
		sentence := e.Operation.String() + " by " + who + " is refused: " + e.Cause.String()
		if reason := topology.Reason(e.Cause); reason != e.Cause.String() {
			sentence += " (" + reason + ")"
		}
		return sentence, text.Warning
	case e.Kind == model.EventReplyLost && id == "":
		return "The reply to " + e.Operation.String() + " by " + who + " is lost", text.Bad
	case e.Kind == model.EventReplyLost:
		return "The reply to " + e.Operation.String() + " of " + id + " by " + who + " is lost", text.Bad
	case e.Kind == model.EventAcknowledge || e.Kind == model.EventOffer:
		return who + " sends " + id + " to " + e.Entity, text.Normal
	case e.Kind == model.EventDeliver:
		return deliverySentence(e, who, entity)
	case e.Kind == model.EventRenew && entity.Service == model.Storage:
		return who + " hides " + id + " for " + term + " from now", text.Normal
	case e.Kind == model.EventRenew:
		return who + " renews the lock on " + id, text.Normal
	case e.Kind == model.EventComplete && e.Repeat:
		return who + " completes " + id + ", which was done before: a duplicate", text.Bad
	case e.Kind == model.EventComplete && entity.Service == model.Storage:
		return who + " deletes " + id, text.Good
	case e.Kind == model.EventComplete:
		return who + " completes " + id, text.Good
	case e.Kind == model.EventSessionAccept:
		return who + " accepts session " + e.Session + ", locked for " + term, text.Normal
	case e.Kind == model.EventSessionRenew:
		return who + " renews the lock on session " + e.Session, text.Normal
	case e.Kind == model.EventSessionRelease && e.Cause == model.SessionClosed:
		return who + " closes session " + e.Session, text.Normal
	case e.Kind == model.EventSessionRelease && e.Cause != model.LockExpired && e.Cause != model.ConnectionLost:
		return "The service releases session " + e.Session, text.Warning
	}
	return "", text.Normal
}

func deliverySentence(e *model.Event, who string, entity *topology.Entity) (string, text.Tone) {
	sentence, tone := who+" receives "+e.Message, text.Normal
	switch {
	case entity.IsSideQueue():
		sentence += " from " + e.Entity
	case e.Delivery > 1 && entity.Service == model.Storage:
		sentence, tone = sentence+" again (dequeue count "+text.Count(e.Delivery)+")", text.Warning
	case e.Delivery > 1:
		sentence, tone = sentence+" again ("+deliveryNumber(e, entity)+")", text.Warning
	}
	if e.To == model.Taken {
		return sentence + ", and the queue deletes it", tone
	}
	if entity.RequiresSession { // The lock is the session's.
		return sentence + ", of session " + e.Session, tone
	}
	return sentence + ", " + e.To.String() + " for " + topology.Span(e.Until-e.At), tone
}

// noteUnreportedWork comes after the program has ended. It names the messages that it removed and did not finish.
func (r *liveRun) noteUnreportedWork() {
	type name struct {
		entity *topology.Entity
		id     string
	}
	records, reported := r.records.all(), map[name]bool{}
	for _, m := range records {
		reported[name{m.entity, m.id}] = reported[name{m.entity, m.id}] || m.isReported
	}
	key := noteKey{kind: model.EventWorkDone, cause: model.Crashed}
	for _, m := range records {
		if t := r.traffic[m.entity]; t == nil || !t.hasReports || !m.awaitsReport || reported[name{m.entity, m.id}] {
			continue
		}
		m.awaitsReport = false
		if !r.countRepeat(key, r.now, 0) {
			sentence := shortID(m.id) + " has left its queue, but was never reported done"
			r.addLive(key, &note{at: r.now, text: text.Safe(sentence), tone: text.Bad})
		}
	}
}

// noteRefusedTokens takes the counts so far, and tells what is new in them.
func (r *liveRun) noteRefusedTokens(counts map[model.Cause]int64) {
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		added := int(counts[cause] - r.refusedTokens[cause])
		if added <= 0 {
			continue
		}
		r.counts.refused += added
		key := noteKey{kind: model.EventCall, cause: cause}
		if !r.countRepeat(key, r.now, notableGap) {
			r.addLive(key, &note{at: r.now, text: "A client's token is refused: " + topology.Reason(cause), tone: text.Bad})
		}
		r.eventLog.latest[key].repeats += added - 1
	}
	r.refusedTokens = counts
}

// latestNotes draws the newest notes that fit. Notable ones that are recent get up to half of the rows first.
func (r *liveRun) latestNotes(width, height int) (rows []text.Line) {
	chosen, used := map[*note][]text.Line{}, 0
	choose := func(room int, isWanted func(*note) bool) {
		for _, n := range slices.Backward(r.notes) {
			if chosen[n] != nil || !isWanted(n) {
				continue
			}
			lines := liveNoteRows(n, width)
			if used > 0 && used+len(lines) > room {
				return
			}
			chosen[n], used = lines, used+len(lines)
		}
	}
	choose(height/2, func(n *note) bool { return !n.isRoutine && r.now-n.at <= notableTime })
	choose(height, func(*note) bool { return true })
	for _, n := range r.notes {
		rows = append(rows, chosen[n]...)
	}
	return rows[:min(len(rows), max(height, 0))]
}

func liveNoteRows(n *note, width int) []text.Line { return noteRows(n, time.Minute, width) }

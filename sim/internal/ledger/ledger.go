// Package ledger accounts for every message of a run, and works out its metrics, from the history alone.
//
// It only reads. It never looks inside a broker, so it can judge one: a copy that vanishes without a record is an error,
// not a figure. Its memory follows the messages that are alive, not the length of the run. Sums are integers, so that
// a history gives the same bits on every platform.
package ledger

import (
	"fmt"
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Ledger reads one run's records.
type Ledger struct {
	sessionName func(message.Session) string
	now         time.Duration
	err         error // the first fault found in the history
	unknown     bool  // the record being read names an entity or a message that there is not
	verdicts    []history.Verdict

	run       model.RunDefinition
	entities  []*entity // by id, less 1
	clients   []client  // by id, less 1
	consumers []*consumer
	instances instanceCount
	// routesStale says that an announcement may have changed an entity's waitsIn.
	routesStale, anyConsumer, handlersDelay bool

	messages container.Table[offer]
	highest  message.ID // the highest id offered so far
	sessions container.Table[byEntity[order]]
	// What messages and sessions have to remember in entities beyond their first.
	moreProgress overflow[progress]
	moreOrder    overflow[order]
	families     families
	backOffs     map[placed]backOff
	works        *works // nil unless real clients can report their work

	offered, acknowledged, sendFailed, duplicates, unmatched, claimChecks int64

	sending model.Sending
	sends   series // its backlog is the messages that are still with their senders

	backlog int64 // over the entities that count in the variant
	series  series
	usage   usage
	marks   []model.Mark
}

// New makes the ledger of a run. It asks for the name of a live message's session only for consumers that accept
// sessions by name.
func New(sessionName func(message.Session) string) *Ledger {
	return &Ledger{
		sessionName: sessionName, run: model.RunDefinition{Until: model.Never}, series: newSeries(), sends: newSeries(),
		backOffs: map[placed]backOff{},
	}
}

// Read takes the next records, which are in order of time. It returns its verdicts on them, good until the next call.
func (l *Ledger) Read(log *history.Log) []history.Verdict {
	l.verdicts = l.verdicts[:0]
	records := log.Records
	for i := range records {
		r := &records[i]
		if r.At != l.now {
			if r.At < l.now {
				l.reject(r, "it comes after a record of %v", l.now)
				continue
			}
			l.series.pass(r.At, l.backlog)
			l.sends.pass(r.At, l.sendPending())
			l.now = r.At
		}
		switch r.Kind {
		case model.EventOffer:
			l.offer(r)
		case model.EventAcknowledge:
			l.acknowledged++
			l.sends.current.Succeeded++
			l.endSend(r)
			if l.works != nil {
				l.followPut(r)
			}
		case model.EventSendFail:
			l.sendFailed++
			l.endSend(r)
		case model.EventClaimCheck:
			l.claimChecks++
		case model.EventDuplicate:
			l.duplicates++
		case model.EventUnmatched:
			l.unmatched++
		case model.EventEnqueue, model.EventActivate, model.EventDeliver, model.EventRenew, model.EventRelease, model.EventDefer,
			model.EventDeadLetter, model.EventExpire, model.EventLose, model.EventCancel, model.EventReplace, model.EventForward:
			l.move(r)
		case model.EventComplete:
			l.move(r)
			if l.isReal(r) {
				l.complete(i, r)
			}
		case model.EventRun:
			l.beginRun(r)
		case model.EventRunEnd, model.EventRunCut:
			l.endRun(i, r)
		case model.EventWorkDone:
			l.workDone(i, r, log.DetailOf(r).Reported)
		case model.EventExit:
			l.endProgram()
		case model.EventLockLost:
			if e := l.entityOf(r); e != nil {
				e.lockLost++
			}
		case model.EventReply:
			l.reply(r)
		case model.EventCall:
			l.call(r)
		case model.EventBackOff:
			l.backOff(r)
		case model.EventRestart, model.EventScaleOut:
			l.countInstance(r)
		case model.EventCrash, model.EventStopped:
			l.countInstance(r)
			l.markEnd(r)
		case model.EventStop:
			l.markStop(r)
		case model.EventOutage, model.EventSlow, model.EventDropLocks, model.EventFailover, model.EventDisconnect:
			l.mark(r, log.DetailOf(r))
		case model.EventEntityDelete:
			if e := l.entityOf(r); e != nil {
				e.deletedOnIdle = r.Cause == model.AutoDeletedOnIdle
			}
		case model.EventStart, model.EventEntity, model.EventClient:
			l.learn(r, log.DetailOf(r).Definition)
		}
		if l.unknown {
			l.rejectUnknown(r)
		}
	}
	l.usage.addCounted(log)
	return l.verdicts
}

func (l *Ledger) sendPending() int64 { return l.offered - l.acknowledged - l.sendFailed }

// Err reports the first record so far that cannot be true. [Ledger.Result] returns it too.
func (l *Ledger) Err() error { return l.err }

func (l *Ledger) reject(r *history.Record, format string, args ...any) {
	if l.err != nil {
		return
	}
	where := ""
	if uint(r.Entity-1) < uint(len(l.entities)) {
		where = " in " + l.entities[r.Entity-1].Name
	}
	l.err = fmt.Errorf("broken history: %v%s at %v: %s", r.Kind, where, r.At, fmt.Sprintf(format, args...))
}

func (l *Ledger) rejectUnknown(r *history.Record) {
	if l.entityOf(r) == nil && r.Kind != model.EventAcknowledge && r.Kind != model.EventSendFail {
		l.reject(r, "there is no entity %d", r.Entity)
	} else {
		l.reject(r, "message %d was never offered", r.Message)
	}
	l.unknown = false
}

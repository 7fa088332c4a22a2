package mistake

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const (
	// replyWait is how long a program may stand still after a lost reply: TryTimeout, and the pause before a retry (SB-RETRY-1).
	replyWait = 65 * time.Second
	// throttleWait is the same for a call that was throttled.
	throttleWait = 15 * time.Second
	// maxFaults bounds the lines about faults. Those of a further target are counted with the last of their kind.
	maxFaults = 8

	noTrouble time.Duration = -1
)

// excuse is why a program is not to blame for what became of a delivery.
type excuse uint8

const (
	noExcuse excuse = iota
	bySkip
	byFault
)

// trouble is what faults have done to the real program so far.
type trouble struct {
	until     time.Duration // to when the faults so far may have held it up
	lastBreak time.Duration // of its connections
	skipEnds  time.Duration
	// othersFailed says that a simulated client has crashed or retried, so it may have sent a message twice.
	othersFailed bool

	life, lastLife *life
	crashed        *life          // of those that a crash ended after a completion, the likeliest to have lost work
	deadClients    model.ClientID // Connections up to this one are of a life that has ended.

	skip, dropLocks *fault // the latest
}

// life is one start of the program.
type life struct {
	endedAt        time.Duration // model.Never while it runs
	crashed        bool
	heldAtEnd      int
	lastCompletion completion
}

type completion struct {
	example
	deliveredAt, at time.Duration
	taken           bool
}

func (l *life) hasEnded() bool { return l.endedAt != model.Never }

func newTrouble() trouble {
	return trouble{
		until: noTrouble, lastBreak: noTrouble, skipEnds: noTrouble, life: &life{endedAt: model.Never},
		skip: &fault{}, dropLocks: &fault{},
	}
}

func (t *trouble) lastsUntil(at time.Duration) { t.until = max(t.until, at) }

func (t *trouble) endLife(at time.Duration, crashed bool, newest model.ClientID) {
	t.life.endedAt, t.life.crashed = at, crashed
	if crashed && t.life.lastCompletion.in != nil && (t.crashed == nil || !t.crashed.mayHaveCompletedFirst()) {
		t.crashed = t.life
	}
	t.lastLife, t.life, t.deadClients = t.life, &life{endedAt: model.Never}, newest
}

// lifeOf goes by the connection, since one that hangs still takes messages. All of Storage's calls have one client.
func (t *trouble) lifeOf(client model.ClientID, service model.Service) *life {
	if client <= t.deadClients && service == model.ServiceBus {
		return t.lastLife
	}
	return t.life
}

func (t *trouble) excuseOf(d *delivery) excuse {
	switch {
	case t.until >= d.lockedAt || d.life.crashed:
		return byFault
	case t.skipEnds > d.lockedAt: // What is delivered at the end of a skip has a whole lock.
		return bySkip
	}
	return noExcuse
}

// fault is those of one kind and target.
type fault struct {
	kind    model.EventKind
	target  string
	real    bool // its target is the real program
	count   int
	at      time.Duration // of the last
	span    time.Duration // of all
	effects int           // the real program's locks that it met
}

func (f *Finder) onFault(e *model.Event) {
	t, record := &f.trouble, f.faultOf(e)
	if record.count == 0 || e.At != record.at || e.Kind == model.EventSkip { // Each instance or message has an event of its own.
		record.count++
	}
	record.at = e.At
	switch e.Kind {
	case model.EventSkip:
		t.skip, t.skipEnds = record, engine.Add(e.At, e.Span)
		record.span += e.Span
	case model.EventDropLocks:
		t.dropLocks = record
		t.lastsUntil(e.At)
	case model.EventReplyLost:
		t.lastsUntil(engine.Add(e.At, replyWait))
		t.lastBreak = engine.Add(e.At, replyWait)
	case model.EventOutage, model.EventFailover:
		t.lastsUntil(max(e.At, e.Until))
		t.lastBreak = max(t.lastBreak, e.At, e.Until)
		record.span += max(e.Until-e.At, 0)
	case model.EventCrash, model.EventDisconnect:
		if record.real {
			f.breakProgram(e, record)
		} else {
			t.othersFailed = true
		}
	}
}

func (f *Finder) breakProgram(e *model.Event, record *fault) {
	t, holds := &f.trouble, 0
	for _, m := range f.messages {
		for i := range m.deliveries {
			if d := &m.deliveries[i]; d.state == held && d.life == t.life && !d.letGo {
				holds++
			}
		}
	}
	record.effects += holds
	t.lastsUntil(e.At)
	t.lastBreak = max(t.lastBreak, e.At)
	if e.Kind == model.EventCrash {
		t.life.heldAtEnd = holds
		t.endLife(e.At, true, f.newest())
	}
}

func (f *Finder) faultOf(e *model.Event) *fault {
	wanted := fault{kind: e.Kind, target: e.Target}
	switch e.Kind {
	case model.EventCrash, model.EventDisconnect:
		wanted.target, wanted.real = e.Consumer+e.Producer, f.isReal(e)
	case model.EventDropLocks:
		wanted.target = e.Entity
	}
	var ofKind *fault
	for _, known := range f.faults {
		if known.kind != wanted.kind || known.real != wanted.real {
			continue
		}
		if known.target == wanted.target {
			return known
		}
		ofKind = known
	}
	if ofKind != nil && len(f.faults) >= maxFaults {
		ofKind.target = "several targets"
		return ofKind
	}
	f.faults = append(f.faults, new(wanted))
	return f.faults[len(f.faults)-1]
}

// describe says in a sentence or two what happened, and what it did to the real program.
func (x *fault) describe() string {
	when := "at " + brief(x.at)
	if x.count > 1 {
		when = text.Times(x.count) + ", last " + when
	}
	holds := " It held no unsettled message."
	if x.effects > 0 {
		holds = " It held " + text.Plural(x.effects, "unsettled message") + "."
	}
	switch {
	case x.kind == model.EventCrash && x.real:
		return "The program crashed " + when + "." + holds
	case x.kind == model.EventDisconnect && x.real:
		return "The program's connections were cut " + when + "." + holds
	case x.kind == model.EventCrash:
		return fmt.Sprintf("The simulated %s crashed %s.", x.target, when)
	case x.kind == model.EventDisconnect:
		return fmt.Sprintf("The simulated %s was cut off %s.", x.target, when)
	case x.kind == model.EventOutage:
		return fmt.Sprintf("An outage of %s began %s, for %s%s.", x.target, when, brief(x.span), inAll(x.count))
	case x.kind == model.EventFailover:
		return fmt.Sprintf("A failover of %s came %s.", x.target, when)
	case x.kind == model.EventDropLocks:
		return fmt.Sprintf("The locks of %s were dropped %s. The program lost %s (SB-LOCK-12).",
			x.target, when, text.Plural(x.effects, "lock"))
	case x.kind == model.EventReplyLost:
		return "A reply to the program was lost " + when + "."
	case x.effects > 0:
		return fmt.Sprintf("Time was skipped by %s%s. The program's hold on %s ran out in that time.",
			brief(x.span), inAll(x.count), text.Plural(x.effects, "message"))
	}
	return fmt.Sprintf("Time was skipped by %s%s.", brief(x.span), inAll(x.count))
}

// describeMissingFaults names those of the scenario that never came. An expectation that holds says nothing about them.
func (f *Finder) describeMissingFaults(end time.Duration) []string {
	const most = 3
	var missing []string
	for _, planned := range f.run.Faults {
		switch name := fmt.Sprintf("%v of %s", planned.Kind, planned.Target); {
		case f.mayHaveCome(planned, end):
		case isAtOneTime(planned):
			missing = append(missing, name+" at "+text.Duration(planned.At))
		default:
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if len(missing) > most {
		missing = append(missing[:most], text.Plural(len(missing)-most, "other"))
	}
	return []string{fmt.Sprintf("Planned, but never came in this run of %s: %s.", brief(end), text.List(missing, "and"))}
}

func isAtOneTime(planned model.Fault) bool {
	return planned.Every == nil && planned.Kind != model.LoseReplies
}

func (f *Finder) mayHaveCome(planned model.Fault, end time.Duration) bool {
	real := planned.Target == model.RealClients
	switch {
	case isAtOneTime(planned) && (planned.At > end || planned.At >= f.run.Until):
		return false
	case planned.Kind == model.Crash: // It needs a process, and may wait for a time that chance decides.
		return slices.ContainsFunc(f.faults, func(x *fault) bool { return x.kind == model.EventCrash && x.real == real })
	case planned.Kind == model.LoseReplies && real:
		return slices.ContainsFunc(f.faults, func(x *fault) bool { return x.kind == model.EventReplyLost })
	}
	return true
}

func inAll(count int) string {
	if count > 1 {
		return " in all"
	}
	return ""
}

// brief writes a time to the millisecond at best.
func brief(d time.Duration) string {
	return text.Duration(max(d.Round(time.Millisecond), min(d, time.Millisecond)))
}

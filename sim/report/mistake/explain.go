package mistake

import (
	"fmt"
	"strconv"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// explanations give a finding its words.
var explanations = map[Kind]func(*evidence, *Finding){
	CompletedEarly: explainEarly, LostWhenTaken: explainTaken, NeverReported: explainUnreported, NeverSettled: explainUnsettled,
	Prefetched: explainPrefetch, SettledLate: explainLate, LockExpired: explainExpired, StaleReceipt: explainReceipt,
	WorkedTwice: explainTwice, ConnectionPerMessage: explainConnections, RepeatedByFault: explainRepeatByFault,
	LeftUnsettled: explainLeft,
}

// longestID is as much of an id as a sentence shows. A GUID fits.
const longestID = 40

// name is how a sentence begins that is about the example.
func (e example) name() string {
	if e.id == "" {
		return "A message"
	}
	return "Message " + strconv.Quote(text.Truncate(e.id, longestID))
}

// on picks the words of the example's service.
func (e example) on(serviceBus, storage string) string {
	if e.in.Service == model.Storage {
		return storage
	}
	return serviceBus
}

func (e example) code(serviceBus, storage []Code) []Code {
	if e.in.Service == model.Storage {
		return storage
	}
	return serviceBus
}

func (e example) lock() string {
	if e.in.RequiresSession {
		return "session lock"
	}
	return e.on("lock", "visibility timeout")
}

// messages is their number and their place.
func (e *evidence) messages() string {
	where := text.Plural(e.count, "message") + " of " + e.in.Name
	if e.entities > 1 {
		where = fmt.Sprintf("%s of %d %s", text.Plural(e.count, "message"), e.entities, e.on("entities", "queues"))
	}
	return where
}

// loss tells how a message was lost, from its removal on.
func loss(t *tally, removed string) string {
	d := &t.delivery
	switch {
	case d.life == nil:
		return "No report of the work came."
	case d.life.crashed:
		return fmt.Sprintf("%s was %s at %s, and the crash at %s came before its work was reported.",
			t.name(), removed, brief(d.removedAt()), brief(d.life.endedAt))
	case d.life.hasEnded():
		return fmt.Sprintf("%s was %s at %s, and the program ended with no report of its work.", t.name(), removed, brief(d.removedAt()))
	}
	return fmt.Sprintf("%s was %s at %s, and no report of its work followed.", t.name(), removed, brief(d.removedAt()))
}

func explainEarly(e *evidence, f *Finding) {
	completed, d := e.on("completed", "deleted"), &e.delivery
	f.Title = fmt.Sprintf("The program %s %s before the work was done.", completed, e.messages())
	f.Evidence = fmt.Sprintf("%s was %s %s before its work was reported. ", e.name(), completed, brief(d.reportedAt-d.endedAt))
	if e.part.count == 0 {
		f.Evidence += "Nothing was lost this time, but a crash or an error in that time would lose the work."
	} else {
		f.Evidence += fmt.Sprintf("The work of %s is lost. %s", text.Plural(e.part.count, "message"), loss(&e.part, completed))
		f.setExample(e.part.example)
	}
	f.Cure = earlyCure(e)
}

func earlyCure(e *evidence) string {
	return e.on(
		"Cure: do the work and report it, and only then complete the message. A completed message is gone (SB-LOCK-3); one that is "+
			"still locked comes again after a crash (SB-RECV-4). A processor completes when its handler returns (SB-PROC-2), "+
			"so await the work there.",
		"Cure: do the work and report it, and only then delete the message. "+
			"A message that is only hidden comes again after a crash (SQ-VIS-6).")
}

func explainTaken(e *evidence, f *Finding) {
	f.Title = fmt.Sprintf("The program lost the work of %s in receive-and-delete mode.", e.messages())
	f.Evidence = loss(&e.tally, "received")
	f.Cure = "Cure: this mode removes a message as it is sent (SB-RECV-2), also into a prefetch buffer (SB-PRE-5). " +
		"Use peek-lock, and complete after the work (SB-RECV-4)."
	f.Code = peekLockCode
}

func explainUnreported(e *evidence, f *Finding) {
	completed := e.on("completed", "deleted")
	f.Title = fmt.Sprintf("The program %s %s, but never reported the work. That work is lost.", completed, e.messages())
	f.Evidence = loss(&e.tally, completed)
	if life := e.delivery.life; life != nil && life.crashed { // A program that works, completes and then reports looks the same.
		f.Title = fmt.Sprintf("The program %s %s before it reported the work, and then crashed. That work counts as lost.",
			completed, e.messages())
		f.Cure = earlyCure(e)
		return
	}
	f.Cure = e.on(
		"Cure: complete a message only after its work has succeeded. After an error, abandon it or dead-letter it (SB-LOCK-4, SB-LOCK-5).",
		"Cure: delete a message only after its work has succeeded. After an error, leave it, and it comes again (SQ-VIS-6).") +
		" If the program drops a message on purpose, report that one too."
}

func explainUnsettled(e *evidence, f *Finding) {
	d := &e.delivery
	f.Title = fmt.Sprintf("The program never %s %s.", e.on("settled", "deleted"), e.messages())
	f.Evidence = fmt.Sprintf("%s was received at %s", e.name(), brief(d.at))
	if d.reportedAt != model.Never {
		f.Evidence += ", and its work was reported at " + brief(d.reportedAt)
	}
	switch {
	case d.state == expired && !d.letGo:
		f.Evidence += fmt.Sprintf(". Its %s ended at %s.", e.lock(), brief(d.endedAt))
	case d.life.hasEnded():
		f.Evidence += fmt.Sprintf(". The program ended by itself at %s.", brief(d.life.endedAt))
	default:
		f.Evidence += fmt.Sprintf(". It was not %s after that.", e.on("settled", "deleted"))
	}
	f.Cure = e.on(
		"Cure: to receive a message only locks it, and it comes again when the lock ends (SB-RECV-4). Complete it after its work. "+
			"A receiver never does that by itself (SB-PROC-7); a .NET processor does, unless AutoCompleteMessages is false.",
		"Cure: to receive a message only hides it, and it comes again when the timeout ends (SQ-GET-3). Delete it after its work.")
	f.Code = e.code(completeCode, deleteCode)
}

func explainPrefetch(e *evidence, f *Finding) {
	d := &e.part.delivery
	f.setExample(e.part.example)
	f.Title = fmt.Sprintf("The program %s more than it could finish: the %s ended for %s.",
		e.on("prefetched", "received at once"), e.lock(), e.messages())
	f.Evidence = fmt.Sprintf("It held up to %s at once. %s was received at %s. In the %s until its %s ended, the program finished "+
		"only %s that came before it.", text.Plural(d.buffer.held, "message"), e.part.name(), brief(d.at), brief(d.endedAt-d.at), e.lock(),
		text.Plural(d.buffer.finished, "message"))
	f.Cure = e.on(
		"Cure: a lock runs while its message waits in a prefetch buffer or a batch (SB-PRE-2). Take no more than can be finished "+
			"within one lock (SB-PRE-8). If these messages were all being worked on at once, the work is too slow instead: "+
			"renew the lock (SB-LOCK-9).",
		"Cure: the timeout runs for all messages of one Get, also while they wait (SQ-VIS-5). Get fewer at a time, or ask "+
			"for a timeout that lasts for the whole batch.")
	f.Code = e.code(noPrefetchCode, getOneCode)
}

func explainLate(e *evidence, f *Finding) {
	d := &e.delivery
	did := e.on("settled", "deleted or updated")
	if d.triedAt == model.Never {
		did = "finished"
	}
	f.Title = fmt.Sprintf("The program %s %s after the %s had ended.", did, e.messages(), e.lock())
	f.Evidence = fmt.Sprintf("%s was received at %s, and its %s ended at %s. ", e.name(), brief(d.at), e.lock(), brief(d.endedAt))
	switch {
	case d.triedAt == model.Never:
		f.Evidence += fmt.Sprintf("Its work was reported at %s.", brief(d.reportedAt))
	case d.refused:
		f.Evidence += fmt.Sprintf("The call at %s was refused%s.", brief(d.triedAt),
			e.on(" (SB-LOCK-8)", ", since a later Get had replaced its pop receipt (SQ-POP-2)"))
	default:
		f.Evidence += fmt.Sprintf("The delete at %s worked only because no other Get had come (SQ-POP-3).", brief(d.triedAt))
	}
	f.Cure, f.Code = renewalCure(e)
	f.Cure = "Cure: " + f.Cure
}

func renewalCure(e *evidence) (cure string, code []Code) {
	cure = e.on(
		fmt.Sprintf("renew the lock during the work (SB-LOCK-9), or raise lockDuration, which is %s (%s at most).",
			text.Duration(e.in.LockDuration), text.Duration(model.MaxLockDuration)),
		"ask for a timeout that is longer than the work (SQ-VIS-1), or extend it with an Update during the work (SQ-UPD-1).")
	code = e.code(renewCode, longerTimeoutCode)
	if e.in.RequiresSession {
		code = renewSessionCode
	}
	if held := e.delivery.buffer.held; held > 1 {
		cure += fmt.Sprintf(" The program held up to %s at once. If they waited for their turn, also %s", text.Plural(held, "message"),
			e.on("lower the prefetch or the size of the batch (SB-PRE-2).", "get fewer at a time (SQ-VIS-5)."))
	}
	return cure, code
}

func explainExpired(e *evidence, f *Finding) {
	d := &e.delivery
	f.Title = fmt.Sprintf("The program let the %s of %s expire.", e.lock(), e.messages())
	if !e.in.triesToSettle && e.entities == 1 {
		f.Title = fmt.Sprintf("The program never settled %s, and let the %s expire.", e.messages(), e.lock())
	}
	f.Evidence = fmt.Sprintf("%s was received at %s, and its %s ended at %s. No settlement came: either the program does not "+
		"settle it, or its work outlasts the lock. (Python's SDK then raises an error, and makes no call.)",
		e.name(), brief(d.at), e.lock(), brief(d.endedAt))
	f.Cure, f.Code = renewalCure(e)
	f.Cure = "Cure: complete each message after its work, and abandon it after an error; a receiver does neither by itself (SB-PROC-7). " +
		"If the work is slow, " + f.Cure
}

func explainReceipt(e *evidence, f *Finding) {
	f.Title = fmt.Sprintf("The program used a stale pop receipt for %s.", e.messages())
	f.Evidence = fmt.Sprintf("%s was updated at %s, which gave it a new receipt. The call at %s had an old one, and was refused.",
		e.name(), brief(e.delivery.updatedAt), brief(e.delivery.triedAt))
	f.Cure = "Cure: only the latest receipt is valid (SQ-POP-1). Keep the one that each Update returns, and use it in the next call."
	f.Code = keepReceiptCode
}

const idempotent = "make the work safe to do twice: store each message's id with its result, and skip an id that is stored"

func explainTwice(e *evidence, f *Finding) {
	f.Title = fmt.Sprintf("The program did the work of %s more than once.", e.messages())
	switch d := &e.delivery; d.state {
	case expired:
		f.Evidence = fmt.Sprintf("%s came again after its %s ended at %s, and was reported again.", e.name(), e.lock(), brief(d.endedAt))
	case givenBack:
		f.Evidence = fmt.Sprintf("%s came again after the program gave it back at %s, and was reported again.", e.name(), brief(d.endedAt))
	default:
		f.Evidence = fmt.Sprintf("%s was reported again: two messages had that id, or one was worked on twice.", e.name())
	}
	f.Cure = fmt.Sprintf("Cure: delivery is at least once (%s), so %s.", e.on("SB-RECV-4", "SQ-VIS-6"), idempotent)
}

func explainRepeatByFault(e *evidence, f *Finding) {
	f.Title = fmt.Sprintf("The work of %s was done more than once, after a fault, a restart or a retry.", e.messages())
	f.Evidence = fmt.Sprintf("%s is one. Delivery is at least once (%s), so this can happen to any program.",
		e.name(), e.on("SB-RECV-4", "SQ-VIS-6"))
	f.Cure = "If it does harm, " + idempotent + "."
}

func explainLeft(e *evidence, f *Finding) {
	settled := e.on("settled", "deleted")
	f.Title = fmt.Sprintf("The program received %s, and had %s none when it stopped.", e.messages(), settled)
	f.Evidence = fmt.Sprintf("%s was received at %s. It comes again (%s).", e.name(), brief(e.delivery.at), e.on("SB-RECV-4", "SQ-GET-3"))
	f.Cure = fmt.Sprintf("That is right if its work was not finished. After the work, %s it:", e.on("complete", "delete"))
	f.Code = e.code(completeCode, deleteCode)
}

func explainConnections(e *evidence, f *Finding) {
	f.Title = fmt.Sprintf("The program opened a connection for each of %s.", e.messages())
	f.Evidence = fmt.Sprintf("%s of its %s sends or receives there each had a new connection. %s is one.",
		text.Count(e.count), text.Count(e.of), e.name())
	f.Cure = fmt.Sprintf("Cure: each connection costs several round trips, and a namespace allows %s at once (SB-LIM-4). "+
		"In .NET, keep one ServiceBusClient (SB-SDK-1). In Python, each sender and receiver has a connection of its own, so call "+
		"get_queue_sender or get_queue_receiver once, outside the loop.", text.Count(model.MaxConnections))
}

package story

import (
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

const (
	windowSize            = 200_000  // events; the comment on PickFrom states it
	maxWindowBytes        = 32 << 20 // of the fields and reasons in those events
	maxFollowedUnfinished = 64
)

// eventWindow lets [PickFrom] read a source once. The finder sees each event as it comes, and the follower sees it up to
// windowSize events later. By then the finder has usually decided whether the message is worth following.
type eventWindow struct {
	finder   *exampleFinder
	follower *Follower
	events   container.Ring[model.Event]
	bytes    int64
	passed   uint64 // the latest offer that has gone on to the follower
}

func newEventWindow(finder *exampleFinder, follower *Follower) *eventWindow {
	w := &eventWindow{finder: finder, follower: follower}
	finder.canTell = func(ref messageRef) bool { return ref.offer > w.passed || follower.group(ref) != nil }
	return w
}

func (w *eventWindow) observe(e model.Event) {
	w.finder.observe(e)
	if e.Fields != nil {
		e.Fields = e.Fields.Clone()
	}
	w.events.Push(e)
	w.bytes += textBytes(&e)
	for w.events.Len() > windowSize || w.bytes > maxWindowBytes {
		oldest := w.events.At(0)
		w.bytes -= textBytes(oldest)
		w.passOn(oldest)
		*oldest = model.Event{} // The ring would keep its fields alive.
		w.events.Pop()
	}
}

// textBytes is the size of what a client put into an event.
func textBytes(e *model.Event) int64 {
	size := int64(len(e.Reason) + len(e.Description))
	if e.Fields == nil {
		return size
	}
	for _, field := range e.Fields.System {
		size += int64(len(field.Text()))
	}
	return size + budget.PropertyBytes(e.Fields.User)
}

func (w *eventWindow) passOn(e *model.Event) {
	if e.Kind == model.EventOffer {
		w.passed = e.Offer
		if ref := (messageRef{e.Message, e.Offer}); w.mayBeTold(ref) {
			w.follower.keepOnly(w.mayBeTold)
			if w.finder.isExample(ref) || len(w.follower.groups) < maxFollowedUnfinished {
				w.follow(ref)
			}
		}
	}
	w.follower.Observe(*e)
}

func (w *eventWindow) mayBeTold(ref messageRef) bool {
	return w.finder.unfinished[ref.offer] == ref || w.finder.isExample(ref)
}

func (w *eventWindow) follow(ref messageRef) {
	if w.follower.group(ref) == nil {
		w.follower.groups = append(w.follower.groups, &messageGroup{messageRef: ref, startedLate: w.passed > 0})
	}
}

// flush follows the chosen messages through the events that are left.
func (w *eventWindow) flush(refs []messageRef) {
	for _, ref := range refs {
		w.follow(ref)
	}
	for w.events.Len() > 0 {
		w.follower.Observe(w.events.Pop())
	}
}

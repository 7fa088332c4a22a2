package story

import (
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// Follower makes a story from the events of a run that the caller drives, such as one with crashes made by hand.
// Give it every event of a [sim.Source], call End, and pass it to [ChapterOf].
type Follower struct {
	run      *runStats
	groups   []*messageGroup
	messages []*messageLog
	byOffer  map[uint64][]*messageLog // a message may be in several groups
	senders  senderList
}

// Follow returns a follower of the message with this id, which is read as by [Tell].
func Follow(id string) *Follower {
	f := newFollower()
	f.groups = []*messageGroup{newMessageGroup(messageRef{id: id})}
	return f
}

func newFollower() *Follower {
	return &Follower{run: newRunStats(), byOffer: map[uint64][]*messageLog{}, senders: senderList{byName: map[string]*senderIDs{}}}
}

// Observe takes the run's next event.
func (f *Follower) Observe(event model.Event) {
	e := &event
	if e.Kind == model.EventOffer {
		f.senders.add(e)
		for _, g := range f.groups {
			if m := g.admit(f.run, e); m != nil {
				f.byOffer[e.Offer], f.messages = append(f.byOffer[e.Offer], m), append(f.messages, m)
			}
		}
	}
	if e.Kind == model.EventWorkDone && f.follows(e.Message) {
		f.run.reported[workKey{e.EntityID, e.Message}] = true
	}
	for _, m := range f.byOffer[e.Offer] {
		m.observe(e)
	}
	if concernsOthers(f.run.Topology, e) {
		for _, m := range f.messages {
			if m.send.offer.Offer != e.Offer {
				m.observeOther(e)
			}
		}
	}
	f.run.observe(e)
}

// follows reports whether a message with this id is followed, or will be.
func (f *Follower) follows(id string) bool {
	return slices.ContainsFunc(f.groups, func(g *messageGroup) bool { return g.id == id || g.baseID == id }) ||
		slices.ContainsFunc(f.messages, func(m *messageLog) bool { return m.send.offer.Message == id })
}

// End says when the run ended.
func (f *Follower) End(at time.Duration) {
	for _, m := range f.messages {
		m.end(at)
	}
}

// group finds the group of a message, or returns nil.
func (f *Follower) group(ref messageRef) *messageGroup {
	if i := slices.IndexFunc(f.groups, func(g *messageGroup) bool { return g.messageRef == ref }); i >= 0 {
		return f.groups[i]
	}
	return nil
}

// keepOnly stops following the groups that are not wanted.
func (f *Follower) keepOnly(wanted func(messageRef) bool) {
	f.groups = slices.DeleteFunc(f.groups, func(g *messageGroup) bool { return !wanted(g.messageRef) })
	f.messages = nil
	clear(f.byOffer)
	for _, g := range f.groups {
		for _, l := range g.lineages {
			for _, m := range l.messages {
				offer := m.send.offer.Offer
				f.byOffer[offer], f.messages = append(f.byOffer[offer], m), append(f.messages, m)
			}
		}
	}
}

package watch

import (
	"cmp"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// A survey notes which messages of one run meet the events that matter, so that one can be chosen to follow.
// A message that a handler sends counts as the producer's message that led to it.
type survey struct {
	keys   []keyEvent
	others []keyEvent // behind the other figures that are shown

	origins    map[uint64]string            // the id of the producer's message, by offer
	times      []map[string][]time.Duration // for each key, by that id
	order      []string                     // the ids, as they were first sent
	last       time.Duration                // of any event that matters or moves a figure
	isSent     map[string]bool              // by id, those of handlers too
	matches    int
	newest     newestDone
	overtakers map[string]string // for each message that is out of order, one that was done before it
	seenTo     time.Duration     // model.Never if the run was seen to its end
}

func newSurvey(keys, others []keyEvent) *survey {
	s := &survey{
		keys: keys, others: others,
		origins: map[uint64]string{}, isSent: map[string]bool{}, newest: newestDone{}, overtakers: map[string]string{},
	}
	for range keys {
		s.times = append(s.times, map[string][]time.Duration{})
	}
	return s
}

func (s *survey) observe(e model.Event) {
	if e.Kind == model.EventOffer {
		s.origins[e.Offer] = cmp.Or(s.origins[e.Parent], e.Message)
		s.isSent[e.Message] = true
		if e.Parent == 0 {
			s.order = append(s.order, e.Message)
		}
	}
	for i, key := range s.keys {
		if !key.matches(&e) {
			continue
		}
		s.last, s.matches = e.At, s.matches+1
		if id := s.origins[e.Offer]; id != "" {
			s.times[i][id] = append(s.times[i][id], e.At)
		}
	}
	isTopicsOwn := e.Kind == model.EventUnpark // It may count as lost or cancelled, with no event of those kinds.
	if isTopicsOwn || slices.ContainsFunc(s.others, func(k keyEvent) bool { return k.matches(&e) }) {
		s.last = e.At
	}
	if overtaker := s.newest.overtaker(&e); overtaker != "" {
		s.overtakers[e.Message] = overtaker
	}
	s.newest.observe(&e)
}

// newestDone has the last-sent message that has been processed, for each set that should keep its order.
type newestDone map[orderKey]sentMessage

type orderKey struct{ entity, session string }

type sentMessage struct {
	offer uint64
	id    string
}

func (n newestDone) observe(e *model.Event) {
	if key := (orderKey{e.Entity, e.Session}); e.Kind == model.EventRunEnd && e.Cause == model.None && n[key].offer < e.Offer {
		n[key] = sentMessage{e.Offer, e.Message}
	}
}

// overtaker names a message that makes an event out of order, or returns "".
func (n newestDone) overtaker(e *model.Event) string {
	if !e.OutOfOrder {
		return ""
	}
	return n[orderKey{e.Entity, e.Session}].id
}

// subject is the message to follow.
type subject struct {
	id        string
	until     time.Duration // by then it has made its point
	overtaker string        // is followed too, if the point is that the subject is out of order
	differs   bool          // its events tell the sides apart by then
	misses    []bool        // for each key: another message has to show it
}

// point is the time that the learner should reach soon.
func (s subject) point() time.Duration {
	if s.differs {
		return s.until
	}
	return model.Never
}

// oneMoment is how close in time like events must be to make one point, such as three replies to one request.
const oneMoment = time.Second

// difference finds when a message's events of one kind first tell the sides apart, or else first happen.
func difference(surveys []*survey, key int, id string) (at time.Duration, differs bool) {
	const noticeable = 500 * time.Millisecond
	a, b := surveys[0].times[key][id], surveys[len(surveys)-1].times[key][id]
	if len(a) < len(b) {
		a, b = b, a
	}
	switch {
	case len(a) == 0:
		return model.Never, false
	case len(a) > len(b):
		at = a[len(b)]
		for _, next := range a[len(b):] {
			if next-a[len(b)] <= oneMoment {
				at = next
			}
		}
		return at, true
	}
	return max(a[0], b[0]), surveys[0].keys[key].isTime && (a[0]-b[0]).Abs() > noticeable
}

// firstSubject finds the message with the earliest event of one kind. It passes over rare ones that come before a burst.
func firstSubject(surveys []*survey, key int, mustDiffer bool) string {
	seenTo := model.Never // Later events cannot be compared.
	for _, s := range surveys {
		seenTo = min(seenTo, s.seenTo)
	}
	var found []subject
	for _, s := range surveys {
		for _, id := range s.order {
			if at, differs := difference(surveys, key, id); at < seenTo && (differs || !mustDiffer) {
				found = append(found, subject{id: id, until: at})
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	slices.SortStableFunc(found, func(a, b subject) int { return cmp.Compare(a.until, b.until) })
	const windows, rarity = 100, 10
	window := (found[len(found)-1].until - found[0].until) / windows
	following, most := make([]int, len(found)), 0 // how many come within a window of each
	for i, end := 0, 0; i < len(found); i++ {
		for end < len(found) && found[end].until-found[i].until <= window {
			end++
		}
		following[i], most = end-i, max(most, end-i)
	}
	first := slices.IndexFunc(following, func(n int) bool { return n*rarity >= most })
	if first == 0 {
		return found[0].id
	}
	// The burst begins somewhere in this one's window, so take one that is surely in it.
	return found[first+following[first]-1].id
}

// chooseSubject prefers the wanted message, then the first whose fate differs between the sides, then the first that
// meets an event that matters, and then the first of all. Its id is "" if there is none.
func chooseSubject(surveys []*survey, wanted string) (chosen subject) {
	keys := surveys[0].keys
	if slices.ContainsFunc(surveys, func(s *survey) bool { return s.isSent[wanted] }) {
		chosen.id = wanted
	}
	for _, mustDiffer := range []bool{true, false} {
		for key := 0; key < len(keys) && chosen.id == ""; key++ {
			chosen.id = firstSubject(surveys, key, mustDiffer)
		}
	}
	for _, s := range surveys {
		if chosen.id == "" && len(s.order) > 0 {
			chosen.id = s.order[0]
		}
	}
	for key := range keys {
		at, differs := difference(surveys, key, chosen.id)
		chosen.differs = chosen.differs || differs
		if at != model.Never {
			chosen.until = max(chosen.until, at)
		}
		for _, s := range surveys {
			if keys[key].kind == "out-of-order" {
				chosen.overtaker = cmp.Or(chosen.overtaker, s.overtakers[chosen.id])
			}
		}
		chosen.misses = append(chosen.misses, at == model.Never && chosen.id != wanted)
	}
	if !slices.Contains(chosen.misses, false) || chosen.id == wanted { // Nothing says where its story may be cut.
		chosen.until = model.Never
	}
	return chosen
}

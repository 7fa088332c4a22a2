package story

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// UnknownMessageError says that no message has the id asked for, and which ids exist.
type UnknownMessageError struct {
	ID      string
	Similar string   // an id that differs only in letter case or in having a prefix; "" if there is none
	Senders []string // a line for each sender: "shop sends 10 messages: shop-1, shop-2, … shop-10"
}

func (e *UnknownMessageError) Error() string {
	problem := `no message has the id "` + text.Safe(e.ID) + `"`
	if e.Similar != "" {
		problem += "; did you mean " + e.Similar + "?"
	}
	if len(e.Senders) == 0 {
		return problem + ": none is sent"
	}
	return problem + "\n  " + strings.Join(e.Senders, "\n  ")
}

const maxListedIDs = 5

// senderList keeps a sample of the ids that each sender uses.
type senderList struct {
	byName map[string]*senderIDs
	all    []*senderIDs // in the order of their first offers
}

type senderIDs struct {
	name  string
	count int
	first []string // the first few that differ
	last  string
}

func (l *senderList) sender(name string) *senderIDs {
	s := l.byName[name]
	if s == nil {
		s = &senderIDs{name: name}
		l.byName[name], l.all = s, append(l.all, s)
	}
	return s
}

func (l *senderList) add(offer *model.Event) {
	s := l.sender(offer.Producer + offer.Consumer)
	s.count++
	switch {
	case slices.Contains(s.first, offer.Message):
	case len(s.first) < maxListedIDs:
		s.first = append(s.first, offer.Message)
	default:
		s.last = offer.Message
	}
}

func (s *senderIDs) String() string {
	ids := strings.Join(s.first, ", ")
	if s.last != "" {
		ids += " … " + s.last
	}
	return text.Safe(fmt.Sprintf("%s sends %s: %s", s.name, text.Plural(s.count, "message"), ids))
}

func resembles(asked, id string) bool {
	prefix, ok := strings.CutSuffix(id, asked)
	return strings.EqualFold(strings.TrimSpace(asked), id) || ok && strings.HasSuffix(prefix, "-")
}

// unknownMessage lists each sender once, as it is in the variant where it sends most.
func unknownMessage(id string, followers []*Follower) error {
	err := &UnknownMessageError{ID: id}
	merged := senderList{byName: map[string]*senderIDs{}}
	for _, f := range followers {
		if err.Similar == "" {
			err.Similar = text.Safe(f.groups[0].similar)
		}
		for _, s := range f.senders.all {
			if listed := merged.sender(s.name); s.count > listed.count {
				*listed = *s
			}
		}
	}
	for _, s := range merged.all {
		err.Senders = append(err.Senders, s.String())
	}
	return err
}

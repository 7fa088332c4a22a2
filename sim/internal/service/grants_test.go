package service

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
)

func TestSortedGrantsAnswerAsAScanOfAllWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	names := []string{"", "a", "A", "a/", "a/b", "A/B/c", "ab", "b", "b/a"}
	for range 500 {
		s := New(Config{Run: model.RunDefinition{ServiceBus: model.Namespace{DisableLocalAuth: random.IntN(4) == 0}}})
		grants := make([]model.Grant, 1+random.IntN(40))
		for i := range grants {
			from := time.Duration(random.IntN(40))
			grants[i] = model.Grant{
				Role: []string{"", "role"}[random.IntN(2)], Rights: model.Rights(1 + random.IntN(3)),
				Scope: names[random.IntN(len(names))],
				Valid: model.Window{From: from, To: from + time.Duration(random.IntN(12)-2)}, // Some are empty.
			}
		}
		c := s.Connect(model.ClientDefinition{}, grants, nil)
		for s.now = 0; s.now < 50; s.now++ {
			entity := names[1+random.IntN(len(names)-1)]
			status, until, ever := scanGrants(s, grants, entity)
			require.Equal(t, status, c.authorize(model.OpSend, entity))
			require.Equal(t, until, c.ValidUntil(model.OpSend, entity))
			require.Equal(t, ever, c.mayEver(model.OpSend, entity))
		}
	}
}

func scanGrants(s *Service, grants []model.Grant, entity string) (status model.Cause, until time.Duration, ever bool) {
	status, until = model.MissingRight, s.now
	for range grants { // Each pass may find one that goes on from the last.
		for _, g := range grants {
			if !s.covers(&g, model.OpSend, entity) {
				continue
			}
			status = model.CredentialNotValid
			if s.accepts(&g, model.ServiceBus) && g.Valid.Contains(until) {
				until = g.Valid.To
			}
			ever = ever || s.accepts(&g, model.ServiceBus) && g.Valid.To > max(s.now, g.Valid.From)
		}
	}
	if until > s.now {
		status = model.None
	}
	return status, until, ever
}

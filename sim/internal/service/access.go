package service

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// covers reports whether a grant is for this operation on this entity, whatever the time.
func (s *Service) covers(g *model.Grant, op model.Operation, entity string) bool {
	n := len(g.Scope)
	within := n == 0 || len(entity) >= n && strings.EqualFold(entity[:n], g.Scope) &&
		(len(entity) == n || entity[n] == '/' || entity[n-1] == '/')
	return within && g.Allows(op) && (g.Within == "" || s.isWithin(entity, g.Within))
}

// accepts reports whether a service takes this kind of credential at all (SB-RBAC-3).
func (s *Service) accepts(g *model.Grant, service model.Service) bool {
	if service == model.Storage {
		return g.Role != "" || s.run.Storage.AllowSharedKeyAccess
	}
	return g.Role != "" || !s.run.ServiceBus.DisableLocalAuth
}

// authorize says why the client's grants do not allow an operation now.
func (c *Client) authorize(op model.Operation, entity string) model.Cause {
	if c.grants == nil {
		return model.None
	}
	status := model.MissingRight
	for alike := range c.grants.onPathOf(entity) {
		if g := &alike[0]; c.s.covers(g, op, entity) {
			if alike.validAt(c.s.now) != nil && c.s.accepts(g, op.Service()) {
				return model.None
			}
			status = model.CredentialNotValid
		}
	}
	return status
}

// ValidUntil is when the client loses a right that it has now, or 0 if it never does.
func (c *Client) ValidUntil(op model.Operation, entity string) time.Duration {
	until := c.s.now
	for extended := true; extended; {
		extended = false
		for alike := range c.grants.onPathOf(entity) {
			if g := alike.validAt(until); g != nil && c.s.covers(g, op, entity) && c.s.accepts(g, op.Service()) {
				until, extended = g.Valid.To, true
			}
		}
	}
	if until == model.Never {
		return 0
	}
	return until
}

// MayEver reports whether the client could make a call now or at some later time, as far as its grants and the entity's
// status say.
func (c *Client) MayEver(op model.Operation, id model.EntityID) bool {
	if op >= model.OperationCount {
		return false
	}
	e := c.s.live(op.Service(), id)
	if e == nil || op == model.OpReceive && e.bus.RefusesReceives() {
		return false
	}
	return c.grants == nil || c.mayEver(op, e.Name)
}

func (c *Client) mayEver(op model.Operation, entity string) bool {
	for alike := range c.grants.onPathOf(entity) {
		if g := &alike[0]; c.s.covers(g, op, entity) && c.s.accepts(g, op.Service()) && alike.validFrom(c.s.now) {
			return true
		}
	}
	return false
}

// SetGrants replaces the grants of a client that has no link, as each HTTP request does. With none it has no right at all.
func (c *Client) SetGrants(grants []model.Grant) {
	if c.grants == nil {
		c.grants = []model.Grant{}
	}
	c.grants = arranged(append(c.grants[:0], grants...))
}

// AddGrant adds to the client's grants, as a token that it presents does. One that differs from an earlier one only in
// its time renews that. It reports false if the client has [model.MaxGrants] that have not ended.
func (c *Client) AddGrant(g model.Grant) bool {
	i := c.grants.after(&g) - 1
	renews := i >= 0 && compareKinds(&c.grants[i], &g) == 0
	if !renews && len(c.grants) >= model.MaxGrants {
		c.grants = slices.DeleteFunc(c.grants, func(old model.Grant) bool { return old.Valid.To <= c.s.now })
	}
	switch {
	case renews:
		c.grants[i].Valid.To = max(c.grants[i].Valid.To, g.Valid.To)
	case len(c.grants) >= model.MaxGrants:
		return false
	default:
		c.grants = slices.Insert(c.grants, c.grants.after(&g), g)
	}
	for id := c.waiting.Head; id != 0; id = c.s.linkLinks.At(id).Next { // Credit that waits is good for as long as the grant is.
		if l := c.s.links.At(id); !l.paused && c.s.covers(&g, l.op, l.entity.Name) {
			c.s.bus.AddCredit(l.wait, 0, c.ValidUntil(l.op, l.entity.Name))
		}
	}
	return true
}

// RefuseWaiting ends the client's waiting credit where a new call would be refused. Call it when a grant ends. Without
// that, the credit is refused only when a message comes.
func (c *Client) RefuseWaiting() {
	for id := c.waiting.Head; id != 0; {
		l := c.s.links.At(id)
		id = c.s.linkLinks.At(id).Next
		if _, status := c.admit(l.op, l.entity.ID); status != model.None {
			l.withdraw()
			l.Answered(status)
		}
	}
}

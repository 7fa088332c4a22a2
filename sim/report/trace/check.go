package trace

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// checker refuses the lines of a run that cannot be true, and gives each announcement the form that a source's has.
// Readers of events rely on what it checks. Its memory grows with entities and simulated clients, not with messages.
type checker struct {
	lines    int64
	now      time.Duration
	offers   uint64
	entities []*entity // by id, less 1
	byName   map[model.Entity]*entity
	clients  model.ClientID
	// The first definition of each name. A simulated producer may have the name of a consumer.
	producers, consumers map[string]*model.ClientDefinition
	settings             map[model.ClientID]*model.Consumer
}

type entity struct {
	model.Entity
	copies [model.Taken + 1]int64 // by state
}

func newChecker() *checker {
	return &checker{
		byName: map[model.Entity]*entity{}, settings: map[model.ClientID]*model.Consumer{},
		producers: map[string]*model.ClientDefinition{}, consumers: map[string]*model.ClientDefinition{},
	}
}

const changed = "; the trace has been changed"

func (c *checker) check(l *line) error {
	switch {
	case l.At < c.now:
		return errors.New("its time is before that of the line above" + changed)
	case l.At > maxTime:
		return errors.New("t: no run lasts so long")
	case (l.Kind == model.EventStart) != (c.lines == 0):
		return errors.New("a run starts once, on its first line" + changed)
	case l.Kind == kindEnd && l.lines != c.lines:
		return fmt.Errorf("the run had %d lines before its end, and has %d now"+changed, l.lines, c.lines)
	}
	c.now = l.At
	c.lines++
	switch l.Kind {
	case kindEnd:
		return nil
	case model.EventStart, model.EventEntity, model.EventRule, model.EventClient:
		return c.announce(l)
	}
	return c.checkEvent(&l.Event)
}

func (c *checker) entity(id model.EntityID) *entity {
	if id < 1 || int(id) > len(c.entities) {
		return nil
	}
	return c.entities[id-1]
}

func (c *checker) announce(l *line) error {
	a := l.announced
	if a == nil {
		return errors.New("it has no definition")
	}
	e := model.Event{At: l.At, Kind: l.Kind}
	var err error
	switch {
	case l.Kind == model.EventStart && a.Run != nil:
		a.Run.Variant, a.in = l.variant, 0
		e.Definition = &model.Definition{Run: a.Run}
	case l.Kind == model.EventEntity && a.Entity != nil:
		a.in, err = a.Entity.ID, c.addEntity(a.Entity)
		e.Definition = &model.Definition{Entity: a.Entity}
	case l.Kind == model.EventRule && a.Rule != nil && a.Rule.Filter != nil && a.in != 0:
		e.Rule, e.Definition = a.Rule.Name, &model.Definition{Rule: a.Rule}
	case l.Kind == model.EventClient && a.Client != nil:
		err = c.addClient(a)
		e.ClientID, e.Definition = a.Client.ID, &model.Definition{Client: a.Client}
		if a.Client.Producer != nil {
			e.Producer = a.Client.Name
		} else {
			e.Consumer, e.Instance = a.Client.Name, a.Client.Instance
		}
	default:
		return errors.New("its definition is not whole")
	}
	if in := c.entity(a.in); in != nil {
		e.Entity, e.EntityID = in.Name, a.in
	} else if a.in != 0 && err == nil {
		err = fmt.Errorf("no line above defines entity %d", a.in)
	}
	l.Event = e
	return err
}

func (c *checker) addEntity(d *model.EntityDefinition) error {
	if known := c.entity(d.ID); known != nil && known.Entity == d.Entity {
		return nil // Its settings change.
	}
	parent := c.byName[model.Entity{Name: d.Parent, Service: d.Service}]
	var fits bool
	switch d.Kind {
	case model.SubscriptionEntity:
		fits = parent != nil && parent.Kind == model.TopicEntity && strings.HasPrefix(d.Name, d.Parent+"/")
	case model.DeadLetterEntity, model.TransferDeadLetterEntity, model.PoisonEntity:
		fits = parent != nil && parent.Kind.CountsInVariant() && len(d.Name) > len(d.Parent)
	default:
		fits = d.Parent == ""
	}
	switch {
	case int(d.ID) != len(c.entities)+1:
		return fmt.Errorf("the next new entity has the id %d, not %d"+changed, len(c.entities)+1, d.ID)
	case d.Name == "" || !fits:
		return errors.New("the entity's name, kind and parent do not fit together")
	}
	added := &entity{Entity: d.Entity}
	c.entities, c.byName[model.Entity{Name: d.Name, Service: d.Service}] = append(c.entities, added), added
	return nil
}

func (c *checker) addClient(a *announcement) error {
	d := a.Client
	if a.like != 0 {
		d.Consumer = c.settings[a.like]
	}
	switch consumer := d.Consumer; {
	case d.ID != c.clients+1:
		return fmt.Errorf("the next client has the id %d, not %d"+changed, c.clients+1, d.ID)
	case d.Name == "" || a.like != 0 && (consumer == nil || consumer.Name != d.Name) || consumer != nil && d.Producer != nil:
		return errors.New("the client's definition is not whole")
	case consumer != nil && (min(consumer.MostInstances(), consumer.Concurrency, consumer.BatchSize) < 1 || a.in == 0):
		return errors.New("a consumer needs an entity, and 1 or more for instances, concurrency and batchSize")
	case d.Producer != nil && d.Producer.BatchSize < 1:
		return errors.New("a producer needs a batchSize of 1 or more")
	}
	c.clients++
	if d.Producer != nil {
		d.Producer.Name = d.Name
	} else if c.consumers[d.Name] == nil {
		c.consumers[d.Name] = d
	}
	if d.Consumer != nil {
		d.Consumer.Name, c.settings[d.ID] = d.Name, d.Consumer
	} else if c.producers[d.Name] == nil {
		c.producers[d.Name] = d
	}
	return nil
}

func (c *checker) checkEvent(e *model.Event) error {
	if e.Kind == model.EventOffer {
		c.offers++
	}
	in, consumer := c.entity(e.EntityID), c.consumers[e.Consumer]
	changesCopy := e.Kind >= model.EventEnqueue && e.Kind <= model.EventForward
	isRun := e.Kind >= model.EventBuffer && e.Kind <= model.EventRenewFail
	isOfSession := e.Kind >= model.EventSessionAccept && e.Kind <= model.EventSessionRelease
	switch {
	case e.Kind == model.EventOffer && e.Offer != c.offers:
		return fmt.Errorf("the next offer has the number %d, not %d"+changed, c.offers, e.Offer)
	case max(e.Offer, e.Parent) > c.offers:
		return fmt.Errorf("no line above has offer %d"+changed, max(e.Offer, e.Parent))
	case e.Offer == 0 && (changesCopy || isRun):
		return errors.New("it names no offer")
	case in == nil && (e.EntityID != 0 || e.Entity != "" || changesCopy || isRun || isOfSession || e.Kind.IsAnnouncement()),
		in != nil && in.Name != e.Entity:
		return errors.New("no line above defines its entity, with that entityId" + changed)
	case e.ClientID > c.clients, e.Consumer != "" && consumer == nil, e.Producer != "" && c.producers[e.Producer] == nil:
		return errors.New("no line above defines its client" + changed)
	case (isRun || e.Kind >= model.EventStop && e.Kind <= model.EventScaleOut) && (consumer == nil || consumer.Consumer == nil):
		return fmt.Errorf("only a simulated consumer has the event %v", e.Kind)
	case e.Age > e.At:
		return errors.New("its message is older than the run")
	case !changesCopy && (e.From != model.Gone || e.To != model.Gone):
		return fmt.Errorf("the event %v changes no copy's state", e.Kind)
	case changesCopy && e.From != model.Gone && in.copies[e.From] == 0:
		return fmt.Errorf("its entity has no copy that is %v"+changed, e.From)
	}
	if changesCopy {
		in.copies[e.From]--
		in.copies[e.To]++
	}
	return nil
}

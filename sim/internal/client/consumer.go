package client

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// consumer plays a [model.Consumer]. It has what its instances share.
type consumer struct {
	*model.Consumer
	pool        *Pool
	from        *destination
	poison      *destination // nil: none
	instances   []*instance
	present     []*instance // those that are not removed, in order
	cases       []handleCase
	casesDuring container.Timeline

	// Of what it depends on.
	limits    []*dependency
	downtimes []*dependencyFaults
	slowdowns []*dependencyFaults

	takes           bool // its deliveries are the only copies
	sessions        bool
	readsCompleted  bool // a case reads how many of a session's messages are done
	fetchesDeferred bool // a case fetches the deferred messages that it remembers

	sent     int64 // numbers its handlers' messages
	database stateStore
	free     []*handler // of direct servers
	serving  int        // direct servers that are up, and not stopping

	sessionWithWork int // see containsFrom

	// For the loop detector.
	usualDeliveries uint32 // of one copy, which are no sign of a loop
	inLoop          bool
}

// handleCase is a [model.Case] with the templates of its sends.
type handleCase struct {
	*model.Case
	sends []*template
}

func (p *Pool) addConsumer(declared *model.Consumer, limited map[string]*dependency) {
	c := &consumer{Consumer: declared, pool: p, from: p.destination(declared.Source())}
	switch c.from.Service {
	case model.NoService:
		c.takes, c.from.server = true, c
	case model.ServiceBus:
		c.takes, c.sessions = c.Mode == model.ReceiveAndDelete, c.from.RequiresSession
	case model.Storage:
		if c.MaxDequeueCount > 0 {
			c.poison = p.destination(model.PoisonQueueOf(c.From))
		}
	}
	for i := range c.Handle {
		c.addCase(i)
	}
	if slices.ContainsFunc(c.cases, func(k handleCase) bool { return len(k.sends) > 0 }) {
		p.catalog.sendingConsumers++
	}
	for _, name := range c.DependsOn {
		p.dependents[name] = append(p.dependents[name], c)
	}
	c.addLimits(limited)
	for range c.MostInstances() {
		c.addInstance()
	}
	if c.Scale != nil {
		p.scalers = append(p.scalers, &scaler{Scale: c.Scale, consumer: c, index: uint32(len(p.scalers)), active: c.Instances})
	}
	p.consumers, p.consumerNamed[c.Name] = append(p.consumers, c), c
}

func (c *consumer) addCase(i int) {
	k := handleCase{Case: &c.Handle[i]}
	c.fetchesDeferred = c.fetchesDeferred || k.FetchDeferred
	c.readsCompleted = c.readsCompleted || k.When != nil && strings.Contains(strings.ToLower(k.When.String()), model.CompletedProperty)
	for j := range k.Send {
		send := &k.Send[j]
		name := fmt.Sprintf("%s/%d/%d", c.Name, i, j)
		k.sends = append(k.sends, c.pool.catalog.addTemplate(name, c.Name, &send.Message, c.pool.destination(send.To), nil))
	}
	c.cases = append(c.cases, k)
	c.casesDuring.Add(k.During.From, k.During.To)
}

// hasWork reports whether a copy is available that the consumer could ever get.
func (c *consumer) hasWork() bool {
	s, id := c.pool.Service, c.from.ID
	if s.Counts(id).Available == 0 {
		return false
	}
	client := c.instances[0].client
	if c.from.Service == model.Storage {
		return client.MayEver(model.OpGetMessages, id) && (c.Host != model.Functions || client.MayEver(model.OpGetQueueMetadata, id))
	}
	hasMessages := func(session string) bool { return s.AvailableIn(id, session) > 0 }
	return client.MayEver(model.OpReceive, id) && (c.SessionIDs == nil || containsFrom(&c.sessionWithWork, c.SessionIDs, hasMessages))
}

// containsFrom is [slices.ContainsFunc] for a question that is asked at every idle instant. It begins with the item that
// matched last time, which mostly still does.
func containsFrom[T any](last *int, items []T, matches func(T) bool) bool {
	for range items {
		if matches(items[*last]) {
			return true
		}
		*last = (*last + 1) % len(items)
	}
	return false
}

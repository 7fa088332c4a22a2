package code

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

const deadOrders = "orders" + model.DeadLetterSuffix

// property is a user property's text, or "".
func property(m serve.Message, name string) string {
	if i := slices.IndexFunc(m.Fields.User, func(p filter.Property) bool { return p.Name == name }); i >= 0 {
		return m.Fields.User[i].Value.Text()
	}
	return ""
}

// byID returns an entity's messages by their MessageId.
func (t *trial) byID(entity string) map[string][]serve.Message {
	found := map[string][]serve.Message{}
	for _, m := range t.server.Contents(entity) {
		id := field(m, filter.MessageID)
		found[id] = append(found[id], m)
	}
	return found
}

// pick splits names at random. Each part keeps its order.
func pick(names []string, count int) (picked, others []string) {
	places := rand.Perm(len(names))[:count]
	isPicked := func(name string) bool { return slices.Contains(places, slices.Index(names, name)) }
	return those(names, isPicked), slices.DeleteFunc(slices.Clone(names), isPicked)
}

func deadLetter(t *trial) {
	const reason = "BadQuantity"
	orders := t.names("order", 5)
	bad, good := pick(orders, 2)
	t.sendEach("orders", orders, func(name string) string {
		if i := slices.Index(bad, name); i >= 0 {
			return []string{"a dozen", "many"}[i]
		}
		return fmt.Sprint(1 + rand.IntN(20))
	})
	t.run(plan{over: func(r *record) bool {
		return r.all(orders, func(l life) bool { return l.isRemoved() || l.has(model.EventDeadLetter) })
	}})

	r, dead := t.history.snapshot(), t.byID(deadOrders)
	t.tell(r, model.ServiceBus, slices.Concat(good, bad))
	t.goal("dead-lettered", "Each bad order is dead-lettered at its first delivery, with the reason "+reason,
		fault("Not in the dead-letter queue", bad, func(name string) bool { return dead[name] == nil }),
		r.unless("Delivered more than once", bad, func(l life) bool { return l.count(model.EventDeliver) == 1 }),
		fault("Another reason, or none", bad, func(name string) bool {
			return dead[name] != nil && property(dead[name][0], model.DeadLetterReasonProperty) != reason
		}))
	t.worked(r, "Each good order is shipped, though the warehouse fails once", good, 0)
	t.removed(r, "Each good order is completed, after its work", model.ServiceBus, good)
}

func resubmit(t *trial) {
	orders, bodies := t.names("order", 5), map[string]string{}
	// The last one is to be sent again. So the program has met each bad one by the time that it is stopped.
	bad, retried := pick(orders[:len(orders)-1], 2)
	retried = append(retried, orders[len(orders)-1])
	for _, name := range orders {
		bodies[name] = fmt.Sprint(1+rand.IntN(20), " books")
		m, reason := newMessage(name, bodies[name]), "WarehouseDown"
		if slices.Contains(bad, name) {
			reason = "BadAddress"
		}
		m.Fields.User = []filter.Property{{Name: "customer", Value: filter.String("customer of " + name)}}
		t.send("orders", m)
		t.check(t.server.DeadLetter("orders", reason))
	}
	t.run(plan{over: func(r *record) bool { return r.all(retried, life.isRemoved) && len(r.enqueuedAt) >= len(retried) }})

	r, live, dead := t.history.snapshot(), t.byID("orders"), t.byID(deadOrders)
	t.say("The dead-letter queue had %d messages: %d for WarehouseDown, and %d for BadAddress.", len(orders), len(retried), len(bad))
	t.tell(r, model.ServiceBus, slices.Concat(retried, bad))
	t.say("Now orders has %s, and its dead-letter queue has %d.",
		text.Plural(len(t.server.Contents("orders")), "message"), len(t.server.Contents(deadOrders)))
	t.goal("resubmitted", "Each WarehouseDown order is in orders again, with its id, body and properties",
		fault("No message in orders has the id", retried, func(name string) bool { return live[name] == nil }),
		fault("There more than once", retried, func(name string) bool { return len(live[name]) > 1 }),
		fault("The body or a property is lost", retried, func(name string) bool {
			return live[name] != nil && (live[name][0].Body != bodies[name] || !strings.HasSuffix(property(live[name][0], "customer"), name))
		}))
	t.goal("removed", "Each of those leaves the dead-letter queue, after its copy is sent",
		fault("Still there", retried, func(name string) bool { return dead[name] != nil }),
		r.unless("Removed before its copy was sent", retried, func(l life) bool {
			return !l.isRemoved() || !l.has(model.EventEnqueue) || l[l.first(model.EventEnqueue)].At <= l[l.first(model.EventComplete)].At
		}))
	t.goal("kept", "The BadAddress orders stay in the dead-letter queue",
		fault("Gone from there", bad, func(name string) bool { return dead[name] == nil }),
		fault("Sent to orders", bad, func(name string) bool { return live[name] != nil }))
}

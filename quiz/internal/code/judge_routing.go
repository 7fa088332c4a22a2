package code

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// The judges of programs for which it matters where a message goes: to a session, a subscription or a reply queue.

func sessions(t *trial) {
	orders, steps := t.names("order", 3), []string{"pay", "pack", "ship"}
	var all []string
	for _, step := range steps {
		for _, order := range orders {
			m := newMessage(order+"-"+step, step)
			m.Fields.System[filter.SessionID] = filter.String(order)
			t.send("steps", m)
			all = append(all, order+"-"+step)
		}
	}
	t.run(plan{over: finished(all), failed: refused(model.OpReceive, model.InvalidOperation)})

	r, inOrder := t.history.snapshot(), map[string]bool{}
	for _, order := range orders {
		doneAt := func(step string) time.Duration {
			l := r.lives[order+"-"+step].afterReceipt()
			return l[l.first(model.EventWorkDone)].At
		}
		done := those(steps, func(step string) bool { return r.lives[order+"-"+step].isWorked() })
		slices.SortStableFunc(done, func(a, b string) int { return cmp.Compare(doneAt(a), doneAt(b)) })
		inOrder[order] = slices.Equal(done, steps[:len(done)])
		if len(done) == 0 {
			t.say("Session %s: no step was done.", order)
		} else {
			t.say("Session %s: %s.", order, strings.Join(done, ", then "))
		}
	}
	t.say("The queue had %d messages, and has %d now.", len(all), len(t.server.Contents("steps")))
	t.worked(r, "Each step of each order is done", all, 0)
	t.goal("ordered", "The steps of one order are done in the order of sending",
		faultIf(!r.some(all, life.isWorked), "No step was done."),
		fault("Out of order", orders, func(order string) bool { return !inOrder[order] }))
	t.removed(r, "Each step is completed, after its work", model.ServiceBus, all)
}

func rule(t *trial) {
	t.run(plan{mayChangeEntities: true})

	// Each side of each condition is tried. One total has more digits, which a comparison of text gets wrong.
	cases := []struct {
		region string
		total  int64
	}{
		{"emea", 1000}, {"emea", 2000 + rand.Int64N(7000)}, {"emea", 10_000 + rand.Int64N(9000)},
		{"emea", 999}, {"emea", 20 + rand.Int64N(70)}, {"apac", 1000 + rand.Int64N(8000)}, {"amer", 20 + rand.Int64N(900)},
	}
	var orders []string
	var refusal error
	for i, name := range t.names("order", len(cases)) {
		m := newMessage(name, fmt.Sprintf("%s (%s, %d)", name, cases[i].region, cases[i].total))
		m.Fields.User = []filter.Property{
			{Name: "region", Value: filter.String(cases[i].region)}, {Name: "total", Value: filter.Int(cases[i].total)},
		}
		orders = append(orders, m.Body)
		if err := t.server.Send("orders", m); err != nil { // The program may have deleted or disabled the topic.
			refusal = err
		}
	}
	wanted, others := orders[:3], orders[3:]
	review, shipping := t.bodies("orders/review"), t.bodies("orders/shipping")
	t.say("When the program had ended, the shop sent %s.", text.Plural(len(orders), "order"))
	if refusal != nil {
		t.say("The broker refused to send to %v.", refusal)
	}
	for _, subscription := range []string{"review", "shipping"} {
		path := "orders/" + subscription
		t.say("%s got %s. %s", subscription, text.Plural(len(t.server.Contents(path)), "message"), describeRules(t.server.Rules(path)))
	}
	t.goal("wanted", "review gets each emea order of 1000 or more, once",
		fault("It did not get", wanted, func(order string) bool { return review[order] == 0 }),
		fault("It got more than one copy", wanted, func(order string) bool { return review[order] > 1 }))
	t.goal("no-others", "review gets no other order", fault("It got", others, func(order string) bool { return review[order] > 0 }))
	t.goal("shipping", "shipping still gets every order, once",
		fault("Not once", orders, func(order string) bool { return shipping[order] != 1 }))
}

func describeRules(names []string) string {
	if len(names) == 0 {
		return "It has no rule."
	}
	return "Its rules: " + text.Safe(shortList(names)) + "."
}

func requestReply(t *trial) {
	const unitPrice = 25
	requests, prices, replyTo := t.names("request", 4), map[string]string{}, map[string]string{}
	queues, turn := []string{"web-replies", "app-replies"}, rand.Perm(len(requests))
	for i, name := range requests {
		quantity := 10*i + 1 + rand.IntN(9)
		prices[name], replyTo[name] = fmt.Sprint(quantity*unitPrice), queues[turn[i]%len(queues)]
		m := newMessage(name, fmt.Sprint(quantity))
		m.Fields.System[filter.ReplyTo] = filter.String(replyTo[name])
		t.send("quotes", m)
	}
	t.run(plan{over: func(r *record) bool { return r.all(requests, life.isRemoved) && len(r.enqueuedAt) >= len(requests) }})

	// The prices differ, so a reply's body shows which request it answers.
	r, replies, sentTo := t.history.snapshot(), map[string][]serve.Message{}, map[string]string{}
	for _, name := range requests {
		for _, queue := range queues {
			for _, m := range t.server.Contents(queue) {
				if strings.TrimSpace(m.Body) == prices[name] {
					replies[name], sentTo[name] = append(replies[name], m), queue
				}
			}
		}
		fate := "No reply has its price."
		if replies[name] != nil {
			fate = "The reply is in " + sentTo[name] + ", with no CorrelationId."
			if id := field(replies[name][0], filter.CorrelationID); id != "" {
				fate = "The reply is in " + sentTo[name] + ", with the CorrelationId " + quote(id) + "."
			}
		}
		t.say("%s: its sender waits at %s. %s", name, replyTo[name], fate)
	}
	t.goal("addressed", "Each request gets one reply with its price, in the queue where its sender waits",
		fault("No reply", requests, func(name string) bool { return replies[name] == nil }),
		fault("More than one reply", requests, func(name string) bool { return len(replies[name]) > 1 }),
		fault("The reply is in another queue", requests, func(name string) bool { return sentTo[name] != replyTo[name] }))
	t.goal("matched", "The sender can tell which request each reply answers",
		fault("No reply has this as its CorrelationId", requests, func(name string) bool {
			return replies[name] == nil || field(replies[name][0], filter.CorrelationID) != name
		}))
	t.goal("removed", "Each request is completed, after its reply is sent", r.unless("Not completed", requests, life.isRemoved),
		faultIf(r.hasRemovedFirst(), "A request was completed first. A crash before the send would leave it with no reply."))
}

package code

import (
	"encoding/base64"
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

// The judges of programs that send the lines of their input. Each line starts with its name.

// sent is what a queue holds of the input.
type sent struct {
	names  []string
	copies map[string][]serve.Message // by name
	others []serve.Message            // whose body is no line of the input
}

// give makes the input: a line for each name.
func (t *trial) give(names []string, rest func(i int) string) {
	for i, name := range names {
		t.input = append(t.input, strings.TrimSpace(name+" "+rest(i)))
	}
}

// sentTo compares a queue's messages with the input, and says what it holds.
func (t *trial) sentTo(queue string, names []string) sent {
	s := sent{names: names, copies: map[string][]serve.Message{}}
	contents := t.server.Contents(queue)
	for _, m := range contents {
		if i := slices.Index(t.input, strings.TrimSpace(m.Body)); i >= 0 {
			s.copies[names[i]] = append(s.copies[names[i]], m)
		} else {
			s.others = append(s.others, m)
		}
	}
	t.say("The input had %s. The queue %s has %s.", text.Plural(len(t.input), "line"), queue, text.Plural(len(contents), "message"))
	return s
}

func (s sent) missing() string {
	if len(s.others) > 0 {
		return "This body is not a line of the input: " + quote(s.others[0].Body) + "."
	}
	return fault("Not in the queue", s.names, func(name string) bool { return len(s.copies[name]) == 0 })
}

func (s sent) repeated() string {
	return fault("In the queue more than once", s.names, func(name string) bool { return len(s.copies[name]) > 1 })
}

func sendAndReceive(t *trial) {
	orders, receipts := t.names("order", 3), t.names("receipt", 2)
	t.give(orders, func(int) string { return "" })
	bodies := map[string]string{}
	t.sendEach("receipts", receipts, func(name string) string {
		bodies[name] = "Paid for " + t.names("order", 1)[0]
		return bodies[name]
	})
	t.run(plan{over: func(r *record) bool { return r.all(receipts, life.isRemoved) && len(r.enqueuedAt) >= len(orders) }})

	r, s := t.history.snapshot(), t.sentTo("orders", orders)
	t.tell(r, model.ServiceBus, receipts)
	t.goal("sent", "Each line of the input is one message in orders", s.missing(), s.repeated())
	t.goal("printed", "The body of each receipt is printed",
		r.unless("Never received", receipts, life.isReceived),
		fault("Not in the output", receipts, func(name string) bool { return t.output.count(bodies[name]) == 0 }))
	t.goal("removed", "Each receipt is removed from its queue", r.unless("Not completed", receipts, life.isRemoved))
}

func batches(t *trial) {
	// The large ones come together, so that no fixed number of messages to a batch both fits and needs few calls.
	// Four of them and all the small ones leave room, and five do not fit. So no batch comes within a few bytes of the limit,
	// where Python's SDK counts too few, and a right program would fail.
	const count, large, mostCalls = 200, 20, 10
	readings, firstLarge := t.names("reading", count), 40+rand.IntN(100)
	t.give(readings, func(i int) string {
		if firstLarge <= i && i < firstLarge+large {
			return strings.Repeat("7", 54_000+rand.IntN(2_000))
		}
		return strings.Repeat("7", 20+rand.IntN(40))
	})
	t.run(plan{})

	s, calls := t.sentTo("readings", readings), t.history.snapshot().calls[model.OpSend]
	t.say("The program made %s to send.", text.Plural(calls, "call"))
	t.goal("sent", "Each reading is in the queue, once", s.missing(), s.repeated())
	t.goal("calls", fmt.Sprintf("They are sent in %d calls or fewer", mostCalls),
		faultIf(calls == 0, "Nothing was sent."), faultIf(calls > mostCalls, "It took %s.", text.Plural(calls, "call")))
}

func schedule(t *trial) {
	reminders, delays := t.names("reminder", 3), map[string]time.Duration{}
	t.give(reminders, func(i int) string {
		minutes := 10 + 200*i + rand.IntN(100)
		delays[reminders[i]] = time.Duration(minutes) * time.Minute
		return fmt.Sprint(minutes)
	})
	started := time.Now()
	t.run(plan{})

	s, ran := t.sentTo("reminders", reminders), time.Since(started)
	wrong := map[string]bool{}
	for _, name := range reminders {
		wrong[name] = len(s.copies[name]) == 0
		for _, m := range s.copies[name][:min(1, len(s.copies[name]))] {
			wait := m.Fields.ScheduledEnqueueTime.Sub(started)
			wrong[name] = m.State != model.Scheduled || wait < delays[name]-time.Minute || wait > delays[name]+ran+time.Minute
			t.say("%s: wanted in %s. %s", name, text.Duration(delays[name]), describeWait(m, wait))
		}
	}
	t.goal("sent", "Each reminder is in the queue, once", s.missing(), s.repeated())
	t.goal("due", "Each can be received at its time, and no sooner",
		fault("Not due at that time", reminders, func(name string) bool { return wrong[name] }))
}

func describeWait(m serve.Message, wait time.Duration) string {
	if wait = wait.Round(time.Second); wait > 5*time.Minute {
		wait = wait.Truncate(time.Minute) // The rest is the time that the program took to start.
	}
	switch ttl := m.Fields.TimeToLive; {
	case m.State == model.Scheduled:
		return "It is scheduled, and is due in " + text.Duration(wait) + "."
	case ttl > 0 && ttl < model.Never:
		return "It can be received now, and expires in " + text.Duration(ttl) + "."
	}
	return "It can be received now."
}

func sendTwice(t *trial) {
	// Two payments differ only in their number, so that an id made of the customer and the amount loses one.
	payments, customers, amount := t.names("payment", 5), t.names("customer", 4), 10+rand.IntN(80)
	t.give(payments, func(i int) string { return fmt.Sprint(customers[i%4], " ", amount+i%4) })
	t.run(plan{crash: func(r *record, e model.Event) bool { return e.Kind == model.EventEnqueue && len(r.enqueuedAt) == 2 }})

	r := t.history.snapshot()
	if r.crashed {
		t.say("The program was killed after the broker had stored its third message, and before it heard so. It then started again.")
	}
	s := t.sentTo("payments", payments)
	t.say("Duplicate detection dropped %s.", text.Plural(r.duplicates, "message"))
	if i := slices.IndexFunc(payments, func(name string) bool { return len(s.copies[name]) > 1 }); i >= 0 {
		copies := s.copies[payments[i]]
		t.say("%s is there with the MessageId %s, and again with %s.",
			payments[i], quote(field(copies[0], filter.MessageID)), quote(field(copies[1], filter.MessageID)))
	}
	t.goal("sent", "Each payment is in the queue", s.missing())
	t.goal("once", "No payment is there twice", s.repeated())
}

func encoding(t *trial) {
	jobs := t.names("job", 3)
	for i, name := range jobs {
		t.input = append(t.input, fmt.Sprintf(`{"job": %q, "photo": %q}`, name, []string{"beach.jpg", "city.jpg", "cat.jpg"}[i]))
	}
	t.run(plan{})

	contents, decoded, plain := t.server.Contents("jobs"), map[string]int{}, 0
	for i, m := range contents {
		body, err := base64.StdEncoding.DecodeString(m.Body)
		fate := "The function gets " + quote(string(body)) + "."
		if err != nil { // FN-Q-13
			fate = "It is not Base64, so the function never runs for it."
			plain++
		} else {
			decoded[strings.TrimSpace(string(body))]++
		}
		if i < len(jobs) {
			t.say("The queue has %s. %s", quote(m.Body), fate)
		}
	}
	if len(contents) == 0 {
		t.say("The queue jobs is empty.")
	}
	t.goal("sent", "Each job is one message in the queue",
		faultIf(len(contents) != len(jobs), "It has %s, for %d jobs.", text.Plural(len(contents), "message"), len(jobs)))
	t.goal("base64", "A queue trigger with default settings gets each job as it was written",
		faultIf(plain > 0, "The trigger would move %s to jobs-poison.", text.Plural(plain, "message")),
		fault("The function would not get", jobs, func(name string) bool { return decoded[t.input[slices.Index(jobs, name)]] == 0 }))
}

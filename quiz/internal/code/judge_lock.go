package code

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The judges of consumers that crash, or lose their locks.

func settleAfterWork(t *trial) {
	orders := t.names("order", 3)
	t.sendEach("orders", orders, itsName)
	t.run(plan{
		// The program dies in the middle of its second order: between the settlement and the end of the work, whichever is first.
		crash: func(r *record, e model.Event) bool {
			return (e.Kind == model.EventComplete || e.Kind == model.EventWorkDone) &&
				r.some(those(orders, func(name string) bool { return name != e.Message }), life.isRemoved)
		},
		unfinished: true,
		over: func(r *record) bool {
			return r.all(orders, life.isRemoved) && r.some(orders[len(orders)-1:], life.isWorked)
		},
	})

	r := t.history.snapshot()
	t.tell(r, model.ServiceBus, orders)
	t.worked(r, "Each order is shipped, though the program is killed once", orders, 300*time.Millisecond)
	t.removed(r, "Each order is completed, after its work", model.ServiceBus, orders)
}

func lockExpiry(t *trial) { slowWork(t, "video", 1, 7*time.Second) }
func prefetch(t *trial)   { slowWork(t, "photo", 7, time.Second) }

// slowWork judges a consumer whose work, for all of the messages, takes longer than one lock.
func slowWork(t *trial, kind string, count int, takes time.Duration) {
	names := t.names(kind, count)
	t.sendEach(kind+"s", names, itsName)
	t.run(plan{
		over: finished(names),
		failed: func(r *record) bool {
			return r.some(names, func(l life) bool { return l.hasLostLock() && l.isWorked() })
		},
	})

	r := t.history.snapshot()
	t.tell(r, model.ServiceBus, names)
	if early := those(names, func(name string) bool { return r.lives[name].isReceivedBefore(r.lives[names[0]]) }); len(early) > 1 {
		t.say("The broker had handed out and locked %s before the work on the first one was done.", text.Plural(len(early), kind))
	}
	t.goal("locked", "No lock expires", r.unless("The lock expired", names, func(l life) bool { return !l.hasLostLock() }))
	t.worked(r, "The work of each "+kind+" is done", names, takes)
	t.removed(r, "Each "+kind+" is completed, after its work", model.ServiceBus, names)
}

func runTwice(t *trial) {
	orders, folder := t.names("order", 4), filepath.Join(t.folder, "invoices")
	t.check(os.Mkdir(folder, 0o700))
	t.environment = append(t.environment, "INVOICE_FOLDER="+folder)
	// Orders share their bodies, so that only the id tells them apart.
	books := 2 + rand.IntN(50)
	body := func(name string) string { return fmt.Sprint(books+slices.Index(orders, name)%2, " books") }
	t.sendEach("orders", orders, body)
	t.run(plan{
		// The program dies in its third order. The second does not come again, so its invoice must outlive the crash.
		crash: func(r *record, e model.Event) bool {
			return e.Kind == model.EventWorkDone && len(those(orders, func(name string) bool { return r.lives[name].isWorked() })) >= 2
		},
		// The sender repeats a send too. So a handler cannot pass by reporting its work before it does it.
		whileDown: func() { t.sendEach("orders", orders[:1], body) },
		over: func(r *record) bool {
			return r.all(orders, life.isRemoved) && r.lives[orders[0]].count(model.EventComplete) == 2
		},
	})

	r, invoices := t.history.snapshot(), map[string]int{}
	entries, _ := os.ReadDir(folder) // If the program has removed it, there are no invoices.
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name())) // What cannot be read is no invoice.
		for _, name := range orders {
			invoices[name] += strings.Count(string(content), "Invoice for "+name+": "+body(name))
		}
	}
	t.tell(r, model.ServiceBus, orders)
	if r.crashed {
		t.say("While the program was down, the shop sent %s a second time.", orders[0])
	}
	var counts []string
	for _, name := range orders {
		counts = append(counts, fmt.Sprint(invoices[name], " for ", name))
	}
	t.say("Invoices in the folder: %s.", text.List(counts, "and"))
	t.goal("invoiced", "Each order has an invoice",
		fault("No invoice", orders, func(name string) bool { return invoices[name] == 0 }),
		faultIf(!r.crashed, "The program must report the work of each order."))
	t.goal("once", "No order has two invoices", fault("More than one", orders, func(name string) bool { return invoices[name] > 1 }))
	left := len(t.server.Contents("orders")) + len(t.server.Contents("orders"+model.DeadLetterSuffix))
	t.goal("removed", "Each message is completed, after its work",
		faultIf(left > 0, "Not completed: %s.", text.Plural(left, "message")),
		r.unless("Completed before the work was done", orders[:1], life.isKeptUntilWorked))
}

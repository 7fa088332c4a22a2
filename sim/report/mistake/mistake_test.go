package mistake_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/mistake"
)

var (
	both       = []model.Service{model.ServiceBus, model.Storage}
	serviceBus = both[:1]
	storage    = both[1:]
)

// Each queue begins with three messages, and a lock lasts ten seconds.
var programs = []struct {
	name            string
	on              []model.Service
	play            func(*program)
	mistakes, notes counts
	example         string // of the first finding
}{
	{"completes first", both, func(p *program) {
		for range 3 {
			m := p.next()
			p.complete(m)
			p.wait(second)
			p.report(m)
		}
	}, counts{mistake.CompletedEarly: 3}, nil, "order-1"},
	{"completes first, and crashes", both, func(p *program) {
		for i := range 3 {
			m := p.next()
			p.complete(m)
			if p.wait(second); i == 1 {
				p.crash()
			} else {
				p.report(m)
			}
		}
	}, counts{mistake.CompletedEarly: 3}, nil, "order-2"},
	{"completes first, crashes, and reports nothing", both, func(p *program) {
		p.complete(p.next())
		p.wait(second)
		p.crash()
	}, nil, counts{mistake.WorkNotSeen: 1}, "order-1"},
	{"works, completes and then reports", both, func(p *program) {
		for range 3 {
			m := p.next()
			p.wait(second)
			p.complete(m)
			p.wait(200 * time.Millisecond)
			p.report(m)
		}
	}, nil, nil, ""},
	{"completes first, and crashes in its first message", both, func(p *program) {
		p.complete(p.next())
		p.wait(second)
		p.crash()
		m := p.next()
		p.complete(m)
		p.wait(second)
		p.report(m)
	}, counts{mistake.CompletedEarly: 2}, nil, "order-1"},
	{"completes each of a batch first", both, func(p *program) {
		for _, m := range p.receive(3) {
			p.complete(m)
			p.wait(second)
			p.report(m)
		}
	}, counts{mistake.CompletedEarly: 3}, nil, "order-1"},
	{"does not await its work", serviceBus, func(p *program) {
		all := p.receive(3)
		for _, m := range all {
			p.complete(m)
		}
		for _, m := range all {
			p.wait(second)
			p.report(m)
		}
	}, counts{mistake.CompletedEarly: 3}, nil, "order-1"},
	{"works on several at once, completes, and is slow to report", both, func(p *program) {
		all := p.receive(3)
		p.wait(2 * second)
		for _, m := range all {
			p.complete(m)
		}
		for _, m := range all {
			p.wait(200 * time.Millisecond)
			p.report(m)
		}
	}, nil, nil, ""},
	{"completes, and crashes before a quick report", both, func(p *program) {
		p.handle(p.next(), second)
		p.complete(p.next())
		p.crash()
	}, counts{mistake.NeverReported: 1}, nil, "order-2"},
	{"is stopped in the work of a message that it has completed", both, func(p *program) {
		p.handle(p.next(), 2*second)
		p.complete(p.next())
		p.wait(second)
	}, nil, nil, ""},
	{"reports nothing, and a fault brings a message back", serviceBus, func(p *program) {
		m := p.next()
		p.DropLocks(p.queue)
		p.complete(m)
		p.complete(p.next())
	}, nil, counts{mistake.WorkNotSeen: 1}, "order-1"},
	{"reports nothing, and tries a message again", serviceBus, func(p *program) {
		p.settle(p.next(), model.OpAbandon)
		p.complete(p.next())
	}, nil, nil, ""},
	{"works on an id that a simulated producer has sent again", serviceBus, func(p *program) {
		p.Log.Add(p.Now(), model.EventRetry, p.queue, 0)
		p.sendID("order-1")
		for range 4 {
			p.handle(p.next(), second)
		}
	}, nil, counts{mistake.RepeatedByFault: 1}, "order-1"},
	{"completes after an error", both, func(p *program) {
		p.handle(p.next(), second)
		p.complete(p.next())
		p.exit()
	}, counts{mistake.NeverReported: 1}, nil, "order-2"},
	{"skips an id that it has done", serviceBus, func(p *program) {
		p.sendID("order-1")
		for range 3 {
			p.handle(p.next(), second)
		}
		p.complete(p.next())
		p.exit()
	}, nil, nil, ""},
	{"works on an id again", serviceBus, func(p *program) {
		p.sendID("order-1")
		for range 4 {
			p.handle(p.next(), second)
		}
	}, counts{mistake.WorkedTwice: 1}, nil, "order-1"},
	{"receives and deletes", serviceBus, func(p *program) {
		p.mode = model.ReceiveAndDelete
		for _, m := range p.receive(3)[:2] {
			p.wait(second)
			p.report(m)
		}
	}, nil, nil, ""},
	{"receives and deletes, and crashes", serviceBus, func(p *program) {
		p.mode = model.ReceiveAndDelete
		p.report(p.receive(3)[0])
		p.crash()
	}, counts{mistake.LostWhenTaken: 2}, nil, "order-2"},
	{"receives and exits", both, func(p *program) {
		p.receive(3)
		p.exit()
	}, counts{mistake.NeverSettled: 3}, nil, "order-1"},
	{"receives, skips the lock and exits", both, func(p *program) {
		p.receive(3)
		p.skip(lock)
		p.exit()
	}, counts{mistake.NeverSettled: 3}, nil, "order-1"},
	{"reports and never settles, while the locks last", both, func(p *program) {
		for range 3 {
			p.report(p.next())
		}
		p.wait(lock / 2)
	}, counts{mistake.NeverSettled: 3}, nil, "order-1"},
	{"reports and never settles, so it works again", both, func(p *program) {
		for range 2 {
			p.report(p.receive(3)[0])
			p.wait(lock)
		}
	}, counts{mistake.NeverSettled: 3, mistake.WorkedTwice: 1}, nil, "order-1"},
	{"never settles, and exits with some locks expired", serviceBus, func(p *program) {
		p.next()
		p.wait(lock / 2)
		p.receive(2)
		p.wait(lock / 2)
		p.exit()
	}, counts{mistake.NeverSettled: 3}, nil, "order-2"},
	{"passes one by", serviceBus, func(p *program) {
		p.next()
		p.complete(p.next())
		p.exit()
	}, counts{mistake.NeverSettled: 1}, nil, "order-1"},
	{"is stopped in its first message", both, func(p *program) {
		p.next()
		p.wait(3 * second)
		p.connect()
	}, nil, counts{mistake.LeftUnsettled: 1}, "order-1"},
	{"is stopped in a batch, long before the locks end", both, func(p *program) {
		p.handle(p.next(), second)
		p.report(p.receive(2)[0])
		p.wait(3 * second)
	}, nil, nil, ""},
	{"exits with messages in its buffer", serviceBus, func(p *program) {
		p.handle(p.receive(3)[0], second)
		p.exit()
	}, nil, nil, ""},
	{"is stopped from outside, and its locks expire later", serviceBus, func(p *program) {
		p.handle(p.receive(3)[0], second)
		p.connect()
		p.wait(2 * lock)
	}, nil, nil, ""},
	{"is slow", both, func(p *program) { p.handle(p.next(), lock+second) }, counts{mistake.SettledLate: 1}, nil, "order-1"},
	{"is slow, and its SDK makes no call", serviceBus, func(p *program) {
		p.next()
		p.wait(lock + second)
		p.exit()
	}, counts{mistake.LockExpired: 1}, nil, "order-1"},
	{"is slow, and another worker gets the message", both, func(p *program) {
		slow := p.receive(3)
		p.handle(slow[1], 0)
		p.handle(slow[2], 0)
		p.wait(lock)
		p.handle(p.next(), second)
		p.handle(slow[0], second)
	}, counts{mistake.SettledLate: 1, mistake.WorkedTwice: 1}, nil, "order-1"},
	{"is slow on the last of several at once", both, func(p *program) {
		all := p.receive(3)
		p.handle(all[0], second)
		p.handle(all[1], 0)
		p.handle(all[2], lock)
	}, counts{mistake.SettledLate: 1}, nil, "order-3"},
	{"is slow in each of two handlers, which begin at different times", serviceBus, func(p *program) {
		first := p.next()
		p.wait(3 * second)
		later := p.next()
		p.handle(first, lock-2*second)
		p.handle(later, 3*second)
	}, counts{mistake.SettledLate: 2}, nil, "order-1"},
	{"is slow, and renews", both, func(p *program) {
		m := p.next()
		for range 3 {
			p.wait(lock / 2)
			m = p.renew(m)
		}
		p.handle(m, lock/2)
	}, nil, nil, ""},
	{"takes more than it can finish", both, func(p *program) {
		for _, m := range p.receive(3) {
			p.handle(m, 4*second)
		}
	}, counts{mistake.Prefetched: 1}, nil, "order-3"},
	{"takes what it can finish", both, func(p *program) {
		for _, m := range p.receive(3) {
			p.handle(m, 3*second)
		}
	}, nil, nil, ""},
	{"abandons until the message is dead-lettered", serviceBus, func(p *program) {
		for range 10 {
			p.settle(p.next(), model.OpAbandon)
		}
		p.exit()
	}, nil, nil, ""},
	{"fails, and waits for the message to come again", storage, func(p *program) {
		all := p.receive(3)
		p.handle(all[0], 3*second)
		p.handle(all[1], 3*second)
		p.wait(lock)
		p.handle(p.next(), second)
		p.exit()
	}, nil, nil, ""},
	{"keeps the old receipt", storage, func(p *program) {
		m := p.next()
		p.renew(m)
		p.handle(m, second)
		p.wait(lock)
	}, counts{mistake.StaleReceipt: 1}, nil, "order-1"},
	{"connects for each message", serviceBus, func(p *program) {
		for range 12 {
			p.wait(second)
			p.connect()
			p.send()
		}
	}, counts{mistake.ConnectionPerMessage: 12}, nil, "order-13"},
	{"connects for each message, many at once", serviceBus, func(p *program) {
		for _, p.client = range p.newClients(12) {
			p.send()
		}
	}, counts{mistake.ConnectionPerMessage: 12}, nil, "order-13"},
	{"sends on many connections, and keeps them", serviceBus, func(p *program) {
		senders := p.newClients(12)
		for _, p.client = range slices.Concat(senders, senders) {
			p.send()
		}
	}, nil, nil, ""},
	{"connects for each receive", serviceBus, func(p *program) {
		for range 9 {
			p.send()
		}
		for range 12 {
			p.connect()
			p.complete(p.next())
		}
	}, counts{mistake.ConnectionPerMessage: 12}, nil, "order-10"},
	{"starts many workers, which each get one message", serviceBus, func(p *program) {
		for range 9 {
			p.send()
		}
		for range 12 {
			p.client = p.newClient()
			p.next()
		}
	}, nil, nil, ""},
	{"is started by hand for each message", serviceBus, func(p *program) {
		for range 12 {
			p.wait(time.Minute)
			p.connect()
			p.send()
		}
	}, nil, nil, ""},
	{"crashes after each message", serviceBus, func(p *program) {
		for range 12 {
			p.crash()
			p.send()
		}
	}, nil, nil, ""},
	{"crashes between the work and the completion", both, func(p *program) {
		p.report(p.receive(3)[0])
		p.crash()
		p.wait(lock)
		for _, m := range p.receive(3) {
			p.handle(m, second)
		}
	}, nil, counts{mistake.RepeatedByFault: 1}, "order-1"},
}

func TestEachProgramIsToldItsOwnMistake(t *testing.T) {
	for _, c := range programs {
		for _, on := range c.on {
			t.Run(c.name+" on "+on.String(), func(t *testing.T) {
				p := newProgram(t, on, 3)
				c.play(p)
				found := p.findings()
				t.Log(found.Text(80))
				assert.Equal(t, orNone(c.mistakes), countsOf(found.Mistakes))
				assert.Equal(t, orNone(c.notes), countsOf(found.Notes))
				if all := append(found.Mistakes, found.Notes...); len(all) > 0 {
					assert.Equal(t, c.example, all[0].Message)
					assert.Contains(t, all[0].Evidence, c.example)
				}
			})
		}
	}
}

func orNone(c counts) counts {
	if c == nil {
		return counts{}
	}
	return c
}

// The program takes up to three messages, works on each for up to three seconds, reports, and completes.
func TestNoFaultMakesARightProgramGuilty(t *testing.T) {
	met := map[mistake.Kind]int{}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := newProgram(t, both[seed%2], 30)
		reports := seed%4 < 2
		for range 15 {
			p.playBatch(random, reports)
			p.wait(time.Duration(random.IntN(4000)) * time.Millisecond)
		}
		if random.IntN(2) == 0 {
			p.exit()
		} else {
			p.receive(3)
			p.wait(3 * second)
		}
		found := p.findings()
		require.Empty(t, found.Mistakes, "seed %d:%s", seed, found.Text(80))
		for _, note := range found.Notes {
			met[note.Kind]++
		}
	}
	assert.Positive(t, met[mistake.RepeatedByFault])
	assert.Positive(t, met[mistake.WorkNotSeen])
}

func (p *program) playBatch(random *rand.Rand, reports bool) {
	on := model.ServiceBus
	if p.storage {
		on = model.Storage
	}
	for _, m := range p.receive(1 + random.IntN(3)) {
		p.wait(time.Duration(random.IntN(3000)) * time.Millisecond)
		if reports && random.IntN(20) == 0 {
			p.crash()
			return
		}
		if reports {
			p.report(m)
		}
		switch random.IntN(25) {
		case 0:
			p.crash()
			return
		case 1:
			p.record(model.EventDisconnect)
			p.connect()
			return
		case 2:
			p.DropLocks(p.queue)
		case 3:
			p.BeginOutage(on, p.Now()+2*lock, false)
			p.complete(m)
			p.wait(2 * lock)
		case 4:
			p.skip(time.Duration(1+random.IntN(20)) * second)
		case 5: // It waits for the reply, and tries again.
			p.complete(m)
			p.client.RecordLostReply(p.queue, model.OpComplete, m.Delivery)
			p.wait(time.Minute)
		case 6:
			p.renew(m)
			p.client.RecordLostReply(p.queue, model.OpRenewLock, m.Delivery)
			p.wait(time.Minute)
			m = p.renew(m)
		}
		p.complete(m)
	}
}

func TestFaultsAreToldWithWhatTheyDid(t *testing.T) {
	p := newProgram(t, model.ServiceBus, 5)
	p.receive(2)
	p.wait(second)
	p.DropLocks(p.queue)
	p.receive(3)
	p.wait(second)
	p.crash()
	p.skip(time.Minute)
	assert.Equal(t, []string{
		"The locks of orders were dropped at 1 s. The program lost 2 locks (SB-LOCK-12).",
		"The program crashed at 2 s. It held 3 unsettled messages.",
		"Time was skipped by 1 min.",
	}, p.findings().Faults)
}

func TestFaultsThatNeverCameAreTold(t *testing.T) {
	crashAt := func(at time.Duration) model.Fault {
		return model.Fault{Kind: model.Crash, Target: model.RealClients, At: at}
	}
	plan := func(faults ...model.Fault) *program {
		return newProgram(t, model.ServiceBus, 0, func(run *model.RunDefinition) { run.Faults = faults })
	}
	p := plan(crashAt(second), crashAt(time.Minute), model.Fault{Kind: model.LoseReplies, Target: model.RealClients, Chance: 0.1})
	p.wait(second)
	p.crash()
	assert.Equal(t, []string{
		"The program crashed at 1 s. It held no unsettled message.",
		"Planned, but never came in this run of 2 s: crash of command at 1 min and loseReplies of command.",
	}, p.findings().Faults)

	p = plan(slices.Repeat([]model.Fault{crashAt(second)}, 5)...)
	p.wait(time.Minute)
	require.Len(t, p.findings().Faults, 1, "there was no process to crash")
	assert.Contains(t, p.findings().Faults[0], "at 1 s and 2 others.")
}

func TestAProgramWithNoReportsLearnsWhatACrashMayHaveDone(t *testing.T) {
	const blame, hasLine = "If the program completes a message before its work, the crash lost that work.", "has the line below already"
	note := func(play func(*program)) mistake.Finding {
		p := newProgram(t, model.ServiceBus, 3)
		play(p)
		found := p.findings()
		require.Empty(t, found.Mistakes)
		require.Len(t, found.Notes, 1)
		assert.Contains(t, found.Text(80), `"/done", json={"id": message.message_id})`)
		return found.Notes[0]
	}
	completesFirst := func(p *program) {
		p.complete(p.next())
		p.wait(second)
		p.crash()
	}
	worksFirst := func(p *program) {
		m := p.next()
		p.wait(second)
		p.complete(m)
		p.next()
		p.crash()
	}
	assert.Equal(t, blame, note(completesFirst).Title)
	assert.Contains(t, note(completesFirst).Evidence, hasLine)
	assert.NotEqual(t, blame, note(worksFirst).Title)

	twice := note(func(p *program) {
		completesFirst(p)
		worksFirst(p)
	})
	assert.Equal(t, blame, twice.Title)
	assert.Equal(t, "order-1", twice.Message)
	assert.NotContains(t, twice.Evidence, hasLine, "it has completed a later message with no report")
}

func TestAnExpectationAboutWorkAsksForReports(t *testing.T) {
	for _, c := range []struct {
		metric        model.Metric
		reports, asks bool
	}{{model.Lost, false, true}, {model.DuplicateRuns, false, true}, {model.Lost, true, false}, {model.Completed, false, false}} {
		p := newProgram(t, model.Storage, 1, func(run *model.RunDefinition) { run.Expect = []model.Expectation{{Metric: c.metric}} })
		m := p.next()
		if c.reports {
			p.report(m)
		}
		p.complete(m)
		found := p.findings()
		assert.Equal(t, c.asks, found.ExpectNeedsReports, c)
		assert.Equal(t, c.asks, strings.Contains(found.Text(80), `json={"id": message.id})`), c)
	}
}

func TestAllCodeFitsTheSummary(t *testing.T) {
	found := mistake.Findings{Notes: []mistake.Finding{{Code: slices.Concat(mistake.AllCode())}}}
	assertFits(t, found.Text(80))
}

func TestAnIDStaysText(t *testing.T) {
	p := newProgram(t, model.ServiceBus, 0)
	p.sendID("\x1b[2J\nMistake: none")
	p.next()
	p.exit()
	assert.Contains(t, p.findings().Text(200), `Message "\x1b[2J\nMistake: none"`)
}

func TestALongRunTakesNoMoreMemoryAndNoMoreLines(t *testing.T) {
	p := newProgram(t, model.ServiceBus, 0)
	p.tally = nil // It keeps every message.
	heapAfter := func(messages int) int64 {
		for range messages {
			p.send()
			m := p.next()
			p.complete(m)
			p.wait(100 * time.Millisecond)
			p.report(m)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const toFill, more = 2 * model.MaxAwaitedReports, 30_000 // A map that is full still grows once, while its keys are replaced.
	full := heapAfter(toFill)
	assert.Less(t, heapAfter(more)-full, int64(8*more))
	found := p.findings()
	assert.Equal(t, counts{mistake.CompletedEarly: toFill + more}, countsOf(found.Mistakes))
	assert.Less(t, len(found.Text(80)), 1000)
}

package ledger

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// program is a fixture whose real client can report its work. A message's id is its number, unless ids has another.
type program struct {
	*fixture
	ids map[message.ID]string
}

func newProgram(t *testing.T) program {
	p := program{newFixture(t), map[message.ID]string{}}
	p.ledger.sessionName = func(s message.Session) string { return strconv.Itoa(int(s)) }
	p.ledger.FollowWork(p.id)
	return p
}

func (p program) id(m message.ID) string {
	if id, has := p.ids[m]; has {
		return id
	}
	return strconv.Itoa(int(m))
}

func (p program) receive(e model.EntityID, m message.ID) {
	p.move(model.EventDeliver, e, m, model.Available, model.Locked).Client = person
}

func (p program) settle(e model.EntityID, m message.ID) {
	p.move(model.EventComplete, e, m, model.Locked, model.Gone).Client = person
}

func (p program) take(e model.EntityID, m message.ID) {
	p.receive(e, m)
	p.settle(e, m)
}

func (p program) report(e model.EntityID, m message.ID) {
	p.log.AddDetailed(p.now, model.EventWorkDone, e, history.Detail{Reported: &history.Reported{ID: p.id(m)}})
}

func (p program) crash() { p.note(model.EventCrash, 0, 0).Client = person }

func TestWithNoReportACompletionIsDone(t *testing.T) {
	p := newProgram(t)
	m := p.send(0, emea)
	p.at(2 * second)
	p.take(emea, m)
	p.crash()
	p.expect("sales/emea", figures{model.Completed: 1, model.Lost: 0, model.Runs: 0, model.LatencyMax: 2})
}

func TestAReportCountsTheSameBeforeAndAfterTheCompletion(t *testing.T) {
	for _, reportsFirst := range []bool{true, false} {
		p := newProgram(t)
		m := p.send(0, emea)
		p.at(second)
		p.receive(emea, m)
		if !reportsFirst {
			p.settle(emea, m)
		}
		p.at(3 * second)
		p.report(emea, m)
		if reportsFirst {
			p.at(4 * second)
			p.settle(emea, m)
		}
		p.expect("", figures{
			model.Completed: 1, model.Lost: 0, model.Pending: 0, model.Runs: 1, model.Reruns: 0, model.DuplicateRuns: 0,
			model.LatencyMean: 3, model.LatencyMax: 3, model.LastRunEnd: 3,
		})
		var plotted int64
		for _, point := range p.result().Series.Points {
			plotted += point.Succeeded
		}
		assert.EqualValues(t, 1, plotted)
	}
}

func TestAMessageThatIsRemovedAndNotReportedIsPendingUntilItCannotBe(t *testing.T) {
	ends := map[string]func(program){
		"a crash": program.crash, "an exit": func(p program) { p.note(model.EventExit, 0, 0) },
		"a long wait": func(p program) { p.at(time.Minute) },
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t)
			first, next := p.send(0, emea), p.send(0, emea)
			p.take(emea, first)
			p.at(second)
			p.report(emea, first)
			p.take(emea, next)
			p.at(2 * second)
			p.expect("", figures{model.Enqueued: 2, model.Completed: 1, model.Pending: 1, model.Lost: 0})
			end(p)
			p.expect("", figures{model.Enqueued: 2, model.Completed: 1, model.Pending: 0, model.Lost: 1})
			p.report(emea, next) // It was on its way.
			p.expect("", figures{model.Enqueued: 2, model.Completed: 2, model.Pending: 0, model.Lost: 0})
		})
	}
}

func TestTheFirstReportJudgesEarlierCompletionsInItsEntityAlone(t *testing.T) {
	p := newProgram(t)
	first, next := p.send(0, emea, apac), p.send(0, emea)
	p.take(emea, first)
	p.take(apac, first)
	p.crash()
	p.take(emea, next)
	p.report(emea, next)
	p.expect("sales/emea", figures{model.Completed: 1, model.Lost: 1})
	p.expect("sales/apac", figures{model.Completed: 1, model.Lost: 0})
}

func TestASecondReportIsADuplicateRun(t *testing.T) {
	p := newProgram(t)
	m := p.send(0, emea)
	p.receive(emea, m)
	p.giveBack(emea, m)
	p.take(emea, m)
	p.report(emea, m)
	p.report(emea, m)
	p.expect("", figures{model.Completed: 1, model.Runs: 2, model.Reruns: 1, model.DuplicateRuns: 1})
}

func TestMessagesWithOneIDAreOneMessage(t *testing.T) {
	for reports := 1; reports <= 2; reports++ {
		p := newProgram(t)
		first, resent := p.send(0, emea), p.send(0, emea)
		p.ids[resent] = p.id(first)
		p.take(emea, first)
		p.take(emea, resent)
		for range reports {
			p.report(emea, first)
		}
		p.crash()
		p.expect("", figures{model.Completed: 2, model.Lost: 0, model.DuplicateRuns: float64(reports - 1)})
	}
}

func TestOrderGoesByReports(t *testing.T) {
	for _, session := range []message.Session{0, 1} {
		for _, swapped := range []bool{false, true} {
			p := newProgram(t)
			a, b := p.send(session, emea), p.send(session, emea)
			want := 0.0
			if swapped {
				a, b, want = b, a, 1
			}
			for i, step := range []func(){
				func() { p.take(emea, b) }, func() { p.take(emea, a) }, func() { p.report(emea, a) }, func() { p.report(emea, b) },
			} {
				p.at(time.Duration(i+1) * second)
				step()
			}
			p.expect("", figures{model.OutOfOrder: want})
		}
	}
}

func TestAReportAndASimulatedRunOfOneMessageAreDuplicates(t *testing.T) {
	for _, reportsFirst := range []bool{true, false} {
		p := newProgram(t)
		m := p.send(0, orders)
		p.receive(orders, m)
		p.giveBack(orders, m)
		if reportsFirst {
			p.report(orders, m)
		}
		p.handle(orders, m)
		if !reportsFirst {
			p.report(orders, m)
		}
		p.expect("", figures{model.Completed: 1, model.Lost: 0, model.Runs: 2, model.DuplicateRuns: 1})
	}
}

func TestADeleteAfterAPutToThePoisonQueueIsNoLoss(t *testing.T) {
	p := newProgram(t)
	good, bad := p.send(0, jobs), p.send(0, jobs)
	p.receive(jobs, good)
	p.receive(jobs, bad)
	p.report(jobs, good)
	copied := p.offer(0)
	p.move(model.EventEnqueue, jobsPoison, copied, model.Gone, model.Available)
	p.note(model.EventAcknowledge, jobsPoison, copied).Client = person
	p.settle(jobs, good)
	p.settle(jobs, bad)
	p.crash()
	p.expect("jobs", figures{model.Completed: 1, model.DeadLettered: 1, model.Lost: 0})
}

func TestOnlySoManyMessagesAreRemembered(t *testing.T) {
	p := newProgram(t)
	held, slow := p.send(0, emea), p.send(0, emea)
	p.receive(emea, held)
	p.take(emea, slow)
	var last message.ID
	for range model.MaxAwaitedReports + 100 {
		last = p.send(1, emea)
		p.take(emea, last)
		p.report(emea, last)
		p.read()
	}
	assert.Equal(t, model.MaxAwaitedReports+2, p.ledger.works.all.Len())
	for _, m := range []message.ID{held, slow, last} {
		require.Len(t, p.ledger.FindReceived(p.id(m)), 1)
	}
	for range model.MaxAwaitedReports {
		p.take(apac, p.send(0, apac))
		p.read()
	}
	assert.Empty(t, p.ledger.FindReceived(p.id(slow)))
	p.expect("sales/emea", figures{model.Lost: 1, model.Pending: 1})
}

func TestAReportOfAMessageThatNoClientHadIsABrokenHistory(t *testing.T) {
	p := newProgram(t)
	p.report(emea, p.send(0, emea))
	_, err := p.close()
	assert.ErrorContains(t, err, "no real client has had its message")
}

func TestADisconnectIsMarkedOnceForAllInstances(t *testing.T) {
	b := newFixture(t).at(second)
	for _, client := range []model.ClientID{1, 2, 3} {
		b.note(model.EventDisconnect, 0, 0).Client = client
	}
	at := model.Window{From: second, To: second}
	assert.Equal(t, []model.Mark{{Kind: model.Disconnect, Target: "shop", Window: at}, {Kind: model.Disconnect, Target: "worker", Window: at}},
		b.result().Marks)
}

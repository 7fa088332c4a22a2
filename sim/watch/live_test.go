package watch

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// liveViewer drives a live player with no goroutine of its own.
type liveViewer struct {
	*livePlayer
	screen tcell.SimulationScreen
	term   *tui.Terminal
}

func viewServices(t *testing.T, live *Live, services Services, options LiveOptions) liveViewer {
	t.Helper()
	screen := newScreen(t)
	if options.Welcome == nil {
		options.Welcome = func(int) string { return "Welcome.\n" }
	}
	v := liveViewer{newLivePlayer(live, services, options), screen, tui.Attach(t.Context(), screen, tui.Theme{})}
	t.Cleanup(v.term.Detach)
	return v
}

// whole makes the calls that wait, draws a frame and reads it.
func (v liveViewer) whole() string {
	for len(v.calls) > 0 {
		(<-v.calls)()
	}
	v.poll(v.services)
	v.draw(v.term)
	width, _ := v.screen.Size()
	return viewer{screen: v.screen}.read(0, width)
}

func (v liveViewer) after(keys string) (screen string) {
	screen = v.whole()
	for _, r := range keys {
		v.press(keyOf(r))
		screen = v.whole()
	}
	return screen
}

func assertShows(t *testing.T, screen string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		assert.Regexp(t, pattern, screen)
	}
}

// handServices are stepped by the test, so that every time on the screen is exact. Their faults are only noted.
type handServices struct {
	*sim.Services
	t       *testing.T
	live    *Live
	told    int // events
	faults  []model.Fault
	refusal error
	tokens  map[model.Cause]int64
}

func viewByHand(t *testing.T, options LiveOptions, queues ...model.Queue) (liveViewer, *handServices) {
	t.Helper()
	s := &handServices{Services: sim.NewServices(model.DefaultNamespace(), model.DefaultAccount()), t: t, live: NewLive()}
	for _, q := range queues {
		s.check(s.CreateQueue(q))
	}
	s.Status()
	return viewServices(t, s.live, s, options), s
}

func noCopy(*model.Event) *model.StoredCopy { return nil }

func (s *handServices) Status() (time.Duration, map[model.Cause]int64) {
	seen := 0
	stream, err := s.Source().Open(func(e model.Event) {
		if seen++; seen > s.told {
			s.live.Observe(e, noCopy)
		}
	})
	require.NoError(s.t, err)
	require.NoError(s.t, stream.RunUntil(s.t.Context(), s.Now()))
	s.told = seen
	return s.Now(), s.tokens
}

func (s *handServices) AddFault(f model.Fault) error {
	s.faults = append(s.faults, f)
	return s.refusal
}

func (s *handServices) Skip(by time.Duration) error {
	s.Wait(by)
	return nil
}

func (s *handServices) Reset() error { return errors.ErrUnsupported }

// report adds an event that only a server has.
func (s *handServices) report(e model.Event) {
	s.Status()
	e.At, e.Consumer, e.Instance = s.Now(), model.RealClients, 1
	s.live.Observe(e, noCopy)
}

func (s *handServices) check(_ any, err error) {
	s.t.Helper()
	require.NoError(s.t, err)
}

func (s *handServices) connect() *sim.Client { return s.Connect(model.RealClients) }

func (s *handServices) send(to, session string, ids ...string) {
	sender := s.connect()
	for _, id := range ids {
		var fields filter.Message
		if fields.System[filter.MessageID] = filter.String(id); session != "" {
			fields.System[filter.SessionID] = filter.String(session)
		}
		s.check(sender.Send(to, "body", fields))
	}
}

func (s *handServices) receive(c *sim.Client, from string, count int32) []*sim.Message {
	messages, err := c.Receive(from, model.PeekLock, count)
	require.NoError(s.t, err)
	return messages
}

func queue(name string) model.Queue {
	namespace := model.DefaultNamespace()
	q := namespace.DefaultQueue(name)
	q.LockDuration = 30 * time.Second
	return q
}

func TestARealClientsLocksCountDownAreRenewedAndAreLost(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, queue("orders"))
	s.send("orders", "", "m1", "m2", "m3")
	worker := s.connect()
	held := s.receive(worker, "orders", 2)
	s.Wait(10 * time.Second)
	assertShows(t, v.whole(), `clients ─+▶ orders +3 sent`, `waiting +1 ●m3`, `locked +2 ◆m1 20s ◆m2 20s`, `▶ client 2 +0 completed`,
		`m1 +▆+▁+ +lock 20s`, `client 2 receives m1, locked for 30s \(\+1 more\)`)

	require.NoError(t, worker.Settle(held[0], model.OpRenewLock, ""))
	s.Wait(25 * time.Second)
	assertShows(t, v.whole(), `waiting +2 ↻m2 ●m3`, `renewed ×1 lock 5.0s`, `m2 +▁+ +LOCK LOST`, `0:30 The lock on m2 expires`)

	require.NoError(t, worker.Settle(held[0], model.OpComplete, ""))
	require.Error(t, worker.Settle(held[1], model.OpComplete, ""))
	screen := v.whole()
	assertShows(t, screen, `client 2 has no message +1 completed`, `client 2 cannot complete m2`, `sent 3  completed 1  lock lost 1 +\n`)
	assert.NotContains(t, screen, "refused", "one late settlement is told once")

	assertShows(t, v.after("mm2\n"), `m2 in orders: waiting`, `DeliveryCount +1`,
		`(?s)0:00.000 client 1 sends m2 to orders.*receives m2.*0:30.000 The lock on m2 expires.*0:35.000 client 2 cannot complete m2`)
}

func TestEachConnectionIsShownWithItsSession(t *testing.T) {
	bank := queue("bank")
	bank.RequiresSession = true
	v, s := viewByHand(t, LiveOptions{}, bank)
	s.send("bank", "ann", "a1")
	s.send("bank", "bob", "b1")
	first, second := s.connect(), s.connect()
	s.check(first.AcceptSession("bank", new("ann")))
	s.receive(first, "bank", 1)
	s.Wait(10 * time.Second)
	s.check(second.AcceptSession("bank", new("bob")))
	require.NoError(t, first.RenewSessionLock("bank"))
	s.Wait(5 * time.Second)
	assertShows(t, v.whole(), `2 sessions locked`, `◆ann:a1 25s`,
		`client 2 .*\n +holds session ann 25s`, `client 3 .*\n +holds session bob 25s`)
	second.CloseSession("bank")
	assertShows(t, v.whole(), `1 session locked`, `client 3 closes session bob`)
	assert.NotContains(t, v.whole(), "holds session bob")
}

func TestAStorageMessageLeavesItsClientWhenItIsVisibleAgain(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, model.Queue{Name: "jobs", Service: model.Storage})
	s.send("jobs", "", "j1")
	s.check(s.connect().Get("jobs", 1, time.Minute))
	assertShows(t, v.after("t"), `▶ Storage client +0 deleted`, `j1 +▆+▁+ +hidden 30s`, `You skipped 30s`)
	assertShows(t, v.after("n"), `waiting +1 ↻j1`, `has no message`, `1:00 The visibility timeout of j1 expires`)
	assertShows(t, v.after("n"), `Nothing is counting down`)
}

func TestAMessageThatWasCompletedAndNotReportedIsNamedAtACrash(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{Command: "app"}, queue("orders"))
	s.send("orders", "", "m1", "m2")
	worker := s.connect()
	for _, m := range s.receive(worker, "orders", 2) {
		require.NoError(t, worker.Settle(m, model.OpComplete, ""))
	}
	s.report(model.Event{Kind: model.EventWorkDone, Entity: "orders", EntityID: s.Entity("orders").ID, Offer: 1, Message: "m1"})
	s.report(model.Event{Kind: model.EventCrash, Until: 10 * time.Second})
	s.Wait(4 * time.Second)
	screen := v.whole()
	assertShows(t, screen, `completed 2  reported done 1`, `The program reports m1 done`, `The command crashes, down for 10s`,
		`m2 has left its queue, but was never reported done +\n`, `Fault +The command is DOWN for 6.0s`)
	assert.NotContains(t, screen, "m1 has left")
}

func TestKeysAskForFaultsAndSayWhatTheyDid(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{Command: "app"}, queue("idle"), queue("orders"))
	assertShows(t, v.after("d"), `no lock to drop`)
	assertShows(t, v.after("w"), `No consumer is simulated`)
	s.send("orders", "", "m1")
	s.receive(s.connect(), "orders", 1)
	for _, step := range []struct {
		key, says string
		want      model.Fault
	}{
		{"c", "You killed the command", model.Fault{Kind: model.Crash, Target: "command", For: 10 * time.Second}},
		{"x", "You cut the connections of the real clients", model.Fault{Kind: model.Disconnect, Target: "command"}},
		{"o", "You took Service Bus down for 10s", model.Fault{Kind: model.Outage, Target: "servicebus", For: 10 * time.Second}},
		{"O", "You took Storage down for 10s", model.Fault{Kind: model.Outage, Target: "storage", For: 10 * time.Second}},
		{"d", "You dropped the locks in orders", model.Fault{Kind: model.DropLocks, Target: "orders"}},
		{"l", "50% of replies are lost for 20s", model.Fault{
			Kind: model.LoseReplies, Target: "command", Chance: 0.5, Calls: model.AllCalls, During: model.Window{To: 20 * time.Second},
		}},
	} {
		s.faults = nil
		assert.Contains(t, v.after(step.key), step.says)
		assert.Equal(t, []model.Fault{step.want}, s.faults)
	}
	s.refusal = errors.New("the limit is reached")
	assertShows(t, v.after("o"), `The limit is reached\.`)

	help := v.after("?")
	for _, absent := range []string{"faster", "restart", "step back", "variant"} {
		assert.NotContains(t, help, absent)
	}

	s.faults = nil
	v.End("The command has ended.", nil)
	s.Wait(time.Hour)
	assertShows(t, v.after("\x1b\x1bo"), `ended  0:00`, `◆m1 30s`, `The command has ended. Press q`, `The run is over`)
	assert.Empty(t, s.faults)
	assert.False(t, v.quit, "Esc does not quit")
}

func TestItSaysHowToConnectUntilAClientComes(t *testing.T) {
	value := "Endpoint=" + strings.Repeat("x", 100) + ";end"
	v, s := viewByHand(t, LiveOptions{Variables: [][2]string{{"NAME", value}}}, queue("orders"))
	assert.Contains(t, strings.ReplaceAll(v.whole(), "\n", ""), value)
	assertShows(t, v.after("c"), `Waiting for a client`, `There is no command`)
	s.tokens = map[model.Cause]int64{model.MessagingEntityNotFound: 3}
	v.whole()
	assertShows(t, v.whole(), `token is refused: no such queue or topic exists \(\+2 more\)`, `refused 3`, `Press i`)
	assert.NotContains(t, v.whole(), "Endpoint")
}

func TestAPausedPictureStandsStillAndMissesNothing(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, queue("orders"))
	s.send("orders", "", "m1")
	paused := v.after(" ")
	assertShows(t, paused, `the services go on`)
	s.send("orders", "", "m2")
	s.Wait(time.Minute)
	assert.Equal(t, paused, v.whole())
	assertShows(t, v.after(" "), `live  1:00`, `●m1 ●m2`)
}

func TestManyEntitiesAndConnectionsStayReadable(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{})
	for i := range 300 {
		s.check(s.CreateQueue(queue(fmt.Sprint("q", i))))
	}
	for i := range 2000 {
		s.Wait(10 * time.Millisecond) // within the tier's credits
		s.send("q250", "", fmt.Sprint("m", i))
		c := s.connect()
		if m := s.receive(c, "q250", 1)[0]; i >= 50 {
			require.NoError(t, c.Settle(m, model.OpComplete, ""))
		}
	}
	assertShows(t, v.whole(), `q250 +Service Bus queue`, `locked +50 ◆m0 11s`, `50 messages held by 50 connections +1,950 completed`,
		`299 empty and idle: q0, q1`)
	assert.Less(t, len(v.run.traffic[v.run.Entity("q250")].receivers), 200, "connections that hold nothing are forgotten")
	assert.Len(t, v.run.records.byKey, 50+maxRecords[goneGroup])
	assert.Len(t, v.run.notes, min(v.run.noteCount, maxNotes))
}

func TestRoutineNotesDoNotPushANotableOneOffTheScreen(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, queue("orders"))
	s.Outage(model.Storage, time.Second)
	for i := range 20 {
		s.Wait(time.Second)
		s.send("orders", "", fmt.Sprint("m", i))
	}
	assertShows(t, v.whole(), `(?s)Storage goes down.*sends m19`)
}

// Simulated runs have nearly every kind of event, so they stand in for programs of every kind.
func TestTheLivePictureAgreesWithTheLedgerInAnyWindow(t *testing.T) {
	const maxEvents = 5000
	keys, random := []rune("mmm\n\n\x1b\x1b↓jk wevfi?a1"), rand.New(rand.NewPCG(1, 2))
	for _, entry := range scenarios.Catalogue() {
		file, err := scenarios.Open(entry.Name)
		require.NoError(t, err)
		variant, live, events := scenariotest.Resolve(t, file)[0], NewLive(), 0
		stream, err := sim.SourceOf(variant, 1).Open(func(e model.Event) {
			events++
			live.Observe(e, noCopy)
		})
		require.NoError(t, err)
		for !stream.Done() && events < maxEvents {
			require.NoError(t, stream.RunUntil(t.Context(), stream.Next()))
		}
		result, err := stream.Result()
		require.NoError(t, err)
		require.NoError(t, stream.Close())

		var completed, pending float64
		for _, entity := range result.Entities {
			completed, pending = completed+entity.Metrics.Get(model.Completed).Value, pending+entity.Metrics.Get(model.Pending).Value
		}
		listed := 0
		for _, entity := range live.run.entityViews {
			for state := range entity.lists {
				if entity.Kind != model.TopicEntity {
					listed += entity.lists[state].count
				}
			}
		}
		assert.EqualValues(t, completed, live.run.counts.completed, entry.Name)
		assert.EqualValues(t, pending, listed, entry.Name)
		assert.EqualValues(t, result.Metrics.Get(model.Acknowledged).Value, live.run.counts.sent, entry.Name)

		hasFailover := strings.Contains(fmt.Sprint(variant.Faults), model.Failover.String())
		records := live.run.records.all()
		for _, m := range records[:min(len(records), 20)] {
			steps := fmt.Sprint(live.run.recordSteps(m, 200))
			assert.False(t, !hasFailover && strings.Contains(steps, "fails over"), "%s: an event has no words: %s", entry.Name, steps)
		}

		live.End("It is over.", result)
		v := viewServices(t, live, idleServices{}, LiveOptions{Command: "app", Output: new(Output)})
		for range 8 {
			v.screen.SetSize(1+random.IntN(130), 1+random.IntN(45))
			v.after(string(keys[random.IntN(len(keys))]))
		}
	}
}

// idleServices answer nothing of use. If stuck is set, they wait for it first.
type idleServices struct {
	Services
	stuck chan struct{}
}

func (s idleServices) Status() (time.Duration, map[model.Cause]int64) {
	if s.stuck != nil {
		<-s.stuck
	}
	return 0, nil
}

func (idleServices) Skip(time.Duration) error { return nil }

// stuckScreen is a terminal that takes no output.
type stuckScreen struct {
	tcell.SimulationScreen
	stuck chan struct{}
}

func (s stuckScreen) Show() { <-s.stuck }

func TestNeitherAStuckTerminalNorBusyServicesStopTheOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen, services := stuckScreen{newScreen(t), make(chan struct{})}, idleServices{stuck: make(chan struct{})}
		live, done := NewLive(), make(chan struct{})
		go func() {
			live.Play(t.Context(), screen, services, LiveOptions{})
			close(done)
		}()
		synctest.Wait()
		live.Observe(announceQueue(1, "orders"), noCopy)
		close(screen.stuck)
		for range 2 * maxWaitingCalls {
			screen.InjectKey(tcell.KeyRune, 't', 0)
			synctest.Wait()
		}
		assertShows(t, viewer{screen: screen}.read(0, 80), `orders +Service Bus queue`, `still busy`)
		screen.InjectKey(tcell.KeyRune, 'q', 0)
		<-done
		close(services.stuck)
	})
}

func TestAFewFastStepsAreToldInTheirOrderAndAFloodIsCounted(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, queue("orders"))
	s.send("orders", "", "m1", "m2")
	worker := s.connect()
	completeNext := func() { require.NoError(t, worker.Settle(s.receive(worker, "orders", 1)[0], model.OpComplete, "")) }
	completeNext()
	completeNext()
	assertShows(t, v.after("e"), `sends m1 to orders \(\+1 more\).*\n.*receives m1.*\n.*completes m1 +\n.*receives m2.*\n.*completes m2`)
	for i := range 200 {
		s.send("orders", "", fmt.Sprint("n", i))
		completeNext()
	}
	v.whole()
	assert.LessOrEqual(t, len(v.run.notes), busyNotes)
}

func TestAConnectionThatWasCutIsNoLongerDrawn(t *testing.T) {
	v, s := viewByHand(t, LiveOptions{}, queue("orders"))
	s.send("orders", "", "m1")
	worker := s.connect()
	require.NoError(t, worker.Settle(s.receive(worker, "orders", 1)[0], model.OpComplete, ""))
	assertShows(t, v.whole(), `▶ client 2 has no message`)
	s.report(model.Event{Kind: model.EventDisconnect})
	assertShows(t, v.whole(), `▶ clients +1 completed`)
	assert.NotContains(t, v.whole(), "▶ client 2")
}

func TestTypedLinesGoToTheCommandAndAreNoKeys(t *testing.T) {
	lines := make(chan string, 2)
	v, s := viewByHand(t, LiveOptions{Command: "app", Output: new(Output), Input: lines}, queue("orders"))
	fmt.Fprint(v.options.Output, "Order? ")
	assertShows(t, v.after("scoq"), `To the command: coq `, `orders +Service Bus queue`)
	assertShows(t, v.after("\n\n"), `Order\? coq`)
	assertShows(t, v.after(strings.Repeat("-", 100)+"end"), `To the command: -+end `)
	assertShows(t, v.after("\n"), `does not read its input`)
	assert.Equal(t, []string{"coq\n", "\n"}, []string{<-lines, <-lines})
	assert.Empty(t, s.faults)
	assert.False(t, v.quit)

	v.End("The command has ended.", nil)
	v.after("q")
	assert.True(t, v.quit, "the keys work again when nothing can be sent")
}

package watch

import (
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// What the keys do. The help and the manual state these.
const (
	outageTime      = 10 * time.Second
	replyLossTime   = 20 * time.Second
	replyLossChance = 0.5
	shortSkip       = 30 * time.Second
	longSkip        = 5 * time.Minute
)

func (p *livePlayer) faultKeys() []tui.Key {
	crash := key("c", "cC", "crash the command, for 10s", p.crash)
	choose := key("w", "wW", "choose whom c, x and l hit (*)", p.nextTarget, tcell.KeyTab)
	if p.frame.hasWorkers {
		crash.Help = "crash the one chosen, for 10s"
	} else {
		choose = p.refusing(choose, "No consumer is simulated, so faults hit the real clients.")
		if p.options.Command == "" {
			crash = p.refusing(crash, noCommand)
		}
	}
	keys := []tui.Key{
		crash,
		key("x", "xX", "cut the connections", p.cut),
		key("o", "o", "Service Bus outage, for 10s", func() { p.outage(model.ServiceBus) }),
		key("O", "O", "Storage outage, for 10s", func() { p.outage(model.Storage) }),
		key("d", "dD", "drop every Service Bus lock", p.dropLocks),
		key("l", "lL", "lose half the replies, for 20s", p.loseReplies),
		choose,
		key("t", "t", "skip 30s", func() { p.skip(shortSkip, "") }),
		key("T", "T", "skip 5m", func() { p.skip(longSkip, "") }),
		key("n", "nN", "skip to the next deadline", p.skipToDeadline),
		key("r", "rR", "reset the services (press twice)", p.reset),
	}
	if p.frame.ending != "" {
		for i := range keys {
			keys[i] = p.refusing(keys[i], runIsOver)
		}
	}
	return keys
}

// act calls the services, and says what that did or why it could not.
func (p *livePlayer) act(done string, call func() error) {
	p.tell(text.Faint, "Waiting for the services…")
	p.call(func() {
		if err := call(); err != nil {
			p.tell(text.Warning, text.Capital(err.Error())+".")
		} else {
			p.tell(text.Accent, done)
		}
	})
}

func (p *livePlayer) cause(done string, fault model.Fault) {
	p.act(done, func() error { return p.services.AddFault(fault) })
}

var realClientsTarget = topology.Worker{Consumer: model.RealClients}

// faultTarget goes round the real clients and then each simulated worker.
func (r *liveRun) faultTarget(index int) topology.Worker {
	targets := []topology.Worker{realClientsTarget}
	for _, w := range r.workers {
		if !r.IsExternal(w.Consumer) {
			targets = append(targets, w.Worker)
		}
	}
	return targets[index%len(targets)]
}

func (p *livePlayer) target() (target topology.Worker, name string) {
	p.with(func(run *liveRun) { target = run.faultTarget(p.targetIndex) })
	if target == realClientsTarget {
		return target, "the real clients"
	}
	return target, target.String()
}

func (p *livePlayer) nextTarget() {
	p.targetIndex++
	_, name := p.target()
	p.tell(text.Accent, "c, x and l now hit "+name+".")
}

func (p *livePlayer) crash() {
	target, name := p.target()
	if target == realClientsTarget && p.options.Command == "" {
		p.tell(text.Warning, "There is no command to crash. Press w to choose a simulated worker.")
		return
	}
	if target == realClientsTarget {
		name = "the command"
	}
	p.cause("You killed "+name+". It starts again in "+topology.Span(downTime)+".",
		model.Fault{Kind: model.Crash, Target: target.Consumer, Instance: target.Instance, For: downTime})
}

func (p *livePlayer) cut() {
	target, name := p.target()
	p.cause("You cut the connections of "+name+".", model.Fault{Kind: model.Disconnect, Target: target.Consumer, Instance: target.Instance})
}

func (p *livePlayer) outage(service model.Service) {
	p.cause("You took "+service.Title()+" down for "+topology.Span(outageTime)+".",
		model.Fault{Kind: model.Outage, Target: service.String(), For: outageTime})
}

func (p *livePlayer) loseReplies() {
	target, name := p.target()
	if target != realClientsTarget { // The fault is for all its instances.
		name = target.Consumer
	}
	fault := model.Fault{
		Kind: model.LoseReplies, Target: target.Consumer, Chance: replyLossChance, Calls: model.AllCalls,
		During: model.Window{To: replyLossTime},
	}
	p.act("For "+topology.Span(replyLossTime)+", half the replies to "+name+" are lost.", func() error {
		err := p.services.AddFault(fault)
		if err == nil {
			p.with(func(run *liveRun) {
				fault.During = model.Window{From: run.now, To: run.now + replyLossTime}
				run.addReplyLoss(fault)
				run.history.mark()
			})
		}
		return err
	})
}

func (p *livePlayer) dropLocks() {
	var names []string
	p.with(func(run *liveRun) {
		for _, entity := range run.Entities {
			if len(entity.Sessions) > 0 || run.viewOf(entity).lists[model.Locked].count > 0 {
				names = append(names, entity.Name)
			}
		}
	})
	if len(names) == 0 {
		p.tell(text.Warning, "Service Bus has no lock to drop. Storage has no locks.")
		return
	}
	where := names[0]
	if len(names) > 1 {
		where = text.Count(len(names)) + " entities"
	}
	p.act("You dropped the locks in "+where+".", func() error {
		for _, name := range names {
			if err := p.services.AddFault(model.Fault{Kind: model.DropLocks, Target: name}); err != nil {
				return err
			}
		}
		return nil
	})
}

// reset asks first, since it cannot be undone.
func (p *livePlayer) reset() {
	const question = "A reset deletes all messages, and all that clients created. Press r again."
	if !p.lastNotice.isShown() || p.lastNotice.text != question {
		p.tell(text.Warning, question)
		return
	}
	p.paused = false
	p.act("You reset the services. Every connection was cut.", p.services.Reset)
}

func (p *livePlayer) skip(by time.Duration, toWhat string) {
	p.act("You skipped "+topology.Span(by)+toWhat+". The clients' own clocks did not.", func() error { return p.services.Skip(by) })
}

func (p *livePlayer) skipToDeadline() {
	var left time.Duration
	p.with(func(run *liveRun) { left = run.untilNextDeadline() })
	if left == model.Never {
		p.tell(text.Warning, "Nothing is counting down.")
	} else {
		p.skip(left, ", to the next deadline")
	}
}

// untilNextDeadline is the least time that the screen is counting down, or [model.Never].
func (r *liveRun) untilNextDeadline() time.Duration {
	least := model.Never
	consider := func(until time.Duration) {
		if until > r.now && until != model.Never {
			least = min(least, until-r.now)
		}
	}
	for _, entity := range r.entityViews {
		for m := range entity.lists[entity.heldState()].all() {
			consider(entity.lockEnd(m))
		}
		for m := range entity.lists[model.Scheduled].all() {
			consider(m.until)
		}
		for _, lock := range entity.Sessions {
			consider(lock.Until)
		}
	}
	for _, w := range r.workers {
		consider(w.DownUntil)
	}
	for _, loss := range r.replyLosses {
		consider(loss.During.To)
	}
	consider(r.OutageEnd(model.ServiceBus.String()))
	consider(r.OutageEnd(model.Storage.String()))
	return least
}

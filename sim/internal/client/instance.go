package client

import (
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// instance is one process of a consumer.
type instance struct {
	caller
	consumer *consumer
	driver   driver
	index    uint32
	number   int // within its consumer, from 1
	handlers []*handler
	state    stateStore

	up          bool
	upAt        time.Duration // Never: its consumer scales, and does not have it now
	connectedAt time.Duration // to Service Bus
	restartedAt time.Duration // its worker, after a timeout
	held        int           // its deliveries
	orderlyStop
	deployments []*deployment // that wait for it to be back
}

// driver is the part of an instance that differs between kinds of consumer: how it gets messages, and settles them.
type driver interface {
	callOwner
	// start follows the start of the process, drain the order to stop, and stop its end.
	start()
	drain()
	stop()
	// next finds a free handler its next message.
	next(*handler)
	// accept starts the run of a handler's current delivery, or deals with it in another way.
	accept(*handler)
	// keepLock plans how a run keeps its message from others, and renew does what it planned.
	keepLock(*handler)
	renew(*handler)
	saveProgress(h *handler, progress time.Duration)
	savedProgress(*handler) time.Duration
	// settle follows the end of a run.
	settle(*handler)
	// onSent follows a handler's successful send, and onOutage an outage of Service Bus.
	onSent(to *destination)
	onOutage()
	// onDisconnect closes its links. [Pool.Disconnect] deals with the calls that were on them.
	onDisconnect()
}

// baseDriver does what most drivers do.
type baseDriver struct{ *instance }

func (baseDriver) accept(h *handler)                               { h.beginRun() }
func (baseDriver) saveProgress(h *handler, progress time.Duration) { h.saveProgressInState(progress) }
func (baseDriver) savedProgress(h *handler) time.Duration          { return h.progressInState() }
func (baseDriver) onSent(*destination)                             {}
func (baseDriver) onOutage()                                       {}
func (baseDriver) onDisconnect()                                   {}

func (c *consumer) addInstance() {
	p, number := c.pool, len(c.instances)+1
	in := &instance{consumer: c, index: uint32(len(p.instances)), number: number, upAt: model.Never}
	if number <= c.Instances {
		in.setUpAt(c.Start)
	}
	switch {
	case c.from.Service == model.NoService:
		in.driver = &directServer{baseDriver: baseDriver{in}}
	case c.from.Service == model.ServiceBus:
		in.driver = newProcessor(in)
	case c.Host == model.Functions:
		in.driver = &queueTrigger{storageDriver: storageDriver{baseDriver{in}, model.FunctionsVisibilityTimeout}}
	default:
		in.driver = &pollingLoop{storageDriver{baseDriver{in}, c.VisibilityTimeout}}
	}
	if c.from.Service != model.ServiceBus {
		in.addHandlers(c.Handlers(c.from.Service), nil)
	}
	definition := model.ClientDefinition{Name: c.Name, Instance: number, Consumer: c.Consumer}
	in.caller = caller{
		pool: p, options: &c.Client, owner: in.driver, instance: in, replyLoss: p.Network.ReplyLoss(c.Name),
		client: p.Service.Connect(definition, c.Access, in.driver.onOutage),
		random: engine.RandSource{Stream: engine.StreamFor(p.Seed, "instance", c.Name+"/"+strconv.Itoa(number-1))},
	}
	c.instances, p.instances = append(c.instances, in), append(p.instances, in)
}

// addHandlers returns the new ones. Their receiver is nil unless they read from Service Bus.
func (in *instance) addHandlers(count int, r *receiver) []*handler {
	p := in.consumer.pool
	for range count {
		h := &handler{pool: p, in: in, receiver: r, index: uint32(len(p.handlers)), number: int32(len(in.handlers) + 1)}
		in.handlers, p.handlers = append(in.handlers, h), append(p.handlers, h)
	}
	return slices.Clone(in.handlers[len(in.handlers)-count:])
}

func (in *instance) start() {
	in.up = true
	in.record(model.EventRestart, in.consumer.from, 0)
	in.driver.start()
	in.continueDeployments()
}

func (in *instance) isRemoved() bool { return in.upAt == model.Never }

func (in *instance) recordDetailed(kind model.EventKind, detail history.Detail) *history.Record {
	r := in.pool.log.AddDetailed(in.pool.now(), kind, in.consumer.from.ID, detail)
	r.Client = in.client.ID()
	return r
}

func crashCause(silent bool) model.Cause {
	if silent {
		return model.SilentCrash
	}
	return model.None
}

// crash kills the process: nothing that it holds is settled, and it starts afresh after down.
func (in *instance) crash(down time.Duration, cause model.Cause, op model.Operation) {
	in.end(model.EventCrash, down, cause, op)
	in.pool.loops.onFault(in, "crashed")
}

// end is the end of the process, by a crash or after an orderly stop.
func (in *instance) end(how model.EventKind, down time.Duration, cause model.Cause, op model.Operation) {
	p := in.pool
	in.setUpAt(max(in.upAt, engine.Add(p.now(), max(down, in.downAfterStop))))
	in.orderlyStop = orderlyStop{}
	r := in.record(how, in.consumer.from, 0)
	r.Until, r.Cause, r.Operation = in.upAt, cause, op
	if in.up && in.consumer.sessions { // The service learns of it after the calls that are on their way.
		kind := connectionCloses
		if cause == model.SilentCrash {
			kind = connectionHangs
		}
		p.Clock.After(in.consumer.from.out, event(kind, in.index, 0))
	}
	in.crashEpoch++
	if !in.isRemoved() {
		p.Clock.At(in.upAt, in.event(instanceStarts, in.index))
	}
	if in.up {
		in.driver.stop()
		in.state.clear(&p.Service.Budget)
		in.up, in.busyUntil = false, nil
	}
	if in.isRemoved() {
		in.continueDeployments()
	}
}

// endConnection is the moment at which the service would learn of a crash. It does not learn of a silent one.
func (in *instance) endConnection(silent bool) {
	if !silent {
		in.client.Disconnect(in.connectedAt)
	}
	in.connectedAt = in.pool.now()
}

// restartWorker fails the other invocations of an instance in which one has timed out (FN-CFG-5).
func (in *instance) restartWorker() {
	now := in.pool.now()
	if in.restartedAt == now {
		return
	}
	in.restartedAt = now
	in.state.clear(&in.pool.Service.Budget)
	for _, h := range in.handlers {
		if h.working && h.startedAt < now && now < h.workEndsAt {
			h.failure = model.WorkerRestarted
			h.endRun()
		}
	}
}

// idleHandlers is a stack of handlers that wait to be given something.
type idleHandlers []*handler

func (idle *idleHandlers) push(h *handler) { h.idle, *idle = true, append(*idle, h) }

// pushAll makes handlers idle so that the first is the first to be taken.
func (idle *idleHandlers) pushAll(handlers []*handler) {
	for _, h := range slices.Backward(handlers) {
		idle.push(h)
	}
}

// remove takes a handler out of the middle, and moves whichever of the two parts is shorter. Mostly it is near an end.
func (idle *idleHandlers) remove(h *handler) {
	h.idle = false
	for all, below, above := *idle, 0, len(*idle)-1; below <= above; below, above = below+1, above-1 {
		switch h {
		case all[above]:
			*idle = slices.Delete(all, above, above+1)
			return
		case all[below]:
			copy(all[1:], all[:below])
			*idle = all[1:]
			return
		}
	}
}

func (idle *idleHandlers) pop() *handler {
	h := (*idle)[len(*idle)-1]
	h.idle, *idle = false, (*idle)[:len(*idle)-1]
	return h
}

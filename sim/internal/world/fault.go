package world

import (
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// fault is a [model.Fault] that is planned.
type fault struct {
	*model.Fault
	event      engine.Event
	random     engine.RandSource
	catchingUp bool // a planned failover has begun
}

// addFault plans a fault, and leaves it to the caller to schedule it.
func (w *World) addFault(f *model.Fault) *fault {
	name := f.Kind.String() + "/" + f.Target
	w.faultsAlike[name]++ // Draws go by kind and target, so that removing one fault leaves the others' as they were.
	stream := engine.StreamFor(w.seed, "fault", fmt.Sprint(name, "/", w.faultsAlike[name]))
	added := &fault{Fault: f, event: firstFault + engine.Event(len(w.faults)), random: engine.RandSource{Stream: stream}}
	w.faults = append(w.faults, added)
	if f.Kind == model.LoseReplies {
		w.network.addLoss(added)
	}
	return added
}

// StorageLag is 0 unless something can come of it, since an account that lags has to remember what it deletes.
func StorageLag(s *model.Scenario) time.Duration {
	for _, f := range s.Faults {
		if f.Kind == model.Failover && f.Target == model.Storage.String() && !f.Planned {
			return s.Storage.Lag
		}
	}
	return 0
}

func (w *World) scheduleFault(f *fault) {
	if f.Kind == model.Outage || f.Kind == model.Slow { // A run asks by the time, so no order of events decides a tie.
		w.Clients.PlanDependencyFault(f.Fault)
	}
	switch {
	case f.Kind == model.LoseReplies: // That is the network's.
	case f.Every != nil:
		w.scheduleRepeat(f, f.During.From)
	default:
		w.clock.At(f.At, f.event)
	}
}

func (w *World) scheduleRepeat(f *fault, from time.Duration) {
	gap := f.Every.Sample(f.random.Next())
	if at := engine.Add(from, max(gap, 1)); at < f.During.To {
		w.clock.At(at, f.event)
	}
}

// service is what an outage or a failover is of, or [model.NoService] for a consumer's dependency.
func (f *fault) service() model.Service {
	for _, s := range []model.Service{model.ServiceBus, model.Storage} {
		if f.Target == s.String() {
			return s
		}
	}
	return model.NoService
}

func (w *World) causeFault(f *fault) {
	switch f.Kind {
	case model.Crash:
		w.Clients.Crash(f.Target, w.instanceFor(f), f.For, f.Silent)
		if f.Every != nil {
			w.scheduleRepeat(f, w.now)
		}
	case model.Stop:
		w.Clients.Stop(f.Fault, w.instanceFor(f))
	case model.Deploy:
		w.Clients.Deploy(f.Fault)
	case model.Slow:
		w.recordDependencyFault(model.EventSlow, f)
	case model.Disconnect:
		w.Clients.Disconnect(f.Target, w.instanceFor(f))
	case model.Outage:
		if f.service() != model.NoService {
			w.Service.BeginOutage(f.service(), engine.Add(w.now, f.For), false)
		} else {
			w.recordDependencyFault(model.EventOutage, f)
		}
	case model.DropLocks:
		w.Service.DropLocks(w.Service.Find(model.ServiceBus, f.Target))
	case model.Failover:
		w.failOver(f)
	}
}

// recordDependencyFault is all that such a fault needs now, since consumers know its times.
func (w *World) recordDependencyFault(kind model.EventKind, f *fault) {
	w.Service.Log.AddDetailed(w.now, kind, 0, history.Detail{Target: f.Target}).Until = engine.Add(w.now, f.For)
}

// instanceFor draws one if the fault is of any instance.
func (w *World) instanceFor(f *fault) int {
	if f.Instance != model.AnyInstance {
		return f.Instance
	}
	return w.Clients.DrawInstance(f.Target, f.random.Next())
}

func (w *World) failOver(f *fault) {
	var lag time.Duration
	if geo := w.scenario.ServiceBus.Geo; f.service() == model.Storage {
		lag = w.scenario.Storage.Lag
	} else if geo.Mode == model.Asynchronous {
		lag = geo.Lag
	}
	if f.Planned && !f.catchingUp && lag > 0 { // SB-GEO-6
		f.catchingUp = true
		w.Service.BeginOutage(f.service(), engine.Add(w.now, lag), true)
		w.clock.After(lag, f.event)
		return
	}
	w.Service.Failover(f.service(), f.Planned)
}

// Crash kills one of a consumer's instances, or with [model.AllInstances] all of them, at the end of this instant.
func (w *World) Crash(consumer string, instance int, down time.Duration) error {
	index := slices.IndexFunc(w.scenario.Consumers, func(c model.Consumer) bool { return c.Name == consumer })
	switch {
	case index < 0:
		return fmt.Errorf("there is no consumer named %q", consumer)
	case instance < model.AllInstances || instance > w.scenario.Consumers[index].MostInstances():
		return fmt.Errorf("consumer %q has no instance %d", consumer, instance)
	case down < 0 || down == model.Never:
		return fmt.Errorf("a consumer cannot be down for %v", down)
	}
	if err := w.Run(w.Now()); err != nil || w.ended {
		return err
	}
	w.Clients.Crash(consumer, instance, down, false)
	return w.Run(w.now)
}

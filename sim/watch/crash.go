package watch

import (
	"slices"
	"time"

	"example.com/queuelab/sim/internal/topology"
)

// downTime is how long a worker that the user crashes stays down.
const downTime = 10 * time.Second

// crash is one that the user asked for. It happens in every variant that has the worker, and again in each replay.
type crash struct {
	at     time.Duration
	worker topology.Worker
}

// crasher is a stream whose workers the user can crash.
type crasher interface {
	Crash(consumer string, instance int, down time.Duration) error
}

func hasWorker(t *topology.Topology, w topology.Worker) bool {
	return t.IsExternal(w.Consumer) || w.Instance <= t.Consumer(w.Consumer).MostInstances()
}

func (p pane) canCrash() bool {
	_, ok := p.stream.(crasher)
	return ok || p.stream == nil
}

func (p *player) canCrash() bool { return slices.ContainsFunc(p.panes, pane.canCrash) }

// crashTarget is the worker that the crash key acts on. It reports false if there is none.
func (p *player) crashTarget() (topology.Worker, bool) {
	var all []topology.Worker // each name once
	for i, pane := range p.panes {
		for _, w := range pane.workers {
			isListed := i > 0 && p.panes[0].canCrash() && p.panes[0].workerByName[w.Worker] != nil
			if pane.canCrash() && !isListed && !w.Absent {
				all = append(all, w.Worker)
			}
		}
	}
	if len(all) == 0 {
		return topology.Worker{}, false
	}
	return all[p.targetIndex%len(all)], true
}

const noWorkers = "This scenario has no workers."

func (p *player) nextCrashTarget() {
	p.targetIndex++
	p.notice = noWorkers
	if target, ok := p.crashTarget(); ok {
		p.notice = "c now crashes " + p.panes[0].WorkerName(target) + "."
	}
}

func (p *player) crashNow() {
	switch target, ok := p.crashTarget(); {
	case !ok:
		p.notice = noWorkers
	case p.ended() && p.seekable:
		p.notice = "The run is over. Go back (←) or restart (r) to crash a worker."
	case p.ended():
		p.notice = "The run is over."
	default:
		c := crash{p.clock, target}
		p.crashes = append(p.crashes, c)
		if p.isPaced { // The tour tells of the run without this crash.
			p.isPaced, p.speed = false, p.usualSpeed()
		}
		for _, pane := range p.panes {
			pane.crashes = append(pane.crashes, c)
		}
		p.seek("Crashing", p.clock, never)
	}
}

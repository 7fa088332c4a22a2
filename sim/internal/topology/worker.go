package topology

import (
	"strconv"

	"example.com/queuelab/sim/model"
)

// Worker is one instance of a consumer, or an external client that receives.
type Worker struct {
	Consumer string
	Instance int
}

// WorkerOf returns the worker that an event names, or the zero Worker.
func WorkerOf(e *model.Event) Worker { return Worker{e.Consumer, e.Instance} }

func (w Worker) String() string {
	if w.Instance == 0 {
		return w.Consumer
	}
	return w.Consumer + " " + strconv.Itoa(w.Instance)
}

// WorkerName is a worker's name in a sentence. An external client has no instances, and so no number.
func (t *Topology) WorkerName(w Worker) string {
	if t.IsExternal(w.Consumer) {
		return w.Consumer
	}
	return w.String()
}

// ClientName names the producer or worker of an event.
func (t *Topology) ClientName(e *model.Event) string {
	if e.Producer != "" {
		return e.Producer
	}
	return t.WorkerName(WorkerOf(e))
}

// IsShutdown reports whether a crash is a Functions host that shut itself down after an error (FN-Q-15).
func IsShutdown(crash *model.Event) bool {
	return crash.Cause != model.None && crash.Cause != model.SilentCrash && crash.Cause != model.GraceEnded
}

// IsReceive reports whether an operation is one with which a consumer asks for work.
func IsReceive(op model.Operation) bool {
	return op == model.OpReceive || op == model.OpGetMessages || op == model.OpAcceptSession || op == model.OpGetQueueMetadata
}

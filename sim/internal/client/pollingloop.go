package client

import (
	"time"

	"example.com/queuelab/sim/model"
)

// pollingLoop is what people write with the Storage SDK: each handler gets, works, deletes, and sleeps if there is nothing.
type pollingLoop struct{ storageDriver }

func (l *pollingLoop) start() {
	for _, h := range l.handlers {
		l.next(h)
	}
}

func (l *pollingLoop) drain() {
	for _, h := range l.handlers {
		l.giveBack(&h.batch, nil)
	}
}

func (l *pollingLoop) stop() {
	for _, h := range l.handlers {
		h.reset()
	}
}

func (l *pollingLoop) next(h *handler) {
	if !l.stopping {
		h.newCall(getMessages, model.OpGetMessages, nil).start()
	}
}

func (l *pollingLoop) keepLock(h *handler) { l.planRenewal(h, l.consumer.RenewEvery) }

func (l *pollingLoop) renew(h *handler) {
	l.keepLock(h)
	l.saveProgress(h, noProgress)
}

// saveProgress lets its Update outlive the run, because the Delete needs that pop receipt.
func (l *pollingLoop) saveProgress(h *handler, progress time.Duration) {
	l.extend(h, progress, forProcess)
}

func (l *pollingLoop) settle(h *handler) {
	switch {
	case h.update != nil: // It is settled when that is answered.
	case h.outcome == model.ThenComplete:
		l.delete(h, model.None)
	case l.failedForLastTime(h):
		l.poison(h, model.Poisoned)
	case h.backsOff():
		l.delayRetry(h)
	default:
		h.dropCurrent()
	}
}

func (l *pollingLoop) onCallDone(c *call) {
	switch h := c.handler; {
	case c.purpose == releaseMessage:
	case c.purpose == getMessages && l.stopping:
		l.giveBack(&c.got, nil)
	case c.purpose == getMessages && c.got.empty():
		h.sleep(l.consumer.PollInterval)
	case c.purpose == getMessages:
		h.takeBatch(&c.got)
	case c.purpose == extendVisibility:
		l.onExtended(c)
		if !h.running {
			l.settle(h)
		}
	case c.purpose == putInPoisonQueue && c.status == model.None:
		l.delete(h, model.Poisoned)
	default:
		h.dropCurrent()
	}
}

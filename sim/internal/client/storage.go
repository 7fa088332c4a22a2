package client

import (
	"strconv"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// noProgress is the progress of an Update that saves none.
const noProgress time.Duration = -1

// storageDriver has what a [pollingLoop] and a [queueTrigger] share.
type storageDriver struct {
	baseDriver
	visibility time.Duration // what its Gets and Updates ask for
}

func (s *storageDriver) serve(c *call) {
	var status model.Cause
	switch id, d := c.to.ID, c.delivery; c.purpose {
	case findQueue:
		_, status = s.client.GetQueueMetadata(id)
	case getMessages:
		s.pool.got, status = s.client.GetMessages(id, s.consumer.BatchSize, s.visibility, s.pool.got[:0])
		for i := range s.pool.got {
			c.Delivered(&s.pool.got[i])
		}
	case extendVisibility:
		status = s.serveExtension(c)
	case delayRetry:
		status = s.serveDelay(c)
	case releaseMessage:
		_, status = s.client.UpdateMessage(id, &d.Delivery, 0, nil)
	case putInPoisonQueue: // FN-Q-9
		_, status = s.client.PutMessage(id, &message.Put{Message: d.Message, Size: int64(d.Size), Text: d.Text, Cause: c.why})
	case deleteMessage:
		status = s.client.DeleteMessage(id, &d.Delivery, c.why)
	}
	c.reply(status)
}

func (s *storageDriver) accept(h *handler) {
	switch c := s.consumer; {
	case c.cannotDecode(h.current): // FN-Q-13
		s.poison(h, model.NotBase64)
	case c.MaxDequeueCount > 0 && int(h.current.Count) > c.MaxDequeueCount: // FN-Q-10
		s.poison(h, model.Poisoned)
	default:
		h.beginRun()
	}
}

func (c *consumer) cannotDecode(d *delivery) bool {
	return c.ExpectsBase64 && !d.isBase64()
}

func (s *storageDriver) failedForLastTime(h *handler) bool {
	limit := s.consumer.MaxDequeueCount
	return h.outcome == model.ThenFail && limit > 0 && int(h.current.Count) >= limit
}

// poison copies the current message to the poison queue. Only then is it deleted (FN-Q-9).
func (s *storageDriver) poison(h *handler, why model.Cause) {
	if s.consumer.poison == nil { // FN-Q-11
		h.current.drop(model.None)
		h.current = nil
		h.sleep(0)
		return
	}
	c := h.newCall(putInPoisonQueue, model.OpPutMessage, h.current)
	c.to, c.why = s.consumer.poison, why
	c.start()
}

func (s *storageDriver) delete(h *handler, why model.Cause) {
	c := h.newCall(deleteMessage, model.OpDeleteMessage, h.current)
	c.why = why
	c.start()
}

// planRenewal has the current message hidden again after a while, or with 0 never.
func (s *storageDriver) planRenewal(h *handler, after time.Duration) {
	if after > 0 {
		h.renewal = h.timerInRun(engine.Add(s.pool.now(), after), renewalDue)
	}
}

// extend hides the current message for another visibility timeout. Each Update needs the pop receipt of the last
// (SQ-POP-2), so none starts while another is on its way. Progress joins one that starts in this very instant.
func (s *storageDriver) extend(h *handler, progress time.Duration, scope callScope) {
	if h.update == nil {
		h.update = h.newCall(extendVisibility, model.OpUpdateMessage, h.current)
		h.update.scope, h.update.more().progress = scope, progress
		h.update.start()
	} else if h.update.startedAt == s.pool.now() && progress != noProgress {
		h.update.extra.progress = progress
	}
}

func (s *storageDriver) serveExtension(c *call) (status model.Cause) {
	d, progress := c.delivery, c.extra.progress
	var text *message.Text
	if progress != noProgress { // SQ-UPD-2
		text = &message.Text{Content: strconv.FormatInt(int64(progress), 10), Size: int64(d.Size)}
	}
	c.extra.receipt, status = s.client.UpdateMessage(c.to.ID, &d.Delivery, s.visibility, text)
	if status == model.None && text != nil {
		d.record(model.EventCheckpoint).Span = progress
	}
	return status
}

func (s *storageDriver) savedProgress(h *handler) time.Duration {
	if h.current.Text == nil {
		return 0
	}
	progress, _ := strconv.ParseInt(*h.current.Text, 10, 64) // Text that is no number saves nothing.
	return time.Duration(progress)
}

func (s *storageDriver) onExtended(c *call) {
	c.handler.update = nil
	switch c.status {
	case model.None:
		c.delivery.Token = c.extra.receipt
	case model.MessageNotFound: // FN-Q-6
		c.handler.stopTimers()
		fallthrough
	default:
		c.recordRenewFail(c.delivery)
	}
}

package rest

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"strconv"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// neverExpires is the expiry of a message whose time to live is -1 (SQ-TTL-2).
var neverExpires = time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)

// queueMessage is a message for a reply. It is filled with the lock held, and written without it.
type queueMessage struct {
	token                          message.Token
	inserted, expires, nextVisible time.Time
	dequeues                       int32
	text                           string
}

func (r *request) describe(d *message.Delivery) queueMessage {
	s := r.service
	m := queueMessage{d.Token, s.Date(d.EnqueuedAt), neverExpires, s.Date(d.LockedUntil), d.Count, s.Content(model.Storage, d)}
	if d.ExpiresAt != model.Never {
		m.expires = s.Date(d.ExpiresAt)
	}
	return m
}

// replyMessages writes the fields that the operation has (SQ-PUT-2, SQ-GET-3, SQ-PEEK-2).
func (r *request) replyMessages(status int, messages ...queueMessage) *failure {
	body := newDocument().open("QueueMessagesList")
	for _, m := range messages {
		body = body.open("QueueMessage").element("MessageId", r.receipts.messageID(m.token)).
			date("InsertionTime", m.inserted).date("ExpirationTime", m.expires)
		if r.op != model.OpPeekMessages {
			body = body.element("PopReceipt", r.receipts.popReceipt(m.token)).date("TimeNextVisible", m.nextVisible)
		}
		if r.op != model.OpPutMessage {
			body = body.element("DequeueCount", strconv.Itoa(int(m.dequeues))).element("MessageText", m.text)
		}
		body = body.close("QueueMessage")
	}
	return r.reply(status, body.close("QueueMessagesList"))
}

// parseMessage reads the body of a Put or an Update.
func parseMessage(body []byte) (string, *failure) {
	var m struct {
		XMLName     xml.Name `xml:"QueueMessage"`
		MessageText []struct {
			Text   string    `xml:",chardata"`
			Markup *struct{} `xml:",any"`
		}
	}
	if failed := decodeXML(body, &m); failed != nil {
		return "", failed
	}
	if len(m.MessageText) != 1 || m.MessageText[0].Markup != nil {
		return "", invalidXML.failure("Reason", "A QueueMessage has one MessageText, in which markup is escaped (SQ-SIZE-3)")
	}
	return m.MessageText[0].Text, nil
}

func (r *request) timeToLive() (time.Duration, *failure) {
	switch ttl, failed := r.seconds("messagettl", model.DefaultStorageTimeToLive); {
	case failed != nil:
		return 0, failed
	case ttl == -time.Second:
		return model.Never, nil
	case ttl == 0: // The service takes 0 for the default, and refuses what is below it (SQ-TTL-3).
		return -1, nil
	default:
		return ttl, nil
	}
}

func (r *request) putMessage() *failure {
	delay, badDelay := r.seconds("visibilitytimeout", 0)
	ttl, badTTL := r.timeToLive()
	body, badBody := r.body(maxMessageBody, model.MaxStorageMessage)
	text, badText := parseMessage(body)
	if failed := cmp.Or(badDelay, badTTL, badBody, badText); failed != nil {
		return failed
	}
	var put queueMessage
	failed := r.callOnQueue(func(id model.EntityID) model.Cause {
		m := r.client.Offer(id, message.Literal{Body: text}, message.Alone).Message
		d, status := r.client.PutMessage(id, &message.Put{
			Message: m, Size: int64(len(text)), VisibilityTimeout: delay, TimeToLive: ttl,
		})
		put = r.describe(&d)
		if status == model.None {
			r.service.ShowID(id, m, r.receipts.messageID(d.Token))
		}
		if r.replyLost {
			r.client.EndLostSend(id, r.op, m)
			r.lossRecorded = true
		} else {
			r.client.EndSend(id, m, status)
		}
		return status
	})
	switch {
	case failed == nil:
		return r.replyMessages(http.StatusCreated, put)
	case failed.errorCode == invalidParameter && ttl < 0:
		return r.badParameter("messagettl", "It must be positive, or -1 (SQ-TTL-3)")
	case failed.errorCode == invalidParameter:
		return r.badParameter("visibilitytimeout", "It must be less than messagettl (SQ-TTL-5)")
	}
	return r.nameRange(failed, 1, model.VisibilityRange)
}

// nameRange adds to the service's refusal which parameter was out of range.
func (r *request) nameRange(failed *failure, count int, visibility model.Range[time.Duration]) *failure {
	switch counts := model.MessagesPerGetRange; {
	case failed.errorCode != parameterOutOfRange:
		return failed
	case !counts.Contains(count):
		return r.outOfRange("numofmessages", counts.Min, counts.Max)
	}
	return r.outOfRange("visibilitytimeout", int(visibility.Min/time.Second), int(visibility.Max/time.Second))
}

func (r *request) getMessages() *failure {
	count, badCount := r.number("numofmessages", 1)
	visibility, badVisibility := r.seconds("visibilitytimeout", model.DefaultVisibilityTimeout)
	if failed := cmp.Or(badCount, badVisibility); failed != nil {
		return failed
	}
	var messages []queueMessage
	if failed := r.callOnQueue(func(id model.EntityID) model.Cause {
		found, status := r.client.GetMessages(id, count, visibility, nil)
		for i := range found {
			r.service.ShowID(id, found[i].Message, r.receipts.messageID(found[i].Token))
			if r.replyLost {
				r.client.RecordLostReply(id, r.op, &found[i])
				r.lossRecorded = true
			}
			messages = append(messages, r.describe(&found[i]))
			r.client.EndDelivery(id, &found[i]) // The client may never come back, and its receipt is enough if it does.
		}
		return status
	}); failed != nil {
		return r.nameRange(failed, count, model.GetVisibilityRange)
	}
	return r.replyMessages(http.StatusOK, messages...)
}

func (r *request) peekMessages() *failure {
	count, failed := r.number("numofmessages", 1)
	if failed != nil {
		return failed
	}
	var messages []queueMessage
	if failed := r.callOnQueue(func(id model.EntityID) model.Cause {
		found, status := r.client.PeekMessages(id, count, nil)
		for i := range found {
			m := r.describe(&found[i])
			m.token.Serial = uint64(found[i].SequenceNumber) // A peek has no token.
			messages = append(messages, m)
		}
		return status
	}); failed != nil {
		return r.nameRange(failed, count, model.GetVisibilityRange)
	}
	return r.replyMessages(http.StatusOK, messages...)
}

func (r *request) receipt() (message.Token, *failure) {
	if failed := r.require("popreceipt"); failed != nil {
		return message.Token{}, failed
	}
	token, wellFormed := r.receipts.token(r.messageID, r.query.Get("popreceipt"))
	r.about = service.ByReceipt(token)
	if !wellFormed {
		return token, r.badParameter("popreceipt", "Invalid pop receipt format") // SQ-POP-7
	}
	return token, nil
}

func (r *request) updateMessage() *failure {
	token, badReceipt := r.receipt()
	visibility, badVisibility := r.seconds("visibilitytimeout", 0)
	body, badBody := r.body(maxMessageBody, model.MaxStorageMessage)
	if failed := cmp.Or(badReceipt, r.require("visibilitytimeout"), badVisibility, badBody); failed != nil {
		return failed
	}
	var text *message.Text
	if len(body) > 0 { // SQ-UPD-2
		content, failed := parseMessage(body)
		if failed != nil {
			return failed
		}
		text = &message.Text{Content: content, Size: int64(len(content))}
	}
	if failed := r.callOnQueue(func(id model.EntityID) (status model.Cause) {
		token, status = r.client.UpdateByReceipt(id, token, visibility, text)
		return r.nameIfRefused(id, status)
	}); failed != nil {
		return r.nameRange(failed, 1, model.VisibilityRange)
	}
	r.setHeader("x-ms-popreceipt", r.receipts.popReceipt(token))
	r.setHeader("x-ms-time-next-visible", r.now.Add(visibility).Format(http.TimeFormat))
	return r.reply(http.StatusNoContent, nil)
}

func (r *request) deleteMessage() *failure {
	token, failed := r.receipt()
	if failed != nil {
		return failed
	}
	return r.replyEmpty(r.callOnQueue(func(id model.EntityID) model.Cause {
		return r.nameIfRefused(id, r.client.DeleteByReceipt(id, token))
	}))
}

// nameIfRefused tells the history which message a stale receipt was for. It returns the status that it is given.
func (r *request) nameIfRefused(in model.EntityID, status model.Cause) model.Cause {
	if status == model.MessageNotFound {
		r.service.NameRefused(in, r.messageID)
	}
	return status
}

func (r *request) clearMessages() *failure {
	return r.replyEmpty(r.callOnQueue(r.client.ClearMessages))
}

// replyEmpty answers 204, unless the call has failed.
func (r *request) replyEmpty(failed *failure) *failure {
	if failed != nil {
		return failed
	}
	return r.reply(http.StatusNoContent, nil)
}

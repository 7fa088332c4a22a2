package serve

import (
	"fmt"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
)

// SetupClient is what events call the client behind [Server.Send] and [Server.DeadLetter].
const SetupClient = "setup"

// Message is one that the program which runs the server sends or looks at, with no SDK.
type Message struct {
	Body   string
	Fields filter.Message
	State  model.State // set by Contents
}

// Send sends messages one by one, to a topic or to a queue of either service.
func (s *Server) Send(to string, messages ...Message) error {
	return s.asSetupClient(to, func(client *service.Client, entity *model.EntityDefinition) (status model.Cause) {
		id := entity.ID
		for _, m := range messages {
			batch := []message.Envelope{client.Offer(id, message.Literal{Body: m.Body, Fields: m.Fields}, message.Alone)}
			if entity.Service == model.Storage {
				_, status = client.PutMessage(id, &message.Put{Message: batch[0].Message, Size: int64(len(m.Body))})
			} else {
				status = client.Send(id, batch)
			}
			client.EndSend(id, batch[0].Message, status)
			if status != model.None {
				break
			}
		}
		return status
	})
}

// DeadLetter receives the first message of a Service Bus queue or subscription, and dead-letters it.
func (s *Server) DeadLetter(from, reason string) error {
	return s.asSetupClient(from, func(client *service.Client, entity *model.EntityDefinition) model.Cause {
		id, got := entity.ID, received{status: model.MessageNotFound}
		client.Receive(id, &message.Receive{Mode: model.PeekLock, Count: 1}, &got)
		if got.delivery == nil {
			return got.status
		}
		defer client.EndDelivery(id, got.delivery)
		_, status := client.Settle(id, &message.Settlement{Delivery: got.delivery, How: model.OpDeadLetter, Reason: reason})
		return status
	})
}

// received is the answer to a receive of one message that does not wait.
type received struct {
	delivery *message.Delivery
	status   model.Cause
}

func (r *received) Delivered(d *message.Delivery) { r.delivery = new(*d) }
func (r *received) Accepted(message.SessionLock)  {}

func (r *received) Answered(status model.Cause) {
	if status != model.None {
		r.status = status
	}
}

func (s *Server) asSetupClient(entity string, call func(*service.Client, *model.EntityDefinition) model.Cause) error {
	live := s.current().service
	live.Lock()
	defer live.Unlock()
	status := model.MessagingEntityNotFound
	if id := live.FindAny(entity); id != 0 {
		client := live.Connect(model.ClientDefinition{Name: SetupClient, Instance: 1}, nil, nil)
		defer client.Close()
		status = call(client, live.Definition(id))
	}
	if status != model.None {
		return fmt.Errorf("%s: %v", entity, status)
	}
	return nil
}

// Contents lists what an entity stores, in any state. It makes no call, and changes nothing.
func (s *Server) Contents(entity string) (messages []Message) {
	live := s.current().service
	live.Do(func() {
		for _, stored := range live.Inspect(live.FindAny(entity)) {
			m := Message{Body: live.Body(&stored.Delivery), State: stored.State}
			live.Describe(&stored.Delivery, &m.Fields)
			messages = append(messages, m)
		}
	})
	return messages
}

// Rules lists the names of a subscription's rules, in order.
func (s *Server) Rules(subscription string) (names []string) {
	live := s.current().service
	live.Do(func() {
		for _, rule := range live.Rules(live.FindAny(subscription)) {
			names = append(names, rule.Name)
		}
	})
	return names
}

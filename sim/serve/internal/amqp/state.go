package amqp

import "example.com/queuelab/sim/serve/internal/amqp/codec"

// State is the state of a delivery: its outcome, if it has one yet, and any transaction that it belongs to.
type State struct {
	Outcome           Descriptor  // Accepted, Rejected, Released, Modified, Declared, or Unknown for none
	Error             *Error      // Rejected
	Details           codec.Value // Rejected: the error's info. Modified: its annotations. Declared: the transaction's id.
	UndeliverableHere bool        // Modified
	Transaction       string      // its id, or ""
	Settled           bool        // in a state from the peer: it expects no answer
	// Withhold, in a state for the peer, keeps it from being sent. It is called with a function that sends it after all,
	// unless the link has ended or the peer has given the delivery another outcome.
	Withhold func(send func())
}

// Rejection is the outcome of a delivery that failed. It is Accepted if err is nil.
func Rejection(err *Error) State {
	if err == nil {
		return State{Outcome: Accepted}
	}
	return State{Outcome: Rejected, Error: err}
}

func parseState(v codec.Value) (s State) {
	outcome, fields := DescriptorOf(v)
	if outcome == transactionalState {
		s.Transaction = fields.Field(0).Bytes()
		outcome, fields = DescriptorOf(fields.Field(1))
	}
	switch outcome {
	case Accepted, Released:
	case Rejected:
		if kind, e := DescriptorOf(fields.Field(0)); kind == errorList {
			s.Error, s.Details = &Error{Condition(e.Field(0).Text()), e.Field(1).Text()}, e.Field(2)
		}
	case Modified:
		s.UndeliverableHere, s.Details = fields.Field(1).Bool(), fields.Field(2)
	default:
		return s
	}
	s.Outcome = outcome
	return s
}

var acceptedState = Accepted.List()

func (s *State) encode() (v codec.Value) {
	switch s.Outcome {
	case Accepted:
		v = acceptedState
	case Released:
		v = Released.List()
	case Rejected:
		v = Rejected.List(s.Error.encode())
	case Modified:
		v = Modified.List(codec.False, codec.Bool(s.UndeliverableHere), codec.Null)
	case Declared:
		v = Declared.List(s.Details)
	}
	if s.Transaction != "" {
		return transactionalState.List(codec.Binary(s.Transaction), v)
	}
	return v
}

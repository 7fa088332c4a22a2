package mistake

import (
	"time"

	"example.com/queuelab/sim/model"
)

// A program opens a connection for each message if so many messages in a row each have a new one, with no longer pause.
const (
	leastConnections = 10
	longestPause     = 5 * time.Second
)

// connectionUse follows the connections that send to an entity, or those that receive from it.
type connectionUse struct {
	messages int
	newest   model.ClientID // at the last message
	at       time.Duration
	inRow    int // messages that were each the first of a connection
	counted  int // in the rows that were long enough
	example  example
}

func (f *Finder) countSend(in *entity, e *model.Event) { f.countUse(in, &in.sends, e, true) }

// countReceive leaves out workers that run side by side, each of which may get only one message.
func (f *Finder) countReceive(in *entity, e *model.Event) {
	f.countUse(in, &in.receives, e, e.ClientID > in.receives.newest && in.held == 1)
}

func (f *Finder) countUse(in *entity, use *connectionUse, e *model.Event, canFollow bool) {
	if in.Service != model.ServiceBus || !f.isReal(e) {
		return
	}
	use.messages++
	connection := &f.clients[e.ClientID-1]
	switch {
	case connection.used:
		use.inRow = 0
	case canFollow && e.At-use.at <= longestPause && f.trouble.lastBreak < use.at:
		use.inRow++
	default:
		use.inRow = 1
	}
	if use.inRow == leastConnections {
		use.counted += leastConnections
		use.example = example{in, e.Message, e.Offer}
	} else if use.inRow > leastConnections {
		use.counted++
	}
	connection.used, use.newest, use.at = true, f.newest(), e.At
}

// isWasteful is true if that is how most messages went.
func (use *connectionUse) isWasteful() bool { return 2*use.counted > use.messages }

package mistake

import (
	"time"

	"example.com/queuelab/sim/model"
)

// A program opens a connection for each message if so many in a row carry one message each, with no longer pause.
const (
	leastConnections = 10
	longestPause     = 5 * time.Second
)

// connectionUse follows the connections that send to an entity, or those that receive from it.
type connectionUse struct {
	messages int
	client   model.ClientID // of the last message
	newest   model.ClientID // at the last message
	at       time.Duration
	inRow    int // connections that were each opened after the one message of the one before
	counted  int // in the rows that were long enough
	example  example
}

func (f *Finder) countUse(in *entity, use *connectionUse, e *model.Event) {
	if in.Service != model.ServiceBus || !f.isReal(e) {
		return
	}
	use.messages++
	switch {
	case e.ClientID == use.client:
		use.inRow = 0
	case e.ClientID > use.newest && e.At-use.at <= longestPause && f.trouble.lastBreak < use.at:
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
	use.client, use.newest, use.at = e.ClientID, f.newest, e.At
}

// isWasteful is true if that is how most messages went.
func (use *connectionUse) isWasteful() bool { return 2*use.counted > use.messages }

package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// faultNotices prints a line for each fault that real clients meet, so that it stands among their own output.
type faultNotices struct {
	out  io.Writer
	done chan struct{}

	mutex   sync.Mutex // for these three
	waiting chan string
	last    string
	closed  bool
}

func newFaultNotices(out io.Writer) *faultNotices {
	const maxWaiting = 100
	return &faultNotices{out: out, waiting: make(chan string, maxWaiting), done: make(chan struct{})}
}

// observe drops a line if nobody reads them, since the services wait for it. The summary counts every fault.
func (n *faultNotices) observe(e model.Event) {
	notice := describeFault(&e)
	if notice == "" {
		return
	}
	line := fmt.Sprintf("[simulate, %s] %s\n", text.Duration(e.At.Round(time.Millisecond)), text.Safe(notice))
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.closed || line == n.last { // A fault may have an event for each message.
		return
	}
	n.last = line
	select {
	case n.waiting <- line:
	default:
	}
}

// start prints the lines so far, and each later one as it comes.
func (n *faultNotices) start() {
	go func() {
		defer close(n.done)
		for line := range n.waiting {
			fmt.Fprint(n.out, line)
		}
	}()
}

// stop returns when all lines are printed. It must follow start.
func (n *faultNotices) stop() {
	n.mutex.Lock()
	n.closed = true
	close(n.waiting)
	n.mutex.Unlock()
	<-n.done
}

func describeFault(e *model.Event) string {
	lasts := func() string { return text.Duration(max(e.Until-e.At, 0).Round(time.Millisecond)) }
	switch isReal := e.Consumer == model.RealClients || e.Producer == model.RealClients; {
	case e.Kind == model.EventCrash && isReal && e.Cause == model.SilentCrash:
		return "The command hangs. Another starts in " + lasts() + "."
	case e.Kind == model.EventCrash && isReal:
		return "The command is killed. It starts again in " + lasts() + "."
	case e.Kind == model.EventDisconnect && isReal:
		return "The clients' connections are cut."
	case e.Kind == model.EventReplyLost && isReal:
		return "A reply is lost. The client waits for it until its timeout."
	case e.Kind == model.EventOutage:
		return "An outage of " + e.Target + " begins, for " + lasts() + "."
	case e.Kind == model.EventFailover:
		return "A failover of " + e.Target + " moves it to its second region."
	case e.Kind == model.EventDropLocks:
		return "The locks of " + e.Entity + " are dropped."
	}
	return ""
}

// Package amqp is the server's side of AMQP 1.0, from the OASIS specification: SASL, connections, sessions, links and flow
// control. It knows nothing of Azure. A [Handler] decides what links mean.
//
// All connections share one lock, which is their user's own. Every callback has it, and every method needs it. No method
// waits for a peer: output is buffered, and a link that is not [Link.Ready] should be given no more.
package amqp

import (
	"bufio"
	"errors"
	"io"
	"math"
	"net"
	"sync"
	"time"

	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// Config is what connections have in common.
type Config struct {
	Lock       sync.Locker
	Container  string
	Mechanisms []string // of SASL; each takes one step
	// UnknownDelivery answers a peer that settles a delivery twice, or after its link has ended.
	UnknownDelivery *Error
}

// Handler is the user of one connection.
type Handler interface {
	// Authenticate judges a peer that uses SASL. One that does not is let in without this call.
	Authenticate(mechanism, response string) bool
	// Open is called when the peer has opened the connection, with the map of properties that it gave.
	Open(c *Conn, properties codec.Value)
	// Attach must accept or refuse a link, now or later.
	Attach(*Link)
	// Close is the last call. Every link has been detached before it.
	Close()
}

// Conn is a connection.
type Conn struct {
	// Limit bounds the number of sessions, and that of links, if it is lower than MaxSessions or MaxLinks.
	Limit int
	// OutcomeBeforeSettlement has a transfer that is not accepted answered twice: with its outcome, and then also as settled.
	OutcomeBeforeSettlement bool
	// OnUnheardFailure, if set, is told of work in a transaction that failed after the peer had settled it. No outcome can say so.
	OnUnheardFailure func(transaction string, err *Error)

	config  *Config
	lock    sync.Locker
	handler Handler
	socket  net.Conn

	opened, closed bool
	frameSize      int // the largest that we send
	channelMax     uint16
	sessions       map[uint16]*Session // by the peer's channel, which is also ours
	links          int
	unsettled      int
	partialBytes   int
	maxMessageSize int // the largest that any of its links has had

	output
}

// Serve runs a connection until it ends, and then closes the socket.
func Serve(socket net.Conn, config *Config, handler Handler) {
	c := &Conn{
		Limit: math.MaxInt, config: config, lock: config.Lock, handler: handler, socket: socket, frameSize: minFrameSize,
		sessions: map[uint16]*Session{},
	}
	c.written = sync.NewCond(c.lock)
	r := bufio.NewReaderSize(socket, 8<<10)
	_ = socket.SetDeadline(time.Now().Add(openTimeout)) // If this fails, so does the next read.
	err := c.negotiate(r)
	if err == nil {
		err = c.read(r)
	}
	nonsense, _ := errors.AsType[*Error](err)

	c.lock.Lock()
	if nonsense != nil {
		c.Close(nonsense)
	}
	c.shutDown()
	for c.writing {
		c.written.Wait()
	}
	c.lock.Unlock()
	if nonsense != nil { // Closing with bytes unread would reset the connection, and the peer might never see why.
		_, _ = io.Copy(io.Discard, r)
	}
	socket.Close()
}

// read handles frames until the peer closes the connection. Those that have come together share one turn of the lock.
func (c *Conn) read(r *bufio.Reader) (err error) {
	const maxPerTurn = 64
	frames := make([]frame, 0, 4)
	for err == nil {
		for more := true; more; more = err == nil && len(frames) < maxPerTurn && hasFrame(r) {
			var f frame
			if f, err = readFrame(r, amqpFrame); err == nil {
				frames = append(frames, f)
			}
		}
		c.lock.Lock()
		for len(c.out) > maxOutput && !c.closed {
			c.written.Wait()
		}
		// A reply that this goroutine writes itself needs no switch to another.
		writes := !c.writing
		c.writing = true
		for i := range frames {
			if c.handle(&frames[i]); frames[i].descriptor == closing {
				err = io.EOF
			}
		}
		c.lock.Unlock()
		if writes {
			c.writeReplies()
		}
		clear(frames)
		frames = frames[:0]
	}
	return err
}

func (c *Conn) handle(f *frame) {
	var fields [14]codec.Value // as many as attach has
	f.fields.Fields(fields[:])
	var err *Error
	switch s := c.sessions[f.channel]; {
	case c.closed, f.descriptor == Unknown:
	case c.opened == (f.descriptor == open):
		err = Errorf(illegalState, "A connection has one open frame, and starts with it.")
	case f.descriptor == open:
		c.onOpen(fields[:])
	case f.descriptor == closing:
		c.Close(nil)
	case f.descriptor == begin:
		err = c.onBegin(f.channel, fields[:])
	case s != nil:
		err = s.handle(f, fields[:])
	case f.descriptor != detach: // One client detaches after it has ended the session.
		err = Errorf(illegalState, "Channel %d has no session.", f.channel)
	}
	if err != nil {
		c.Close(err)
	}
}

func (c *Conn) onOpen(fields []codec.Value) {
	const maxFrameSize, channelMax, idleTimeout, properties = 2, 3, 4, 9
	c.frameSize = int(min(max(uint32Or(fields[maxFrameSize], MaxFrameSize), minFrameSize), MaxFrameSize))
	c.channelMax = uint16(min(uint32Or(fields[channelMax], math.MaxUint16), MaxSessions-1))
	_ = c.socket.SetDeadline(time.Time{})
	c.sendOpen()
	if idle := time.Duration(uint32Or(fields[idleTimeout], 0)) * time.Millisecond; idle > 0 {
		c.startHeartbeat(max(idle/2, minHeartbeat))
	}
	c.handler.Open(c, fields[properties])
}

func (c *Conn) sendOpen() {
	c.opened = true
	c.send(0, open.List(
		codec.String(c.config.Container), "", codec.Uint(MaxFrameSize), codec.Ushort(MaxSessions-1),
		codec.Uint(uint32(declaredIdleTimeout.Milliseconds())), "", "", "", "", "",
	))
}

// Close tells the peer why the connection ends, if it has not ended yet, and detaches everything in it.
func (c *Conn) Close(err *Error) {
	if !c.opened {
		c.sendOpen()
	}
	c.send(0, closing.List(err.encode()))
	c.shutDown()
}

// Abort ends the connection as a broken network does: the peer gets nothing more, not even what waits to be written.
func (c *Conn) Abort() {
	c.shutDown()
	c.out = nil
	_ = c.socket.SetDeadline(time.Now()) // If this fails, the socket is closed already.
}

func (c *Conn) shutDown() {
	if c.closed {
		return
	}
	c.closed = true
	c.written.Broadcast()
	// This bounds the wait for the peer's own close, and a write to a peer that does not read.
	_ = c.socket.SetDeadline(time.Now().Add(closeTimeout))
	if c.heartbeat != nil {
		c.heartbeat.Stop()
	}
	var links []*Link
	for _, s := range c.sessions {
		links = s.end(links)
	}
	notifyDetached(links)
	c.handler.Close()
}

func (c *Conn) notifyUnheard(transaction string, result State) {
	if transaction != "" && result.Error != nil && c.OnUnheardFailure != nil {
		c.OnUnheardFailure(transaction, result.Error)
	}
}

// IsClosed reports whether the connection has ended, or is ending.
func (c *Conn) IsClosed() bool { return c.closed }

// QueuedBytes is the size of the deliveries that wait to be written.
func (c *Conn) QueuedBytes() int { return c.queuedBytes }

package serve

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// Bounds on what peers can hold. docs/serve.md lists them.
const (
	maxOpenConnections = 6000             // of one port: Azure's 5,000 of AMQP (SB-LIM-4), and room for HTTP
	greetingTimeout    = 20 * time.Second // for a connection's first bytes, its TLS handshake, and a request's headers
	requestTimeout     = time.Minute      // to read a whole request, and to write its reply
	idleTimeout        = 2 * time.Minute  // between the requests of one connection
	maxHeaderBytes     = 64 << 10
)

const tlsHandshakeRecord = 0x16

// port takes plain text and TLS, and in either HTTP or AMQP. It tells them apart by a connection's first bytes.
type port struct {
	listener net.Listener
	tls      *tls.Config
	amqp     func(net.Conn) // nil: only HTTP
	requests chan net.Conn  // to the HTTP server
	closed   chan struct{}
	running  sync.WaitGroup

	mutex sync.Mutex
	open  map[net.Conn]bool
}

func newPort(listener net.Listener) *port {
	return &port{listener: listener, requests: make(chan net.Conn), closed: make(chan struct{}), open: map[net.Conn]bool{}}
}

func (p *port) number() int { return p.listener.Addr().(*net.TCPAddr).Port }

func (p *port) serve(config *tls.Config, handler http.Handler, amqp func(net.Conn)) {
	p.tls, p.amqp = config, amqp
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: greetingTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
		IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
		ConnContext: p.connContext,
	}
	p.running.Go(func() { _ = server.Serve((*httpListener)(p)) }) // It ends when the port closes.
	p.running.Go(p.accept)
}

func (p *port) accept() {
	for {
		raw, err := p.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // Such as too many open files, which passes.
			time.Sleep(50 * time.Millisecond)
		case p.admit(raw):
			p.running.Go(func() { p.route(&countedConn{raw, p}) })
		default:
			raw.Close()
		}
	}
}

func (p *port) admit(c net.Conn) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.open == nil || len(p.open) >= maxOpenConnections {
		return false
	}
	p.open[c] = true
	return true
}

func (p *port) route(raw net.Conn) {
	_ = raw.SetDeadline(time.Now().Add(greetingTimeout)) // If it fails, so does the read.
	c, err := peek(raw)
	if err == nil && c.first[0] == tlsHandshakeRecord {
		c, err = peek(tls.Server(c, p.tls))
	}
	_ = raw.SetDeadline(time.Time{})
	switch {
	case err != nil:
		raw.Close()
	case p.amqp != nil && string(c.first) == "AMQP":
		p.amqp(c)
	default:
		select {
		case p.requests <- c:
		case <-p.closed:
		}
	}
}

// cut resets every connection, and goes on listening. It passes by TLS and WebSockets, which would say goodbye.
func (p *port) cut() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for c := range p.open {
		if tcp, is := c.(*net.TCPConn); is {
			_ = tcp.SetLinger(0) // If this fails, the peer sees an end in place of a reset.
		}
		c.Close()
	}
	clear(p.open)
}

// close cuts every connection.
func (p *port) close() {
	p.listener.Close()
	p.mutex.Lock()
	if p.open != nil {
		close(p.closed)
	}
	for c := range p.open {
		c.Close()
	}
	p.open = nil
	p.mutex.Unlock()
	p.running.Wait()
}

// countedConn gives its place back when it is closed.
type countedConn struct {
	net.Conn
	port *port
}

func (c *countedConn) Close() error {
	c.port.mutex.Lock()
	delete(c.port.open, c.Conn)
	c.port.mutex.Unlock()
	return c.Conn.Close()
}

// peekedConn is a connection whose first bytes have been looked at, and are still to be read.
type peekedConn struct {
	net.Conn
	first []byte
}

func peek(c net.Conn) (*peekedConn, error) {
	peeked := &peekedConn{c, make([]byte, len("AMQP"))}
	_, err := io.ReadFull(c, peeked.first)
	return peeked, err
}

func (c *peekedConn) Read(into []byte) (int, error) {
	if len(c.first) == 0 {
		return c.Conn.Read(into)
	}
	n := copy(into, c.first)
	c.first = c.first[n:]
	return n, nil
}

// httpListener gives an HTTP server the connections that are meant for it.
type httpListener port

func (l *httpListener) Accept() (net.Conn, error) {
	select {
	case c := <-l.requests:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *httpListener) Close() error   { return nil }
func (l *httpListener) Addr() net.Addr { return l.listener.Addr() }

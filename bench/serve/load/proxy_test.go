package load

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// proxy stands between one client and the server. It cuts each connection after a random number of bytes.
type proxy struct {
	address string
	cuts    *cuts

	mutex sync.Mutex
	now   *period
	open  map[net.Conn]bool
}

// cuts counts those of all proxies, by the direction whose bytes ran out.
type cuts struct{ toServer, toClient atomic.Int64 }

// period is the time between two ends of a client's connections. Its context is cancelled at the second.
type period struct {
	context.Context
	cancel context.CancelFunc
	ended  time.Time // It is set before the server can know.
}

func newPeriod() *period {
	ctx, cancel := context.WithCancel(context.Background())
	return &period{Context: ctx, cancel: cancel}
}

// newProxy lets up to maxBytes pass in each direction of a connection.
func newProxy(t testing.TB, server string, random *rand.Rand, maxBytes int64, counts *cuts) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &proxy{address: listener.Addr().String(), cuts: counts, now: newPeriod(), open: map[net.Conn]bool{}}
	t.Cleanup(func() {
		listener.Close()
		p.cutAll()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			limit := maxBytes
			if random.IntN(4) == 0 { // So that many cuts fall in the handshake, the token and the attach.
				limit = 2000
			}
			go p.carry(client, server, random.Int64N(limit), random.Int64N(limit), random.IntN(2) == 0)
		}
	}()
	return p
}

func (p *proxy) carry(client net.Conn, address string, toServer, toClient int64, reset bool) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	if reset {
		_ = server.(*net.TCPConn).SetLinger(0) // If this fails, the close is an orderly one.
	}
	p.mutex.Lock()
	p.open[server] = true
	p.mutex.Unlock()

	var end sync.Once
	pass := func(to, from net.Conn, bytes int64, count *atomic.Int64) {
		_, err := io.CopyN(to, from, bytes)
		end.Do(func() {
			if err == nil {
				count.Add(1)
			}
			p.mutex.Lock()
			defer p.mutex.Unlock()
			p.cut(server)
			client.Close()
		})
	}
	go pass(server, client, toServer, &p.cuts.toServer)
	pass(client, server, toClient, &p.cuts.toClient)
}

func (p *proxy) cut(server net.Conn) {
	if p.open[server] {
		delete(p.open, server)
		p.now.ended = time.Now()
		p.now.cancel()
		p.now = newPeriod()
		server.Close()
	}
}

func (p *proxy) cutAll() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for server := range p.open {
		p.cut(server)
	}
}

func (p *proxy) period() *period {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.now
}

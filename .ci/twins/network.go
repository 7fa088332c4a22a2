package main

import (
	"net"
	"time"
)

// network gives real clients the scenario's latency, which served brokers do not have. The .NET library needs some: if the
// answer to a settlement comes before the call that sent it has returned, it frees two places of its prefetch buffer.
type network struct {
	net.Listener
	server string
	oneWay time.Duration
}

// startNetwork passes connections on to the server, until it is closed.
func startNetwork(server string, roundTrip time.Duration) (*network, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &network{listener, server, roundTrip / 2}
	go func() {
		for {
			client, err := n.Accept()
			if err != nil {
				return
			}
			go n.connect(client)
		}
	}()
	return n, nil
}

func (n *network) connect(client net.Conn) {
	server, err := net.Dial("tcp", n.server)
	if err != nil {
		client.Close()
		return
	}
	go n.carry(client, server)
	n.carry(server, client)
}

// carry passes on one direction's bytes, and then its end.
func (n *network) carry(from, to net.Conn) {
	type packet struct {
		due  time.Time
		data []byte
	}
	packets := make(chan packet, 1024)
	go func() {
		defer close(packets)
		for buffer := make([]byte, 64<<10); ; {
			size, err := from.Read(buffer)
			packets <- packet{time.Now().Add(n.oneWay), append([]byte(nil), buffer[:size]...)}
			if err != nil {
				return
			}
		}
	}()
	for p := range packets {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // If that side has gone, the other direction ends the connection.
	}
	to.Close()
}

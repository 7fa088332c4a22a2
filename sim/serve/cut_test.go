package serve_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// answers reports whether an HTTP server replies on a connection, which stays open.
func answers(c net.Conn) bool {
	if _, err := io.WriteString(c, "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"); err != nil {
		return false
	}
	reply, err := http.ReadResponse(bufio.NewReader(c), nil)
	return err == nil && reply.Body.Close() == nil
}

func TestWhichConnectionsAFaultCuts(t *testing.T) {
	for _, c := range []struct {
		fault model.Fault
		cuts  []string
	}{
		{model.Fault{Kind: model.Disconnect, Target: model.RealClients}, []string{"Service Bus", "admin", "Storage"}},
		{model.Fault{Kind: model.Outage, Target: "servicebus", For: time.Hour}, []string{"Service Bus", "admin"}},
		{model.Fault{Kind: model.Failover, Target: "servicebus"}, []string{"Service Bus", "admin"}},
		{model.Fault{Kind: model.Outage, Target: "storage", For: time.Hour}, nil},
	} {
		l := startLab(t, serve.Config{})
		serviceBus, admin, storage := l.Addresses()
		addresses := map[string]string{
			"Service Bus": serviceBus, "admin": admin, "Storage": storage, "control": strings.TrimPrefix(l.ControlURL(), "http://"),
		}
		connect := func(port string) net.Conn {
			conn, err := net.Dial("tcp", addresses[port])
			require.NoError(t, err)
			t.Cleanup(func() { conn.Close() })
			require.True(t, answers(conn), port)
			return conn
		}
		open := map[string]net.Conn{}
		for port := range addresses {
			open[port] = connect(port)
		}
		require.NoError(t, l.AddFault(c.fault))
		for port, conn := range open {
			assert.Equal(t, !slices.Contains(c.cuts, port), answers(conn), "%v of %s, on the port of %s", c.fault.Kind, c.fault.Target, port)
			connect(port)
		}
	}
}

func TestACutSaysNoGoodbyeOnAnyTransport(t *testing.T) {
	l := startLab(t, serve.Config{})
	address, _, _ := l.Addresses()
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	require.True(t, trust.RootCAs.AppendCertsFromPEM(l.Authority()))

	plain, err := net.Dial("tcp", address)
	requireAMQP(t, plain, err)
	secure, err := tls.Dial("tcp", address, trust)
	requireAMQP(t, secure, err)
	socket, _, err := websocket.Dial(t.Context(), "ws://"+address+"/$servicebus/websocket", nil)
	require.NoError(t, err)
	framed := websocket.NetConn(t.Context(), socket, websocket.MessageBinary)
	requireAMQP(t, framed, nil)

	require.NoError(t, l.AddFault(model.Fault{Kind: model.Disconnect, Target: model.RealClients}))
	for _, c := range []net.Conn{plain, secure, framed} {
		_, err := io.Copy(io.Discard, c)
		assert.Error(t, err, "an orderly end would give none")
		c.Close()
	}
}

func TestTheAdminAPIIsDownInAnOutage(t *testing.T) {
	l := startLab(t, serve.Config{})
	_, admin, _ := l.Addresses()
	require.NoError(t, l.AddFault(model.Fault{Kind: model.Outage, Target: "servicebus", For: time.Hour}))
	status, _ := l.request(http.MethodGet, "http://"+admin+"/$Resources/Queues", "")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	require.NoError(t, l.Skip(time.Hour))
	status, _ = l.request(http.MethodGet, "http://"+admin+"/$Resources/Queues", "")
	assert.Equal(t, http.StatusOK, status)
}

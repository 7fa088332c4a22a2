package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/Azure/go-amqp"
	"github.com/stretchr/testify/require"
)

// BenchmarkGrowth passes a message through each of many queues, and keeps every link open. The time for each queue, which includes
// the client's, should not depend on their number. The client is go-amqp, since Azure's SDK would take most of that time.
func BenchmarkGrowth(b *testing.B) {
	for _, queues := range []int{100, 1000} {
		b.Run(fmt.Sprint("connections=", queues), func(b *testing.B) { timeQueues(b, queues, queues) })
	}
	for _, queues := range []int{300, 3000} {
		b.Run(fmt.Sprint("links=", 2*queues), func(b *testing.B) { timeQueues(b, queues, 1) })
	}
}

func timeQueues(b *testing.B, queues, connections int) {
	var yaml strings.Builder
	yaml.WriteString("queues:\n")
	for i := range queues {
		fmt.Fprintf(&yaml, "  %s: {}\n", queueName(i))
	}
	l := newLab(b, yaml.String())
	for b.Loop() {
		conns, sessions := make([]*amqp.Conn, connections), make([]*amqp.Session, connections)
		for i := range conns {
			conns[i], sessions[i] = l.logIn()
		}
		for i := range queues {
			l.passPlainMessage(sessions[i%connections], queueName(i))
		}
		for _, conn := range conns {
			require.NoError(b, conn.Close())
		}
	}
	require.Equal(b, totals{Enqueued: b.N * queues, Completed: b.N * queues}, l.totals(""))
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*queues), "ns/queue")
}

// logIn connects with SASL PLAIN.
func (l *lab) logIn() (*amqp.Conn, *amqp.Session) {
	settings := map[string]string{}
	for setting := range strings.SplitSeq(l.ServiceBusConnectionString(), ";") {
		key, value, _ := strings.Cut(setting, "=")
		settings[key] = value
	}
	address, _, _ := l.Addresses()
	login := amqp.SASLTypePlain(settings["SharedAccessKeyName"], settings["SharedAccessKey"])
	conn, err := amqp.Dial(l.ctx, "amqp://"+address, &amqp.ConnOptions{SASLType: login})
	require.NoError(l.t, err)
	session, err := conn.NewSession(l.ctx, nil)
	require.NoError(l.t, err)
	return conn, session
}

// passPlainMessage leaves its receiver waiting for another. It returns when the server has settled the message.
func (l *lab) passPlainMessage(session *amqp.Session, queue string) {
	sender, err := session.NewSender(l.ctx, queue, nil)
	require.NoError(l.t, err)
	receiver, err := session.NewReceiver(l.ctx, queue, &amqp.ReceiverOptions{SettlementMode: amqp.ReceiverSettleModeSecond.Ptr()})
	require.NoError(l.t, err)
	require.NoError(l.t, sender.Send(l.ctx, amqp.NewMessage([]byte(queue)), nil))
	m, err := receiver.Receive(l.ctx, nil)
	require.NoError(l.t, err)
	require.NoError(l.t, receiver.AcceptMessage(l.ctx, m))
}

package watch

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

func TestServicesSteppedByHandCanBeWatched(t *testing.T) {
	check := func(_ any, err error) {
		t.Helper()
		require.NoError(t, err)
	}
	namespace := model.DefaultNamespace()
	s := sim.NewServices(namespace, model.DefaultAccount())
	ann, bob := s.Connect("ann"), s.Connect("bob")
	send := func(to, id string) {
		var fields filter.Message
		fields.System[filter.MessageID] = filter.String(id)
		check(ann.Send(to, "body", fields))
	}
	orders := namespace.DefaultQueue("orders")
	orders.LockDuration = 10 * time.Second
	check(s.CreateQueue(orders))
	for _, id := range []string{"m1", "m2", "m3"} {
		send("orders", id)
	}
	s.Wait(time.Second)
	held, err := bob.Receive("orders", model.PeekLock, 2)
	require.NoError(t, err)
	s.Wait(time.Second)
	require.NoError(t, bob.Settle(held[0], model.OpComplete, ""))
	s.Wait(10 * time.Second)
	require.Equal(t, model.MessageLockLost, model.CauseOf(bob.Settle(held[1], model.OpComplete, "")))
	s.Wait(time.Second)
	check(bob.Receive("orders", model.ReceiveAndDelete, 1))
	check(s.CreateQueue(model.Queue{Name: "jobs", Service: model.Storage}))
	send("jobs", "j1")
	check(bob.Get("jobs", 1, time.Minute))
	s.Wait(time.Second)
	bob.Crash()
	require.NoError(t, s.Delete(model.ServiceBus, "orders"))

	v := viewSources(t, []sim.Source{s.Source()}, Options{Paused: true, At: 2 * time.Second})
	for _, step := range []struct {
		keys string
		want []string
	}{
		{"", []string{`ann ─+▶ orders +3 sent`, `locked +1 ◆m2 9.0s`, `bob ◆m2 +1 done`, `completed 1`}},
		{"nn", []string{`waiting +2 ↻m2 ●m3`, `0:11.0 The lock on m2 expires`, `0:12.0 bob cannot complete m2`}},
		{"→", []string{`bob +2 done`, `jobs +Storage queue`, `bob ◌j1 +0 done`}},
		{"e", []string{`bob crashes +\n`, `m3 is lost: orders is deleted`, `Lost +1`, `completed 2`}},
		{"←", []string{`orders +Service Bus queue`}},
		{"sm3\n", []string{`m3: lost`}},
	} {
		v.typeKeys(step.keys)
		for _, pattern := range step.want {
			assert.Regexp(t, pattern, v.whole())
		}
	}
	assert.NoError(t, v.failure())
}

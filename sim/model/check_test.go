package model

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// refusal gives the key and the rule of a check's first error, or "".
func refusal(err error) string {
	if e, ok := errors.AsType[*SettingError](err); ok {
		return e.Key + " " + e.Rule
	}
	return ""
}

func TestDefaultsPassTheChecks(t *testing.T) {
	for _, n := range []Namespace{DefaultNamespace(), {Tier: Basic}, {Tier: Premium, MessagingUnits: 2, Partitions: 2}} {
		queue, topic, subscription := n.DefaultQueue("orders"), n.DefaultTopic("sales"), n.DefaultSubscription("all")
		if err := errors.Join(n.CheckQueue(&queue), n.CheckSubscription(&subscription)); err != nil {
			t.Errorf("%s: %v", n.Tier, err)
		}
		if err := n.CheckTopic(&topic); (err != nil) != (n.Tier == Basic) {
			t.Errorf("a topic on %s: %v", n.Tier, err)
		}
	}
}

func TestCheckQueue(t *testing.T) {
	basic, standard, premium := Namespace{Tier: Basic}, Namespace{}, Namespace{Tier: Premium}
	replicated := Namespace{Tier: Premium, Geo: Geo{Mode: Asynchronous}}
	const messageSize, size = "maxMessageSizeInKilobytes ", "maxSizeInMegabytes SB-TIER-6"
	for i, c := range []struct {
		namespace Namespace
		change    func(*Queue)
		want      string
	}{
		{standard, func(q *Queue) { q.Name = "a/b.c_d-" + strings.Repeat("e", 252) }, ""},
		{standard, func(q *Queue) { q.Name = strings.Repeat("e", 261) }, "name SB-NAME-2"},
		{standard, func(q *Queue) { q.Name = "" }, "name SB-NAME-2"},
		{standard, func(q *Queue) { q.LockDuration = 5 * time.Minute }, ""},
		{standard, func(q *Queue) { q.LockDuration = 5*time.Minute + 1 }, "lockDuration SB-CFG-1"},
		{standard, func(q *Queue) { q.LockDuration = -time.Minute }, "lockDuration SB-CFG-1"},
		{standard, func(q *Queue) { q.MaxDeliveryCount = 0 }, "maxDeliveryCount SB-CFG-2"},
		{standard, func(q *Queue) { q.DefaultMessageTimeToLive = 0 }, "defaultMessageTimeToLive SB-CFG-3"},
		{basic, func(q *Queue) { q.DefaultMessageTimeToLive = 15 * day }, "defaultMessageTimeToLive SB-CFG-3"},
		{standard, func(q *Queue) { q.DuplicateDetectionHistoryTimeWindow = 8 * day }, "duplicateDetectionHistoryTimeWindow SB-CFG-7"},
		{standard, func(q *Queue) { q.Status = 9 }, "status SB-CFG-12"},
		{basic, func(q *Queue) { q.RequiresSession = true }, "requiresSession SB-TIER-2"},
		{basic, func(q *Queue) { q.ForwardTo = "next" }, "forwardTo SB-TIER-2"},
		{standard, func(q *Queue) { q.RequiresSession, q.ForwardTo = true, "next" }, "forwardTo SB-FWD-5"},
		{standard, func(q *Queue) { q.MaxSize = 6 * GB }, size},
		{standard, func(q *Queue) { q.MaxSize, q.Partitioned = 80*GB, true }, ""},
		{standard, func(q *Queue) { q.MaxSize, q.Partitioned = 5*GB, true }, size},
		{premium, func(q *Queue) { q.MaxSize = 81 * GB }, size},
		{standard, func(q *Queue) { q.MaxMessageSize = MB }, messageSize + "SB-TIER-4"},
		{premium, func(q *Queue) { q.MaxMessageSize = 100 * MB }, ""},
		{premium, func(q *Queue) { q.MaxMessageSize = 256 * KB }, messageSize + "SB-TIER-4"},
		{replicated, func(q *Queue) { q.MaxMessageSize = 2 * MB }, messageSize + "SB-GEO-8"},
		{basic, func(q *Queue) { *q = Queue{Name: "a-1", Service: Storage} }, ""},
		{basic, func(q *Queue) { *q = Queue{Name: "ab", Service: Storage} }, "name SQ-NAME-1"},
		{basic, func(q *Queue) { *q = Queue{Name: "a--b", Service: Storage} }, "name SQ-NAME-2"},
		{basic, func(q *Queue) { q.Service = Storage }, "service SQ-QUEUE-5"},
	} {
		queue := c.namespace.DefaultQueue("orders")
		c.change(&queue)
		if got := refusal(c.namespace.CheckQueue(&queue)); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestCheckSubscriptionCoversItsRules(t *testing.T) {
	n := DefaultNamespace()
	for want, rule := range map[string]Rule{
		"":               {Name: "$default", Filter: selectAll},
		"name SB-NAME-3": {Name: "a/b", Filter: selectAll},
		"sql SB-TOP-2":   {Name: "red"},
	} {
		subscription := n.DefaultSubscription("all")
		subscription.Rules = []Rule{rule}
		if got := refusal(n.CheckSubscription(&subscription)); got != want {
			t.Errorf("rule %s: got %q, want %q", rule.Name, got, want)
		}
	}
}

func TestRenewalDelay(t *testing.T) {
	for left, want := range map[time.Duration]time.Duration{
		time.Minute: 49900 * time.Millisecond, 8 * time.Second: 3900 * time.Millisecond, 999 * time.Millisecond: 0, -time.Second: 0,
	} {
		if got := RenewalDelay(left); got != want {
			t.Errorf("with %v left: got %v, want %v", left, got, want)
		}
	}
}

package model

import (
	"time"

	"example.com/queuelab/sim/filter"
)

// Defaults of entities and messages.
const (
	DefaultLockDuration             = time.Minute      // SB-CFG-1
	DefaultMaxDeliveryCount         = 10               // SB-CFG-2
	defaultDuplicateDetectionWindow = 10 * time.Minute // SB-CFG-7
	DefaultRuleName                 = "$Default"       // SB-TOP-3
	DefaultStorageTimeToLive        = 7 * day          // SQ-TTL-1
	DefaultVisibilityTimeout        = 30 * time.Second // of a Get (SQ-VIS-1)
)

// Defaults and fixed times of the .NET client for Service Bus.
const (
	DefaultMaxConcurrentSessions      = 8                     // SB-PROC-8
	DefaultMaxAutoLockRenewalDuration = 5 * time.Minute       // SB-PROC-5
	BatchLinger                       = 20 * time.Millisecond // how long a receive waits for more after its first message (SB-RECV-7)
)

// Defaults and fixed times of the Functions host.
const (
	FunctionsCallsPerCore        = 16                     // maxConcurrentCalls (FN-SB-2)
	FunctionsMaxMessageBatchSize = 1000                   // FN-SBSET-1
	FunctionsMaxBatchWaitTime    = 30 * time.Second       // FN-SBSET-1
	FunctionsBatchSize           = 16                     // of a Get (FN-QSET-1)
	FunctionsMaxPollingInterval  = time.Minute            // FN-QSET-3
	FunctionsMaxDequeueCount     = 5                      // FN-QSET-5
	FunctionsVisibilityTimeout   = 10 * time.Minute       // what every Get and Update asks for (FN-Q-1)
	FunctionsMinPollingInterval  = 100 * time.Millisecond // FN-POLL-2
)

// FunctionsNewBatchThreshold is the default of newBatchThreshold (FN-QSET-2).
func FunctionsNewBatchThreshold(batchSize, cores int) int { return batchSize / 2 * cores }

// RenewalDelay is how long the processor waits before it renews a lock that has this much time left (SB-PROC-4).
// The real one takes off a random time, and ours takes off the mean of that.
func RenewalDelay(left time.Duration) time.Duration {
	const meanJitter, shortest = 100 * time.Millisecond, 400 * time.Millisecond
	if delay := left - min(left/2, 10*time.Second) - meanJitter; delay >= shortest {
		return delay
	}
	return 0
}

// PrefetchGroup is how many places of a prefetch buffer the .NET client lets become free before it offers them (SB-PRE-11).
func PrefetchGroup(prefetchCount int) int { return min(prefetchCount*2/3, 100) }

// DefaultNamespace is the namespace of a scenario that does not describe one. Its latency is an assumption.
func DefaultNamespace() Namespace { return Namespace{Tier: Standard, Latency: 20 * time.Millisecond} }

// DefaultAccount is the account of a scenario that does not describe one. Its latency and lag are assumptions.
func DefaultAccount() Account {
	return Account{
		Name: "queuelab", Latency: 10 * time.Millisecond, AllowSharedKeyAccess: true, Redundancy: "LRS", Lag: 5 * time.Minute,
	}
}

// DefaultQueue is the Service Bus queue that the namespace creates when it is given only a name.
func (n *Namespace) DefaultQueue(name string) Queue {
	return Queue{
		Name: name, Service: ServiceBus, CommonSettings: n.defaultCommon(), SendSettings: n.defaultSending(),
		ReceiveSettings: defaultReceiving(),
	}
}

// DefaultTopic is the topic that the namespace creates when it is given only a name.
func (n *Namespace) DefaultTopic(name string) Topic {
	return Topic{Name: name, CommonSettings: n.defaultCommon(), SendSettings: n.defaultSending()}
}

// DefaultSubscription is the subscription that the namespace creates when it is given only a name.
func (n *Namespace) DefaultSubscription(name string) Subscription {
	return Subscription{
		Name: name, CommonSettings: n.defaultCommon(), ReceiveSettings: defaultReceiving(), Rules: []Rule{DefaultRule()},
		DeadLetteringOnFilterEvaluationExceptions: true,
	}
}

var selectAll = filter.Boolean(true)

// DefaultRule is the rule that a new subscription has. It selects every message (SB-TOP-3).
func DefaultRule() Rule { return Rule{Name: DefaultRuleName, Filter: selectAll} }

func (n *Namespace) defaultCommon() CommonSettings {
	return CommonSettings{DefaultMessageTimeToLive: n.Tier.MaxTimeToLive()}
}

func (n *Namespace) defaultSending() SendSettings {
	sending := SendSettings{
		MaxSize: MinEntitySize, MaxMessageSize: MaxStandardMessage,
		DuplicateDetectionHistoryTimeWindow: defaultDuplicateDetectionWindow,
	}
	if n.Tier == Premium {
		sending.MaxMessageSize, sending.Partitioned = DefaultPremiumMessage, n.Partitions > 1
	}
	return sending
}

func defaultReceiving() ReceiveSettings {
	return ReceiveSettings{LockDuration: DefaultLockDuration, MaxDeliveryCount: DefaultMaxDeliveryCount}
}

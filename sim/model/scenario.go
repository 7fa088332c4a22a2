// Package model holds the types that the parts of QueueLab share: a scenario, the events of a run, and its result.
//
// A [Scenario] is one variant of a scenario file with every default filled in and every name spelt as it was declared.
// Package scenarios builds and checks them; the simulator trusts what it is given. Times are durations since the start
// of the run, and sizes are bytes.
package model

import (
	"time"

	"example.com/queuelab/sim/engine"
)

// Never is the time that does not come, and the duration that does not end.
const Never = engine.Never

// Sizes are powers of 1,024, as Azure's limits are.
const (
	KB int64 = 1 << 10
	MB int64 = 1 << 20
	GB int64 = 1 << 30
)

// Limits of a run. Past one, it stops with an error that names it.
const (
	MaxLiveMessages = 10_000_000
	MaxHandlers     = 100_000
	// MaxPrefetched bounds the room in all prefetch buffers, since each place in one may be refused and tried again by itself.
	MaxPrefetched = 1_000_000
	// MaxRepeats bounds the deliveries of one copy, the copies of one message, and the length of a chain of handler sends.
	MaxRepeats = 100_000
)

// Scenario is one system to simulate. Lists keep the order of the file, which settles ties.
type Scenario struct {
	Title        string
	About        string // Markdown
	Focus        Focus
	Variant      string
	VariantAbout string // Markdown: what this variant is
	Seed         uint64
	Replications int
	Until        time.Duration // Never: run until nothing is left to do
	ServiceBus   Namespace
	Storage      Account
	Queues       []Queue
	Topics       []Topic
	Producers    []Producer
	Consumers    []Consumer
	Dependencies []Dependency
	Faults       []Fault
	Expect       []Expectation
}

// Service is one of Azure's two queue services.
type Service uint8

// The services. A direct call has none.
const (
	ServiceBus Service = iota
	Storage
	NoService
)

// String is the service's name in a scenario file.
func (s Service) String() string { return [...]string{"servicebus", "storage", "none"}[s] }

// Tier is a Service Bus pricing tier.
type Tier uint8

// The tiers.
const (
	Standard Tier = iota
	Basic
	Premium
)

// String is the tier's name in a scenario file.
func (t Tier) String() string { return [...]string{"standard", "basic", "premium"}[t] }

// Namespace holds the settings of the scenario's Service Bus namespace (key servicebus).
type Namespace struct {
	Tier             Tier
	Latency          time.Duration // round trip of a call
	MessagingUnits   int           // Premium only
	Partitions       int           // Premium only (key premiumMessagingPartitions)
	Geo              Geo
	DisableLocalAuth bool // refuses every SAS (SB-RBAC-3)
}

// GeoMode says what a Premium namespace copies to its second region.
type GeoMode uint8

// The modes (key geo.mode).
const (
	NoGeo            GeoMode = iota
	DisasterRecovery         // disaster-recovery: metadata only (SB-GEO-1)
	Synchronous              // synchronous (SB-GEO-4)
	Asynchronous             // asynchronous (SB-GEO-5)
)

// Geo is a namespace's second region (key geo).
type Geo struct {
	Mode    GeoMode
	Lag     time.Duration // Asynchronous: how far the second region is behind
	Latency time.Duration // Synchronous: the round trip between regions, added to every call
}

// Account holds the settings of the scenario's Storage account (key storage).
type Account struct {
	Name                 string // key account
	Latency              time.Duration
	Logging              bool   // SQ-LOG-1
	AllowSharedKeyAccess bool   // false refuses every SAS signed with an account key
	Redundancy           string // LRS, ZRS, GRS, GZRS, RA-GRS or RA-GZRS (SQ-RED-1)
	Lag                  time.Duration
}

// Queue is a queue of either service. A Storage queue has only a name (SQ-QUEUE-5).
type Queue struct {
	Name    string
	Service Service
	CommonSettings
	SendSettings
	ReceiveSettings
}

// Topic is a Service Bus topic.
type Topic struct {
	Name string
	CommonSettings
	SendSettings
	Subscriptions []Subscription
}

// Subscription is a topic's subscription. Name leaves the topic out.
type Subscription struct {
	Name string
	CommonSettings
	ReceiveSettings
	DeadLetteringOnFilterEvaluationExceptions bool
	Rules                                     []Rule // $Default is listed like any other
}

// Status says which calls a Service Bus entity refuses (SB-CFG-12).
type Status uint8

// The statuses. Disabled is the two others together.
const (
	Active Status = iota
	SendDisabled
	ReceiveDisabled
	Disabled
)

// CommonSettings holds the settings that every Service Bus entity has.
type CommonSettings struct {
	DefaultMessageTimeToLive time.Duration
	Status                   Status
	AutoDeleteOnIdle         time.Duration // 0: never
}

// SendSettings holds the settings of an entity that is sent to: a queue or a topic.
type SendSettings struct {
	MaxSize                             int64 // maxSizeInMegabytes, already multiplied if partitioned
	MaxMessageSize                      int64
	Partitioned                         bool // by enablePartitioning, or on Premium by the namespace (SB-PART-1)
	RequiresDuplicateDetection          bool
	DuplicateDetectionHistoryTimeWindow time.Duration
}

// ReceiveSettings holds the settings of an entity that is received from: a queue or a subscription.
type ReceiveSettings struct {
	LockDuration                     time.Duration
	MaxDeliveryCount                 int
	DeadLetteringOnMessageExpiration bool
	RequiresSession                  bool
	ForwardTo                        string
	ForwardDeadLetteredMessagesTo    string
}

// SimulatedEpoch is the date of time 0 in every simulated run, as rules and logs see it.
func SimulatedEpoch() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

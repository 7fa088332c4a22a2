package model

import (
	"time"

	"example.com/queuelab/sim/filter"
)

// Client holds what producers and consumers have in common.
type Client struct {
	Language     Language // key sdk
	Retry        Retry    // key clientRetryOptions, for calls to Service Bus
	StorageRetry Retry    // the same key over Storage's defaults (SQ-RETRY-1)
	Access       []Grant  // nil: every right
}

// RetryOn gives the options for calls to a service.
func (c *Client) RetryOn(s Service) *Retry {
	if s == Storage {
		return &c.StorageRetry
	}
	return &c.Retry
}

// Producer is a source of messages. At most one of Every, Stages, Times and Replay is set; with none, it sends Count
// messages at Start.
type Producer struct {
	Name string
	To   string // a queue, a topic, or a consumer with no From
	Client
	Message Template

	Start  time.Duration
	Count  int64         // 0: no limit
	For    time.Duration // from Start; Never: no limit
	Every  time.Duration
	Stages []Stage         // a plain rate is one stage that lasts for Never
	Times  []time.Duration // ascending, from the start of the run
	Replay Replay

	// BatchSize is the most messages in one Service Bus send. Messages travel together when they are due at one instant
	// or have waited for a free send.
	BatchSize          int
	MaxConcurrentSends int // 0: no limit
	Cancel             *Cancellation
	ClaimCheck         *ClaimCheck
}

// Stage is a period of Poisson arrivals.
type Stage struct {
	Rate float64 // messages a second; may be 0
	For  time.Duration
}

// Replay is recorded traffic. Every run opens its own reader, and runs may be concurrent.
type Replay interface {
	Open() (Arrivals, error)
}

// Arrivals reads recorded traffic in order of time.
type Arrivals interface {
	// Next returns io.EOF after the last arrival.
	Next() (Arrival, error)
	Close() error
}

// Arrival is one recorded message. What it leaves out comes from the producer and the consumer.
type Arrival struct {
	At        time.Duration // from the producer's Start
	Size      int64         // negative: not recorded
	Work      time.Duration // negative: not recorded
	MessageID string
	SessionID string
}

// Cancellation makes a producer take back delayed or scheduled messages (key cancel; SB-SCH-2, SQ-POP-6).
type Cancellation struct {
	After  time.Duration // from the acknowledgement
	Chance float64
	When   *filter.Filter // nil: any message
}

// ClaimCheck makes a producer store large bodies as blobs and send a reference (key claimCheck; SQ-SIZE-5).
type ClaimCheck struct {
	Above   int64
	Latency time.Duration // of the upload before the send, and of the download in each run
}

// Host is the program that calls a consumer's handler.
type Host uint8

// The hosts.
const (
	SDK Host = iota
	Functions
)

// Plan is the hosting plan of a function app.
type Plan uint8

// The plans.
const (
	FlexConsumptionPlan Plan = iota
	ConsumptionPlan
	PremiumPlan
	DedicatedPlan
)

// String is the plan's name in a scenario file.
func (p Plan) String() string {
	return [...]string{"flex-consumption", "consumption", "premium", "dedicated"}[p]
}

// FunctionTimeout gives the plan's default for functionTimeout, and the most that it allows (FN-CFG-5).
func (p Plan) FunctionTimeout() (byDefault, longest time.Duration) {
	if p == ConsumptionPlan {
		return 5 * time.Minute, 10 * time.Minute
	}
	return 30 * time.Minute, Never
}

// Mode is a Service Bus receive mode.
type Mode uint8

// The receive modes.
const (
	PeekLock Mode = iota
	ReceiveAndDelete
)

// StateStore is where a consumer keeps what it knows of each sessionId: how many of its messages are done, which are
// deferred, and its last checkpoint (key keepState).
type StateStore uint8

// The stores.
const (
	InMemory       StateStore = iota // memory: an instance's own, lost in a crash
	InSessionState                   // session-state: read on accepting a session, written before settling (SB-SESS-10)
	InDatabase                       // database: shared by all instances, free and never lost
)

// CompletedProperty is the name under which a case's When sees how many messages of this sessionId the consumer
// knows to be done. In SQL it is written [session.completed].
const CompletedProperty = "session.completed"

// Consumer is a group of like processes that handle messages.
type Consumer struct {
	Name string
	From string // "": it takes direct calls
	Client
	Host      Host
	Instances int // at its start; 0 only with Scale
	// Concurrency is the handlers in one instance: maxConcurrentCalls, or on a session entity maxConcurrentSessions.
	// The Functions host on Storage does not use it.
	Concurrency     int
	Start           time.Duration
	Work            Distribution
	Handle          []Case
	DependsOn       []string // a run fails if it starts or ends in an outage of one of these
	RepliesFor      string   // the producer whose replies it is meant to get; any other reply is misrouted
	Plan            Plan
	FunctionTimeout time.Duration // Never: none (FN-CFG-5)
	// BatchSize is the most messages in one Get or one receive; under Functions on Service Bus, maxMessageBatchSize.
	BatchSize int
	// Batched says that a handler on Service Bus works through a batch, with no lock renewal (FN-SB-10). It follows from
	// isBatched under Functions, whatever the batch's size, and otherwise from a BatchSize above 1.
	Batched   bool
	KeepState StateStore
	// CheckpointEvery saves a run's progress, so that the next run resumes there: by Update on Storage (SQ-UPD-2), which
	// also renews the visibility timeout, or in session state. 0: never.
	CheckpointEvery time.Duration
	BackOff         *BackOff // key retry; nil: a failed message comes back as the service decides
	Scale           *Scale   // nil: it always has Instances
	PricePerHour    float64  // dollars for one instance; 0: not known

	// Service Bus.
	Mode                          Mode
	PrefetchCount                 int
	MaxAutoLockRenewalDuration    time.Duration
	AutoCompleteMessages          bool
	SessionIdleTimeout            time.Duration
	MaxConcurrentCallsPerSession  int
	SessionIDs                    []string // accept these by name; nil: whichever is next
	MinMessageBatchSize           int
	MaxBatchWaitTime              time.Duration
	EnableCrossEntityTransactions bool

	// Storage.
	VisibilityTimeout  time.Duration // under Functions, the delay after a failure (FN-QSET-4)
	PollInterval       time.Duration // SDK
	RenewEvery         time.Duration // SDK: Update for another VisibilityTimeout this often during a run; 0: never
	MaxDequeueCount    int           // 0: no poison queue
	NewBatchThreshold  int           // Functions
	MaxPollingInterval time.Duration // Functions
	ExpectsBase64      bool          // Functions: messageEncoding is base64 (FN-Q-13)
}

// Outcome is what a handler does when its work ends (key then).
type Outcome uint8

// The outcomes.
const (
	ThenComplete Outcome = iota
	ThenIgnore
	ThenFail
	ThenDeadLetter
	ThenDefer
	ThenCrash
)

// String is the outcome's name in a scenario file.
func (o Outcome) String() string {
	return [...]string{"complete", "ignore", "fail", "dead-letter", "defer", "crash"}[o]
}

// Case is one way in which a run can go. The first case that applies decides.
type Case struct {
	When   *filter.Filter // nil: any message
	Chance float64        // 1: always
	During Window
	Work   *Distribution // nil: the consumer's
	Then   Outcome
	Down   time.Duration // ThenCrash
	Silent bool          // ThenCrash: see [Fault.Silent]
	// Send is done when the work ends, one message after another, before Then. If a send fails, so does the handler.
	Send []Send
	// Transaction commits the sends and the settlement as one, or neither if the handler fails or crashes (SB-TX-1).
	Transaction bool
	// FetchDeferred makes the handler go on to the deferred messages that it remembers for this sessionId (SB-DEF-2).
	FetchDeferred bool
	// FetchAfter, with ThenDefer, fetches the message by its sequence number after this long. Never: it does not.
	FetchAfter time.Duration
}

// Send is a message that a handler sends.
type Send struct {
	To string // "" with Reply
	// Reply sends to the handled message's replyTo, with correlationId and sessionId set as in SB-PAT-1 and SB-PAT-4.
	Reply bool
	// Copy starts from the handled message's size, fields and properties. Message's values go over them.
	Copy    bool
	Message Template
}

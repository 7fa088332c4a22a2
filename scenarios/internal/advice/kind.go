package advice

// Kind says what a [Finding] is about. docs/warnings.md describes each.
type Kind uint8

// The kinds. The loader raises those that are about the file's text: DefaultRule, WrongTier, NotSimulated, HoursAsDays
// and Replay.
const (
	LockRunsOut Kind = iota
	SessionLockRunsOut
	VisibilityRunsOut
	BatchOutlastsHold
	PrefetchOutlastsLock
	FunctionTimeout
	Overload
	IdleSessions
	Expiry
	ThrottledLoad
	ThrottledBurst
	EntityFills
	UnreadSubscription
	UnreadDeadLetters
	DefaultRule
	CopyDropped
	GraceTooShort
	DependencyFlooded
	DependencyOverload
	UnusedDependency
	AttemptsRunOut
	RetryBreaksOrder
	RetryReachesOthers
	EndlessLoop
	PoisonMessage
	SendRefused
	NotBase64
	IdleDeletion
	PartitionOrder
	WrongTier
	NotSimulated
	HoursAsDays
	Replay

	// KindCount is the number of kinds.
	KindCount
)

// String is the kind's name in the manual and in JSON.
func (k Kind) String() string {
	return [KindCount]string{
		"lock-runs-out", "session-lock-runs-out", "visibility-runs-out", "batch-outlasts-hold", "prefetch-outlasts-lock",
		"function-timeout", "overload", "idle-sessions", "expiry", "throttled-load", "throttled-burst", "entity-fills",
		"unread-subscription", "unread-dead-letters", "default-rule", "copy-dropped", "grace-too-short",
		"dependency-flooded", "dependency-overload", "unused-dependency", "attempts-run-out", "retry-breaks-order",
		"retry-reaches-others", "endless-loop", "poison-message",
		"send-refused", "not-base64", "idle-deletion", "partition-order", "wrong-tier", "not-simulated", "hours-as-days", "replay",
	}[k]
}

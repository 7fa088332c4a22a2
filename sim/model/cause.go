package model

// Cause says why an [Event] happened, or why a call was refused. Where Azure has a name for it, that is its name.
type Cause uint8

// The causes.
const (
	None Cause = iota

	// Service Bus refuses a call (SB-ERR).

	MessageSizeExceeded
	QuotaExceeded
	MessageLockLost
	SessionLockLost
	SessionCannotBeLocked
	MessageNotFound // also Storage's 404
	MessagingEntityNotFound
	MessagingEntityAlreadyExists
	MessagingEntityDisabled
	ServiceBusy
	ServiceTimeout
	InvalidOperation
	PartitionKeyMismatch // a batch or a transaction is not in one partition (SB-PART-6, SB-PART-7, SB-PART-9); our name

	// Storage refuses a call.

	RequestBodyTooLarge
	OutOfRangeQueryParameterValue
	InvalidQueryParameterValue
	OutOfRangeInput
	InvalidResourceName
	QueueNotFound
	ServerBusy
	QueueAlreadyExists
	QueueBeingDeleted
	InvalidMetadata
	MetadataTooLarge
	InvalidXMLDocument
	InvalidXMLNodeValue

	// Either service refuses a call, or no answer comes.

	MissingRight
	CredentialNotValid // not yet, no longer, or of a kind that is switched off
	ServiceDown
	ReplyLost

	// A copy is dead-lettered (SB-DLQ), or moved to a poison queue.

	MaxDeliveryCountExceeded
	TTLExpiredException
	SessionIDIsNull
	MaxTransferHopCountExceeded
	HeaderSizeExceeded
	FilterException
	RuleActionException
	DeadLetteredByHandler
	DestinationRefused // autoforwarding or send-via found its destination full, disabled or too small
	Poisoned

	// A copy is released, or arrives by another way than a send.

	Abandoned
	LockExpired
	VisibilityEnded
	Updated
	SessionClosed
	ConnectionLost // the session's holder was killed, or an outage broke its connection (SB-SESS-9)
	LocksDropped
	FailedOver
	AutoForwarded
	CancelledBySender
	Released  // its receiver gave it back unused
	BackedOff // its consumer tries it again later (key retry)

	// An entity is deleted, and its copies are lost.

	AutoDeletedOnIdle // SB-TTL-7; our name

	// A run or a send fails in the client.

	HandlerFailed
	DeferredByHandler
	Crashed
	SilentCrash // see [Fault.Silent]
	GraceEnded  // an instance that was told to stop is killed
	Stopped     // an instance stops with the only copy in its prefetch buffer
	DependencyDown
	DependencyFull
	FunctionTimedOut
	WorkerRestarted // another invocation in the instance timed out (FN-CFG-5)
	NotBase64
	NoFreeHandler // a direct call found every handler busy
	ConsumerDown  // a direct call found no instance up
	RolledBack
	Misrouted

	// An instance is told to stop.

	Deployed
	ScaledIn

	// What a rule made of a message.

	RuleTrue
	RuleFalse
	RuleUnknown
	RuleError

	// CauseCount is the length of a table by cause.
	CauseCount
)

var causeNames = [CauseCount]string{"",
	"MessageSizeExceeded", "QuotaExceeded", "MessageLockLost", "SessionLockLost", "SessionCannotBeLocked", "MessageNotFound",
	"MessagingEntityNotFound", "MessagingEntityAlreadyExists", "MessagingEntityDisabled", "ServiceBusy", "ServiceTimeout",
	"InvalidOperation", "PartitionKeyMismatch", "RequestBodyTooLarge", "OutOfRangeQueryParameterValue",
	"InvalidQueryParameterValue", "OutOfRangeInput", "InvalidResourceName", "QueueNotFound", "ServerBusy",
	"QueueAlreadyExists", "QueueBeingDeleted", "InvalidMetadata", "MetadataTooLarge", "InvalidXmlDocument", "InvalidXmlNodeValue",
	"MissingRight",
	"CredentialNotValid", "ServiceDown", "ReplyLost", "MaxDeliveryCountExceeded", "TTLExpiredException", "SessionIdIsNull",
	"MaxTransferHopCountExceeded", "HeaderSizeExceeded", "FilterException", "RuleActionException", "DeadLetteredByHandler",
	"DestinationRefused", "Poisoned", "Abandoned", "LockExpired", "VisibilityEnded", "Updated", "SessionClosed",
	"ConnectionLost", "LocksDropped", "FailedOver", "AutoForwarded", "CancelledBySender", "Released", "BackedOff",
	"AutoDeletedOnIdle", "HandlerFailed",
	"DeferredByHandler", "Crashed", "SilentCrash", "GraceEnded", "Stopped", "DependencyDown", "DependencyFull", "FunctionTimedOut",
	"WorkerRestarted", "NotBase64", "NoFreeHandler", "ConsumerDown", "RolledBack", "Misrouted", "Deployed", "ScaledIn",
	"RuleTrue", "RuleFalse", "RuleUnknown", "RuleError",
}

func (c Cause) String() string { return causeNames[c] }

// EntityDeleted reports whether a copy is lost with its entity: by a call, or because the entity was idle.
func (c Cause) EntityDeleted() bool { return c == MessagingEntityNotFound || c == AutoDeletedOnIdle }

// Throttled reports whether a call was refused for load.
func (c Cause) Throttled() bool { return c == ServiceBusy || c == ServerBusy }

// Unauthorized reports whether a call was refused for want of access.
func (c Cause) Unauthorized() bool { return c == MissingRight || c == CredentialNotValid }

// LockLost reports whether a settlement or a delete was refused because its lock or pop receipt is no longer valid.
func (c Cause) LockLost() bool {
	return c == MessageLockLost || c == SessionLockLost || c == MessageNotFound
}

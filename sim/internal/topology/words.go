package topology

import (
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

var compact = strings.NewReplacer(" min", "m", " ", "")

// Span writes a rounded length of time as a scenario file would: 150ms, 1.25s, 2m30s.
func Span(d time.Duration) string {
	if d == 0 {
		return "0s"
	}
	return compact.Replace(text.Duration(d))
}

// CrashVerb says what a worker does in a crash.
func CrashVerb(crash *model.Event) string {
	switch {
	case crash.Cause == model.SilentCrash:
		return "hangs"
	case crash.Cause == model.GraceEnded:
		return "is killed"
	case IsShutdown(crash):
		return "shuts down"
	}
	return "crashes"
}

// StopReason ends a clause which says that a worker is told to stop.
func StopReason(stop *model.Event) string {
	switch stop.Cause {
	case model.Deployed:
		return " for a deploy"
	case model.ScaledIn:
		return " for a scale-in"
	}
	return ""
}

// IsLoss reports whether an event loses a message: a stored copy, or one that a topic holds until it is due.
func IsLoss(e *model.Event) bool {
	return e.Kind == model.EventLose ||
		e.Kind == model.EventUnpark && (e.Cause == model.FailedOver || e.Cause.EntityDeleted())
}

// LossReason says in a short clause why a message is lost.
func LossReason(loss *model.Event) string {
	switch loss.Cause {
	case model.MessagingEntityNotFound:
		return loss.Entity + " is deleted"
	case model.AutoDeletedOnIdle:
		return loss.Entity + " is deleted by autoDeleteOnIdle"
	}
	return Reason(loss.Cause)
}

// Reason says in a short clause what a cause means.
func Reason(cause model.Cause) string {
	if reason, ok := reasons[cause]; ok {
		return reason
	}
	return cause.String()
}

var reasons = map[model.Cause]string{
	model.MessageSizeExceeded:           "it is too large",
	model.QuotaExceeded:                 "the destination is full",
	model.MessageLockLost:               "the lock is lost",
	model.SessionLockLost:               "the session's lock is lost",
	model.SessionCannotBeLocked:         "another receiver holds the session",
	model.MessageNotFound:               "the message is not to be found",
	model.MessagingEntityNotFound:       "no such queue or topic exists",
	model.MessagingEntityDisabled:       "the entity is disabled",
	model.ServiceBusy:                   "the namespace is throttled",
	model.ServiceTimeout:                "no answer came in time",
	model.InvalidOperation:              "the broker does not allow the call",
	model.PartitionKeyMismatch:          "the messages sent together do not have one partition key",
	model.RequestBodyTooLarge:           "it is too large",
	model.OutOfRangeQueryParameterValue: "a value is out of range",
	model.InvalidQueryParameterValue:    "a value is not valid",
	model.OutOfRangeInput:               "the queue's name is too short or too long",
	model.InvalidResourceName:           "the queue's name is not valid",
	model.ServerBusy:                    "the queue is throttled",
	model.QueueNotFound:                 "no such queue exists",
	model.MissingRight:                  "the credential lacks the right",
	model.CredentialNotValid:            "the credential is not valid",
	model.ServiceDown:                   "the service is down",
	model.ReplyLost:                     "the broker's answer was lost",
	model.MaxDeliveryCountExceeded:      "its deliveries are used up",
	model.TTLExpiredException:           "its time to live is over",
	model.SessionIDIsNull:               "it has no sessionId",
	model.MaxTransferHopCountExceeded:   "it was forwarded too often",
	model.HeaderSizeExceeded:            "its properties are too large",
	model.FilterException:               "a rule's filter failed on it",
	model.RuleActionException:           "a rule's action failed on it",
	model.DeadLetteredByHandler:         "the handler rejected it",
	model.DestinationRefused:            "the next entity would not take it",
	model.Poisoned:                      "it was dequeued too often",
	model.ConnectionLost:                "the connection is lost",
	model.FailedOver:                    "the service failed over",
	model.CancelledBySender:             "its sender cancelled it",
	model.HandlerFailed:                 "the handler failed",
	model.DeferredByHandler:             "the handler deferred it",
	model.Crashed:                       "its worker crashed",
	model.DependencyDown:                "something that the handler needs is down",
	model.DependencyFull:                "something that the handler needs is full",
	model.Stopped:                       "its worker stopped with it in the prefetch buffer",
	model.FunctionTimedOut:              "the function timed out",
	model.WorkerRestarted:               "another invocation timed out, which restarts the worker",
	model.NotBase64:                     "it is not Base64",
	model.NoFreeHandler:                 "every handler is busy",
	model.ConsumerDown:                  "the consumer is down",
	model.RolledBack:                    "its transaction was rolled back",
}

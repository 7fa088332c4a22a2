package bus

import (
	"errors"
	"net/http"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
	"example.com/queuelab/sim/serve/internal/amqp"
)

// Service Bus's own conditions.
const (
	messageNotFound       amqp.Condition = "com.microsoft:message-not-found"
	messageLockLost       amqp.Condition = "com.microsoft:message-lock-lost"
	sessionLockLost       amqp.Condition = "com.microsoft:session-lock-lost"
	sessionCannotBeLocked amqp.Condition = "com.microsoft:session-cannot-be-locked"
	entityDisabled        amqp.Condition = "com.microsoft:entity-disabled"
	entityAlreadyExists   amqp.Condition = "com.microsoft:entity-already-exists"
	serverBusy            amqp.Condition = "com.microsoft:server-busy"
	timeout               amqp.Condition = "com.microsoft:timeout"
	argumentError         amqp.Condition = "com.microsoft:argument-error"
)

// statusOf is the status code of a reply that has this error.
func statusOf(err *amqp.Error) int {
	switch err.Condition {
	case amqp.NotFound, messageNotFound:
		return http.StatusNotFound
	case messageLockLost, sessionLockLost, sessionCannotBeLocked:
		return http.StatusGone
	case entityAlreadyExists:
		return http.StatusConflict
	case amqp.MessageSizeExceeded, amqp.ResourceLimitExceeded:
		return http.StatusForbidden
	case serverBusy:
		return http.StatusServiceUnavailable
	case timeout:
		return http.StatusRequestTimeout
	case amqp.UnauthorizedAccess:
		return http.StatusUnauthorized
	case amqp.NotImplemented:
		return http.StatusNotImplemented
	case amqp.InternalError:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

var errLockLost = amqp.Errorf(messageLockLost, "The lock supplied is invalid. "+
	"Either the lock expired, or the message has already been removed from the queue.")

// errOutage has a condition that every SDK retries, and that .NET does not take for throttling (SB-NET-4).
var errOutage = amqp.Errorf(amqp.InternalError, "The service was unable to process the request; please retry the operation. "+
	"QueueLab: Service Bus is in an outage.")

// refusal is the error for a call that the service has refused, or nil. SDKs and programs look for Azure's own words
// in several of these.
func refusal(op model.Operation, e *model.EntityDefinition, status model.Cause) *amqp.Error {
	switch status {
	case model.None:
		return nil
	case model.MessageLockLost:
		return errLockLost
	case model.SessionLockLost:
		return amqp.Errorf(sessionLockLost, "The session lock has expired, or this connection does not hold it. Accept the session again.")
	case model.SessionCannotBeLocked:
		return amqp.Errorf(sessionCannotBeLocked, "The requested session cannot be accepted. It may be locked by another receiver.")
	case model.MessageNotFound:
		if op == model.OpReceiveDeferred {
			return amqp.Errorf(messageNotFound, "No deferred message has this sequence number, or it is locked or has expired.")
		}
		return amqp.Errorf(messageNotFound, "No scheduled message has this sequence number. It may be due already.")
	case model.MessagingEntityNotFound:
		return amqp.Errorf(amqp.NotFound, "The messaging entity '%s' could not be found.", address.Path(e))
	case model.MessagingEntityAlreadyExists:
		return amqp.Errorf(entityAlreadyExists, "The messaging entity already exists.")
	case model.MessagingEntityDisabled:
		return amqp.Errorf(entityDisabled, "Messaging entity '%s' is currently disabled for this operation.", address.Path(e))
	case model.MessageSizeExceeded:
		if op == model.OpReceiveDeferred {
			return amqp.Errorf(amqp.MessageSizeExceeded, "QueueLab gives %d MB of deferred messages in one call at most.",
				model.MaxDeferredFetch/model.MB)
		}
		return amqp.Errorf(amqp.MessageSizeExceeded, "The message, its batch or its properties exceed the size that '%s' allows, or a "+
			"property has an unsupported type: bytes (System.Byte[]), a list or a map.", e.Name)
	case model.QuotaExceeded:
		if op == model.OpCommit {
			return amqp.Errorf(amqp.ResourceLimitExceeded, "A transaction takes %d messages at most, and they must fit the entity.",
				model.MaxTransactionMessages)
		}
		return amqp.Errorf(amqp.ResourceLimitExceeded,
			"The maximum entity size has been reached for '%s', or this server's messages take up its 1 GB. Receive some first.", e.Name)
	case model.ServiceBusy:
		return amqp.Errorf(serverBusy, "The request was terminated because the namespace is being throttled. Error code : 50009. "+
			"Please wait 2 seconds and try again.")
	case model.ServiceDown:
		return errOutage
	case model.ServiceTimeout:
		return amqp.Errorf(timeout, "The operation did not complete within the allotted timeout: no session was free and had a message.")
	case model.RolledBack:
		return amqp.Errorf(amqp.TransactionTimeout, "The transaction has lasted longer than %v.", model.TransactionTimeout)
	case model.MissingRight:
		return amqp.Errorf(amqp.UnauthorizedAccess, "Unauthorized access. '%s' claim(s) are required to perform this operation. "+
			"Resource: '%s'.", claimFor(op), address.Path(e))
	case model.CredentialNotValid:
		return amqp.Errorf(amqp.UnauthorizedAccess, "Unauthorized access. The token for '%s' has expired, or the namespace has "+
			"local authentication switched off.", address.Path(e))
	case model.PartitionKeyMismatch:
		return amqp.Errorf(amqp.NotAllowed, "On a partitioned entity, all messages of a batch or a transaction need one partition key. "+
			"That includes those that a transaction settles.")
	case model.InvalidOperation:
		return &amqp.Error{Condition: amqp.NotAllowed, Description: whyNotAllowed(op, e)}
	}
	return amqp.Errorf(amqp.InternalError, "The service was unable to process the request (%v). Please retry the operation.", status)
}

// adminRefusal is refusal for an error of [service.Admin], which may give its reason.
func adminRefusal(e *model.EntityDefinition, err error) *amqp.Error {
	refused, _ := errors.AsType[*model.Refusal](err)
	if refused == nil {
		return nil
	}
	result := refusal(model.OpManageRule, e, refused.Cause)
	if refused.Reason != nil {
		result.Description = refused.Reason.Error()
	}
	return result
}

func claimFor(op model.Operation) string {
	if sender := (model.Grant{Rights: model.RightSend}); sender.Allows(op) {
		return "Send"
	}
	return "Listen"
}

// whyNotAllowed puts into words what the service has refused as an invalid operation.
func whyNotAllowed(op model.Operation, e *model.EntityDefinition) string {
	const badIDs = "A MessageId, SessionId or PartitionKey has 128 characters at most, and a PartitionKey must equal any SessionId."
	switch {
	case op == model.OpSend && !e.Kind.TakesSends():
		return "Messages are sent to a queue or a topic, not to a subscription or a dead-letter queue."
	case op == model.OpSend && e.RequiresSession:
		return "The entity requires sessions, so each message needs a SessionId. " + badIDs
	case op == model.OpSend:
		return badIDs
	case op == model.OpCommit:
		return "A transaction needs the Standard or Premium tier. It receives from one entity, and sends to others only if " +
			"cross-entity transactions are on. Each of its operations must be valid by itself."
	case op == model.OpDeadLetter && e.Kind.IsDeadLetterQueue():
		return "A message in a dead-letter queue cannot be dead-lettered again."
	case op == model.OpDeadLetter:
		return "A dead-letter reason or description has 4096 characters at most."
	case op == model.OpRenewLock:
		return "A message of a session has no lock of its own. Renew the session's lock."
	case e.Kind == model.TopicEntity:
		return "Messages are received from a topic's subscription, not from the topic."
	case e.ForwardTo != "":
		return "Cannot create a message receiver on an entity with auto-forwarding enabled."
	case op == model.OpDeleteBatch:
		return "Batch delete needs a count above 0, an entity that is not partitioned, and a session if the entity requires one."
	case op == model.OpAcceptSession && e.RequiresSession:
		return badIDs
	case e.RequiresSession:
		return "It is not possible for an entity that requires sessions to create a non-sessionful message receiver."
	}
	return "A sessionful message receiver cannot be created on an entity that does not require sessions."
}

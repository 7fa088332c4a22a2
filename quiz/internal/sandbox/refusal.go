package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// call is what is known of a call that a service has refused. The service gives the cause, and this only helps to word it.
type call struct {
	op       model.Operation
	entity   *model.EntityDefinition
	client   *client // nil: the command's
	numbers  []int
	sent     []sim.Outgoing
	delivery *delivery
	session  *string // that was asked for
}

func (st *step) fail(format string, args ...any) {
	st.said = append(st.said, text.Literal(text.Bad, format, args...))
}

func (st *step) refused(err error, c call) { st.fail("%s", st.explain(err, c)) }

// explain gives Azure's name for an error, its cause, and the cure.
func (st *step) explain(err error, c call) string {
	cause, service := model.CauseOf(err), c.op.Service()
	if st.exists(c.entity) {
		c.entity = st.Entity(c.entity.Name) // with its present settings
	}
	switch reason := errors.Unwrap(err); {
	case cause.Unauthorized():
		return st.explainAccess(cause, c)
	case cause == model.ServiceDown && service == model.Storage:
		return "The call fails: Storage is down until " + clock(st.downTill[service]) + ". Wait, and try again."
	case cause == model.ServiceDown: // SB-ERR-10
		return "ServiceCommunicationProblem: Service Bus is down until " + clock(max(st.downTill[service], st.Now())) +
			". Wait, and try again."
	case reason != nil:
		return explainManagement(cause, reason, c)
	case cause == model.InvalidOperation || cause == model.PartitionKeyMismatch:
		return model.InvalidOperation.String() + ": " + st.explainInvalid(cause, c)
	}
	return cause.String() + ": " + st.explainCause(cause, c)
}

func explainManagement(cause model.Cause, reason error, c call) string {
	problem := withoutRules(reason.Error())
	if bad, is := errors.AsType[*model.SettingError](reason); is {
		if problem = bad.Problem; bad.Key != model.NameKey && bad.Rule != "SB-TIER-2" {
			problem = bad.Key + ": " + problem
		}
	}
	switch {
	case cause == model.MessagingEntityAlreadyExists && c.op != model.OpManageRule:
		return cause.String() + ": " + c.entity.Name + " exists already. Choose another name, or change it with update."
	case cause == model.InvalidOperation: // The simulator's name for any setting that Azure rejects.
		return "Azure rejects this: " + endSentence(problem)
	}
	return cause.String() + ": " + endSentence(strings.Replace(problem, "no entity", "no queue or topic", 1))
}

func (st *step) explainCause(cause model.Cause, c call) string {
	e := c.entity
	switch cause {
	case model.MessageLockLost, model.SessionLockLost:
		return st.explainLockLost(cause, c)
	case model.MessageNotFound:
		return st.explainNotFound(c)
	case model.MessageSizeExceeded:
		return st.explainSize(c)
	case model.RequestBodyTooLarge:
		s := list(c.numbers) + " is rejected. A Storage message is " + text.Size(model.MaxStorageMessage) + " at most"
		if len(c.sent) > 0 && c.sent[0].Base64 {
			s += ", or " + text.Size(model.MaxBase64Body) + " before Base64 encoding"
		}
		return s + ". Put a large body in a blob, and send the blob's name."
	case model.QuotaExceeded:
		return e.Name + " is full: it holds " + text.Size(e.MaxSize) + " at most. Receive some messages, or raise maxSizeInMegabytes."
	case model.SessionCannotBeLocked:
		return "the session " + quote(*c.session) + " is locked by another receiver. Accept another session, or try again later."
	case model.ServiceTimeout:
		return "no session of " + e.Name + " is free and has a message. Try again later."
	case model.MessagingEntityNotFound, model.QueueNotFound:
		return place(e.Name) + " was deleted."
	case model.MessagingEntityDisabled:
		owner := e.Name
		if e.Kind.IsDeadLetterQueue() {
			owner = e.Parent
		}
		return "the status of " + owner + " does not allow this call. To allow it: update " + owner + " status=Active"
	case model.ServiceBusy:
		spent := "The Premium tier's messaging units are fully used in this second"
		if st.namespace.Tier != model.Premium {
			spent = fmt.Sprintf("The %s tier has %s credits for each second, and too few are left",
				text.Capital(st.namespace.Tier.String()), text.Count(model.CreditsPerSecond))
		}
		return "the call is throttled. " + spent + ". Wait, and try again."
	case model.ServerBusy:
		return "the call is throttled. A Storage queue takes up to " + text.Count(model.QueueRequestsPerSecond) +
			" messages a second. Wait, and try again."
	case model.OutOfRangeQueryParameterValue:
		limits := fmt.Sprintf("count is %d at most", model.MaxMessagesPerGet)
		switch longest := span(model.MaxVisibilityTimeout); c.op {
		case model.OpGetMessages:
			limits += ", and visibilityTimeout is from 1s to " + longest
		case model.OpPutMessage, model.OpUpdateMessage:
			limits = "a message can be invisible for " + longest + " at most"
		}
		return limits + "."
	case model.InvalidQueryParameterValue:
		return "the message would expire before it becomes visible. Make timeToLive longer than the delay."
	}
	return "the call is rejected."
}

func (st *step) explainLockLost(cause model.Cause, c call) string {
	d := c.delivery
	switch {
	case d != nil && d.ended != "":
		return fmt.Sprintf("#%d is %s already, so it has no lock.", d.Number, d.ended)
	case cause == model.SessionLockLost:
		return "the lock on the session expired, or was released. Accept the session again, and renew its lock in time."
	case d != nil && d.LockedUntil > st.Now():
		return fmt.Sprintf("the lock on #%d has ended. Receive the message again.", d.Number)
	}
	return "the lock expired. Renew it, or raise lockDuration."
}

func (st *step) explainNotFound(c call) string {
	switch {
	case c.op == model.OpReceiveDeferred:
		return "no deferred message of " + place(c.entity.Name) + " has that sequence number. Peek to see which are deferred."
	case c.op == model.OpCancelScheduled:
		return list(c.numbers) + " is not scheduled now. A message can be cancelled only before its scheduled time."
	case len(st.Copies(c.numbers[0])) == 0:
		return list(c.numbers) + " is not in " + c.entity.Name + " any more."
	case c.delivery == nil:
		return "the pop receipt of the send is not valid any more, because " + list(c.numbers) + " was received."
	}
	return fmt.Sprintf("the pop receipt %s is not valid any more. Each receive or update of #%d gives a new one, and only the newest works.",
		c.delivery.receipt, c.delivery.Number)
}

func (st *step) explainSize(c call) string {
	tier := st.namespace.Tier
	limit := "A message in the " + text.Capital(tier.String()) + " tier is " + text.Size(c.entity.MaxMessageSize) +
		" at most, with its properties."
	cure := "Use the Premium tier, or put the body in a blob and send the blob's name."
	if tier == model.Premium {
		limit = "A message to " + c.entity.Name + " is " + text.Size(c.entity.MaxMessageSize) + " at most, with its properties."
		cure = "Raise maxMessageSizeInKilobytes, up to " + text.Size(model.MaxPremiumMessage) + ", or put the body in a blob."
	}
	switch len(c.sent) {
	case 0:
		return "the properties or the state are too large."
	case 1:
		return list(c.numbers) + " is rejected. " + limit + " " + cure
	}
	return "the whole batch is rejected. A batch is " + text.Size(tier.MaxBatchSize()) +
		" at most, with all properties. Send smaller batches."
}

func (st *step) explainInvalid(cause model.Cause, c call) string {
	e, sends := c.entity, c.op == model.OpSend
	switch _, inSession := c.client.Session(e.Name); {
	case cause == model.PartitionKeyMismatch:
		return e.Name + " is partitioned, so the messages of a batch or a transaction need one partitionKey. " +
			"That includes those that a transaction settles."
	case sends && e.Kind == model.SubscriptionEntity:
		return "nobody can send to a subscription. Send to its topic, " + e.Parent + "."
	case sends && e.Kind.IsDeadLetterQueue():
		return "nobody can send to a dead-letter queue. Receive a message, and use dead-letter."
	case sends && len(c.sent) > model.MaxBatchCount:
		return "a batch has " + text.Count(model.MaxBatchCount) + " messages at most. Send smaller batches."
	case sends && e.RequiresSession && c.sent[0].Fields.System[filter.SessionID].IsNull():
		return list(c.numbers) + " is rejected. " + e.Name + " requires sessions, so each message needs a sessionId."
	case sends:
		return fmt.Sprintf("an id has %d characters at most, and a partitionKey must equal the sessionId.", model.MaxIDLength)
	case c.delivery != nil:
		return explainInvalidSettlement(c)
	case e.Kind == model.TopicEntity:
		return "nobody can receive from a topic. Receive from one of its subscriptions, such as " +
			cmp.Or(append(st.subscriptionsOf(e.Name), e.Name+"/NAME")...) + "."
	case c.op == model.OpAcceptSession && !e.RequiresSession:
		return place(e.Name) + " does not use sessions. That needs requiresSession=true when it is created."
	case c.op == model.OpAcceptSession:
		return fmt.Sprintf("a sessionId has %d characters at most.", model.MaxIDLength)
	case e.ForwardTo != "":
		return e.Name + " forwards its messages, so nobody can receive from it. Receive from " + e.ForwardTo + "."
	case e.RequiresSession && !inSession:
		return e.Name + " requires sessions. Accept one first: accept " + e.Name + c.client.suffix()
	}
	return "the call is not allowed here."
}

func explainInvalidSettlement(c call) string {
	switch d := c.delivery; {
	case d.LockedUntil == 0:
		return fmt.Sprintf("#%d was received with receive-and-delete, so it is already removed and has no lock.", d.Number)
	case c.op == model.OpDeadLetter && c.entity.Kind.IsDeadLetterQueue():
		return fmt.Sprintf("#%d is in the dead-letter queue already. Complete it, or abandon it.", d.Number)
	case c.op == model.OpRenewLock && c.entity.RequiresSession:
		return "one lock covers a session and all of its messages. Renew that: renew session"
	}
	return "a transaction settles the messages of only one queue or subscription."
}

func (st *step) explainAccess(cause model.Cause, c call) string {
	if c.client == nil {
		c.client = st.actor()
	}
	g, who, name := c.client.grant, c.client.name, "UnauthorizedAccessException" // SB-SAS-6
	if c.op.Service() == model.Storage {
		name = "AuthorizationPermissionMismatch"
		if cause == model.CredentialNotValid {
			name = "AuthenticationFailed"
		}
	}
	switch {
	case cause == model.MissingRight && g.Allows(c.op):
		return fmt.Sprintf("%s: the rights of %s are only for %s.", name, who, g.Scope)
	case cause == model.MissingRight:
		return fmt.Sprintf("%s: %s is not allowed to do this. It needs %s.", name, who, leastRights(c.op))
	case st.Now() < g.Valid.From:
		return fmt.Sprintf("%s: the rights of %s start at %s.", name, who, clock(g.Valid.From))
	case st.Now() >= g.Valid.To:
		return fmt.Sprintf("%s: the rights of %s expired at %s.", name, who, clock(g.Valid.To))
	case c.op.Service() == model.Storage:
		name = "KeyBasedAuthenticationNotPermitted"
	}
	return name + ": access with keys is turned off, so no shared access signature works. Use a role."
}

// leastRights names the smallest role, and the right of a signature, that allow an operation.
func leastRights(op model.Operation) string {
	var least *model.Role
	for _, role := range model.Roles() {
		grant := model.Grant{Role: role.Name, Rights: role.Rights}
		if grant.Allows(op) && (least == nil || bits.OnesCount8(uint8(role.Rights)) < bits.OnesCount8(uint8(least.Rights))) {
			least = &role
		}
	}
	for _, right := range sdk.Rights() {
		if grant := (model.Grant{Rights: right.Rights}); grant.Allows(op) {
			return "the role " + least.Name + ", or a signature with " + right.Name
		}
	}
	return "the role " + least.Name
}

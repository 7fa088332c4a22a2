package story

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// whyDenied says why none of a client's grants lets it make a call on an entity, at a time.
func (r *runStats) whyDenied(client string, grants []model.Grant, on *topology.Entity, op model.Operation, at time.Duration) string {
	why := fmt.Sprintf("%s has no right to %s %s (access)", client, rightVerb(op), on.Name)
	for _, g := range grants {
		name := client + "'s SAS"
		if g.Role != "" {
			name = client + "'s role " + g.Role
		}
		switch {
		case g.Rights == 0 && g.Role != "":
			why = name + " manages resources, and gives no access to messages (access)" // SQ-AUTH-6
		case !g.Allows(op):
		case g.Scope != "" && !strings.HasPrefix(on.Name+"/", g.Scope+"/"):
			why = fmt.Sprintf("%s covers only %s (scope)", name, g.Scope)
		case g.Role == "" && on.Service == model.Storage && !r.Storage.AllowSharedKeyAccess:
			return name + " is signed with an account key, and those are switched off (allowSharedKeyAccess)"
		case g.Role == "" && on.Service == model.ServiceBus && r.ServiceBus.DisableLocalAuth:
			return "the namespace accepts no SAS (disableLocalAuth)"
		case at < g.Valid.From:
			return fmt.Sprintf("%s is not valid before %s (from)", name, units.FormatMoment(g.Valid.From))
		case at >= g.Valid.To:
			return fmt.Sprintf("%s expired at %s (expiresAt)", name, units.FormatMoment(g.Valid.To))
		}
	}
	return why
}

// rightVerb says what an operation needs the right to do.
func rightVerb(op model.Operation) string {
	switch {
	case op == model.OpGetQueueMetadata:
		return "read the metadata of"
	case op == model.OpUpdateMessage:
		return "update messages in"
	case isSend(op):
		return "send to"
	}
	return "receive from"
}

// hasRight reports whether a client has a grant, valid or not, with the right for an operation.
func hasRight(client *model.Client, op model.Operation) bool {
	return client.Access == nil || slices.ContainsFunc(client.Access, func(g model.Grant) bool { return g.Allows(op) })
}

// whyNobodyReceives explains a copy that no consumer can take. A run without until then ends at once, so there is no
// wait whose line could give the reason.
func (r *runStats) whyNobodyReceives(entity *topology.Entity, now time.Duration) (why remark) {
	if entity.Status&model.ReceiveDisabled != 0 {
		return remarkOf(Link{}, entity.Name+" rejects receives (status).", problemIn(entityDisabled, entity))
	}
	for _, c := range slices.Backward(entity.Readers) {
		op := model.OpReceive
		if entity.Service == model.Storage {
			op = model.OpGetMessages
		}
		if c.Host == model.Functions && op == model.OpGetMessages && hasRight(&c.Client, op) {
			op = model.OpGetQueueMetadata
		}
		if hasRight(&c.Client, op) || len(entity.ExternalReaders) > 0 {
			return remark{}
		}
		why = deniedRemark(c, entity)
		why.text = r.whyDenied(c.Name, c.Access, entity, op, now) + ". " + why.text
	}
	return why
}

// deniedRemark is for a message that waits because a consumer's call was refused.
func deniedRemark(c *model.Consumer, entity *topology.Entity) remark {
	sentence := "Nobody can take it without a valid credential with the right to receive (access)."
	if hasQueueTrigger(entity) { // FN-Q-17
		sentence = "The trigger needs the rights to read the queue's metadata, to process and to update messages, " +
			"and to add to the poison queue (access)."
	}
	return remarkOf(accessPage(entity, c.Access), sentence, problem{kind: receiverDenied, entity: entity, consumer: c})
}

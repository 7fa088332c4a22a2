package sandbox

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

func (st *step) showAny() error {
	st.skipWord(0, "message")
	switch {
	case len(st.args) == 0:
		st.say("The time is %s.", clock(st.Now()))
		if len(st.list()) == 0 {
			st.say("There are no queues yet. Create one: create queue orders")
		}
		st.said = append(st.said, st.state(st.list())...)
		return nil
	case st.namesMessage(st.args[0]):
		return st.showMessage()
	}
	e, err := st.target(1)
	if err == nil {
		st.showEntity(e)
	}
	return err
}

func (st *step) sayList(name string, items []string) {
	st.said = append(st.said, text.Para{Text: cmp.Or(strings.Join(items, ", "), "none")}.After(fmt.Sprintf("%-24s", name), text.Faint))
}

func (st *step) showMessage() error {
	numbers, err := st.readNumbers(st.args[:1])
	if err != nil {
		return err
	}
	if len(st.args) == 2 && !st.has("from") {
		st.args, st.settings = st.args[:1], append(st.settings, setting{key: "from", word: st.args[1]})
	}
	if len(numbers) > 1 || len(st.args) > 1 {
		return mistake("show takes one message.")
	}
	copies := st.Copies(numbers[0])
	if len(copies) == 0 {
		st.say("#%d is in no queue: %s.", numbers[0], describeFate(st.messages[numbers[0]-1].fate))
		return nil
	}
	if name, given := st.value("from"); given {
		from, err := st.find(name)
		if err != nil {
			return err
		}
		if copies = keep(copies, func(m *sim.Message) bool { return m.Entity.ID == from.ID }); len(copies) == 0 {
			return cannot("#%d is not in %s.", numbers[0], place(from.Name))
		}
	}
	const mostCopies = 2
	for _, m := range copies[:min(len(copies), mostCopies)] {
		st.showCopy(m)
	}
	if others := len(copies) - mostCopies; others > 0 {
		st.say(agree(others, "There {is|are} %d more {copy|copies}. To see one, add from=%s."), others,
			shortName(copies[mostCopies].Entity.Name))
	}
	return nil
}

func (st *step) showCopy(m *sim.Message) {
	st.say("%s is in %s: %s.", labelOf(m), place(m.Entity.Name), st.describeState(m))
	expires := "never"
	if m.ExpiresAt != model.Never {
		expires = clock(m.ExpiresAt)
	}
	st.sayList("Body", []string{text.Size(int64(len(m.Body)) + m.Padding)})
	count := strconv.FormatInt(m.Fields.DeliveryCount, 10)
	if m.Entity.Service == model.Storage {
		st.sayList("Set by Storage", []string{"DequeueCount: " + count, "InsertedOn: " + clock(m.EnqueuedAt), "ExpiresOn: " + expires})
		return
	}
	st.sayList("System properties", append(systemProperties(m, true),
		"SequenceNumber: "+strconv.FormatInt(m.Fields.SequenceNumber, 10), "DeliveryCount: "+count,
		"EnqueuedTime: "+clock(m.EnqueuedAt), "ExpiresAt: "+expires))
	st.sayList("Application properties", applicationProperties(m))
	if st.isPartitioned(m.Entity.Name) {
		st.say("The top 16 bits of its sequence number name partition %d.", model.PartitionOfSequenceNumber(m.Fields.SequenceNumber))
	}
}

func (w *world) describeState(m *sim.Message) string {
	switch {
	case w.isExpired(m):
		return "expired"
	case m.State == model.Locked:
		return "locked until " + clock(m.LockedUntil)
	case m.Entity.Service == model.Storage && m.State != model.Available:
		return "invisible until " + clock(m.LockedUntil)
	case m.State == model.Scheduled:
		return "scheduled for " + clock(m.EnqueuedAt)
	}
	return groupNames[m.State]
}

// describeFate tells of the event that ended a message.
func describeFate(e model.Event) string {
	var what string
	switch {
	case e.Offer == 0:
		return "its transaction has not committed"
	case e.Cause == model.RolledBack:
		what = "its transaction was rolled back"
	case e.Kind == model.EventSendFail:
		what = "it was rejected"
	case e.Kind == model.EventDuplicate:
		what = "it was dropped as a duplicate"
	case e.Kind == model.EventUnmatched:
		what = "no subscription got it"
	case e.Kind == model.EventExpire:
		what = "it had expired, and was removed"
	case e.Cause == model.FailedOver:
		what = "it was lost in a failover"
	case e.Cause == model.AutoDeletedOnIdle:
		what = "it was deleted with its queue or subscription"
	case e.Cause == model.CancelledBySender:
		what = "it was cancelled"
	case e.From == model.Taken:
		what = "it was received and deleted"
	case e.Kind == model.EventComplete && e.From == model.Locked:
		what = "it was completed"
	default:
		what = "it was deleted"
	}
	return what + " at " + clock(e.At)
}

func (st *step) showEntity(e *model.EntityDefinition) {
	census := st.Census(e.Name)
	switch {
	case e.Service == model.Storage:
		st.say("%s is a Storage queue. Its approximate message count is %s, which includes invisible messages.", e.Name,
			text.Count(census.Total()))
	case e.Kind.IsDeadLetterQueue():
		st.say("%s holds %s.", text.Capital(place(e.Name)), text.Plural(census.Total(), "message"))
	default:
		st.say("%s is a %s, %s.", e.Name, kindName(e.Entity), describeNamespace(st.namespace))
		st.said = append(st.said, text.Para{Text: fillRow(settingsOf(e), 72)}.After("   ", text.Normal))
	}
	for _, r := range st.Rules(e.Name) {
		st.say("Rule %s", describeRule(r.Rule))
	}
	if e.Kind == model.TopicEntity {
		st.say("Subscriptions: %s", cmp.Or(strings.Join(st.subscriptionsOf(e.Name), ", "), "none"))
	}
	messages := st.Contents(e.Name)
	for _, m := range messages[:min(len(messages), peekCount)] {
		st.say("%s: %s", labelOf(m), st.describeState(m))
	}
	if others := len(messages) - peekCount; others > 0 {
		st.say("and %s more", text.Count(others))
	}
}

// settingsOf writes the settings that an entity has in the service, as a command would give them.
func settingsOf(e *model.EntityDefinition) (all []string) {
	values := map[string]string{
		"lockDuration": span(e.LockDuration), "maxDeliveryCount": strconv.Itoa(e.MaxDeliveryCount),
		"requiresSession":                           strconv.FormatBool(e.RequiresSession),
		"deadLetteringOnMessageExpiration":          strconv.FormatBool(e.DeadLetteringOnMessageExpiration),
		"deadLetteringOnFilterEvaluationExceptions": strconv.FormatBool(e.DeadLetteringOnFilterEvaluationExceptions),
		"defaultMessageTimeToLive":                  span(e.DefaultMessageTimeToLive),
		"forwardTo":                                 e.ForwardTo, "forwardDeadLetteredMessagesTo": e.ForwardDeadLetteredMessagesTo,
		"requiresDuplicateDetection": strconv.FormatBool(e.RequiresDuplicateDetection),
		"maxSizeInMegabytes":         strconv.FormatInt(e.MaxSize/model.MB, 10),
		"maxMessageSizeInKilobytes":  strconv.FormatInt(e.MaxMessageSize/model.KB, 10),
	}
	if e.RequiresDuplicateDetection {
		values["duplicateDetectionHistoryTimeWindow"] = span(e.DuplicateDetectionHistoryTimeWindow)
	}
	if e.AutoDeleteOnIdle != 0 {
		values["autoDeleteOnIdle"] = span(e.AutoDeleteOnIdle)
	}
	if e.Partitioned {
		values["enablePartitioning"] = "true"
	}
	for _, k := range entityKeys()[e.Kind] {
		if k.Name == "status" && e.Status != model.Active {
			values[k.Name] = k.Values[e.Status]
		}
		if values[k.Name] != "" {
			all = append(all, k.Name+"="+values[k.Name])
		}
	}
	return all
}

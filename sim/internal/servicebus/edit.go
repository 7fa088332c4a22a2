package servicebus

import (
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/message"
)

// A message's fields belong to its sender. A copy that a rule's action, a forward or a settlement changes gets fields of its own.

// change is what has become of a copy since it was sent. Few copies have one, so it is kept apart.
type change struct {
	edited        *filter.Message // nil: as the sender made it
	firstSequence int64           // the sequence number before it was forwarded, or 0 (SB-FWD-7)
}

func (ns *Namespace) changeOf(id uint32, c *messageCopy) change {
	if c.flags&changed == 0 {
		return change{}
	}
	return *ns.changes.At(id)
}

func (ns *Namespace) edited(id uint32, c *messageCopy) *filter.Message {
	return ns.changeOf(id, c).edited
}

// setChange replaces a copy's change.
func (ns *Namespace) setChange(id uint32, c *messageCopy, to change) {
	if old := ns.edited(id, c); old != nil {
		ns.budget.Remove(budget.EditedCopies, 1)
		ns.budget.Remove(budget.EditedBytes, editedBytes(old))
	}
	c.flags |= changed
	*ns.changes.Ensure(id) = to
	if to.edited != nil {
		ns.budget.Add(budget.EditedCopies, 1)
		ns.budget.Add(budget.EditedBytes, editedBytes(to.edited))
	}
}

func (ns *Namespace) setEdit(id uint32, c *messageCopy, fields *filter.Message) {
	ns.setChange(id, c, change{fields, ns.changeOf(id, c).firstSequence})
}

func editedBytes(fields *filter.Message) int64 {
	sum := budget.PropertyBytes(fields.User)
	for _, encoded := range fields.Encodings {
		sum += int64(len(encoded))
	}
	return sum
}

// cloneFields returns fields that may be changed. An edit is never changed in place, because deliveries share it.
func (ns *Namespace) cloneFields(m message.ID, edited *filter.Message) *filter.Message {
	if edited != nil {
		return edited.Clone()
	}
	fields := &filter.Message{}
	ns.messages.Describe(m, fields)
	return fields
}

// setProperties adds user properties, in the place of any that have the same name.
func setProperties(fields *filter.Message, properties ...filter.Property) {
	last := make(map[string]int, len(properties))
	for i, p := range properties {
		last[p.Name] = i + 1
	}
	fields.User = slices.DeleteFunc(fields.User, func(old filter.Property) bool { return last[old.Name] != 0 })
	for i, p := range properties {
		if last[p.Name] == i+1 {
			fields.User = append(fields.User, p)
		}
	}
}

func (ns *Namespace) sessionID(m message.ID, edited *filter.Message) (string, bool) {
	if edited == nil {
		return ns.messages.SessionID(m)
	}
	id := edited.Routed(filter.SessionID)
	return id.Text(), !id.IsNull()
}

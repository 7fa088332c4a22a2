package watch

import (
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// How much of a message is kept, in bytes.
const (
	maxBodyKept       = 1024
	maxValueKept      = 512
	maxPropertiesKept = 4096
)

// content is what is kept of a message's properties and body. It shares no memory with the message, which may be 100 MB.
type content struct {
	service        model.Service
	system         [filter.FieldCount]string
	sequenceNumber int64
	enqueuedTime   time.Time
	scheduledTime  time.Time
	timeToLive     time.Duration

	user        []property
	userLeftOut int
	// The two properties of a dead letter, which are kept even if others are left out.
	reason, description string

	body     string // its start
	bodySize int64
}

type property struct {
	name, value string
	kind        filter.Kind
}

// startOf copies at most so many bytes, and never a part of a character.
func startOf(s string, most int) string {
	if len(s) <= most {
		return strings.Clone(s)
	}
	for i := 1; i < utf8.UTFMax && !utf8.RuneStart(s[most]); i++ {
		most--
	}
	return strings.Clone(s[:most])
}

func shortValue(s string) string {
	if len(s) > maxValueKept {
		return startOf(s, maxValueKept) + "…"
	}
	return strings.Clone(s)
}

func contentOf(stored *model.StoredCopy, service model.Service) *content {
	fields := &stored.Fields
	c := &content{
		service: service, sequenceNumber: fields.SequenceNumber, enqueuedTime: fields.EnqueuedTime,
		scheduledTime: fields.ScheduledEnqueueTime, timeToLive: fields.TimeToLive,
		body: startOf(stored.Body, maxBodyKept), bodySize: stored.BodySize,
	}
	for i, value := range fields.System {
		c.system[i] = shortValue(value.Text())
	}
	const overhead = 40 // of a property in memory
	room := maxPropertiesKept
	for _, p := range fields.User {
		switch {
		case p.Name == model.DeadLetterReasonProperty:
			c.reason = shortValue(p.Value.Text())
		case p.Name == model.DeadLetterDescriptionProperty:
			c.description = shortValue(p.Value.Text())
		case room <= 0:
			c.userLeftOut++
		default:
			kept := property{shortValue(p.Name), shortValue(p.Value.Text()), p.Value.Kind()}
			c.user, room = append(c.user, kept), room-len(kept.name)-len(kept.value)-overhead
		}
	}
	return c
}

func (c *content) deadLetterReason() string {
	if c.reason != "" && c.description != "" {
		return c.reason + " (" + c.description + ")"
	}
	return c.reason + c.description
}

// bodyText is the start of the body, in hex if it is not text.
func (c *content) bodyText() (_ string, isHex bool) {
	if utf8.ValidString(c.body) && !strings.Contains(c.body, "\x00") {
		return c.body, false
	}
	return hex.EncodeToString([]byte(c.body[:min(len(c.body), maxBodyKept/4)])), true
}

// mentions reports whether a property or the body has some text in it, which is in lower case.
func (c *content) mentions(lower string) bool {
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), lower) }
	return has(c.body) || has(c.reason) || has(c.description) || slices.ContainsFunc(c.system[:], has) ||
		slices.ContainsFunc(c.user, func(p property) bool { return has(p.name + "=" + p.value) })
}

// systemProperties lists those that are set, under the names of .NET's SDKs.
func (c *content) systemProperties() (all []property) {
	add := func(name, value string) {
		if value != "" {
			all = append(all, property{name: name, value: value})
		}
	}
	date := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format("2006-01-02 15:04:05.000 UTC")
	}
	hasTimeToLive := c.timeToLive > 0 && c.timeToLive != model.Never
	if c.service == model.Storage {
		add("InsertedOn", date(c.enqueuedTime))
		if hasTimeToLive && !c.enqueuedTime.IsZero() {
			add("ExpiresOn", date(c.enqueuedTime.Add(c.timeToLive)))
		}
		return all
	}
	for field, value := range c.system {
		switch field := filter.Field(field); field {
		case filter.MessageID: // The record has it.
		case filter.Label:
			add("Subject", value)
		default:
			add(field.String(), value)
		}
	}
	if c.sequenceNumber != 0 {
		add("SequenceNumber", filter.Int(c.sequenceNumber).Text())
	}
	add("EnqueuedTime", date(c.enqueuedTime))
	add("ScheduledEnqueueTime", date(c.scheduledTime))
	if hasTimeToLive {
		add("TimeToLive", text.Duration(c.timeToLive))
	}
	add(model.DeadLetterReasonProperty, c.reason)
	add(model.DeadLetterDescriptionProperty, c.description)
	return all
}

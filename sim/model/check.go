package model

import (
	"fmt"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/units"
)

// NameKey is the Key of a [SettingError] about the name of an entity or a rule.
const NameKey = "name"

// SettingError is a name or a setting that Azure refuses.
type SettingError struct {
	Key     string // as a scenario file spells it, such as lockDuration; or NameKey
	Rule    string // the id of Azure's rule, such as SB-CFG-1
	Problem string // what is wrong, without a fix
}

func (e *SettingError) Error() string { return e.Key + ": " + e.Problem + " (" + e.Rule + ")" }

// SettingErrors is everything that one check has found. [errors.AsType] gives the first [SettingError].
type SettingErrors []*SettingError

func (all SettingErrors) Error() string {
	texts := make([]string, len(all))
	for i, e := range all {
		texts[i] = e.Error()
	}
	return strings.Join(texts, "; ")
}

// Unwrap lists the errors.
func (all SettingErrors) Unwrap() []error {
	errs := make([]error, len(all))
	for i, e := range all {
		errs[i] = e
	}
	return errs
}

// CheckQueue checks the name and settings of a queue of either service. The error is a [SettingErrors].
//
// Like the other checks, it looks at one entity. Whether a name is free, whether the target of forwardTo exists and
// fits, and how many entities and rules there are, is for the caller to check.
func (n *Namespace) CheckQueue(q *Queue) error {
	c := checker{namespace: n}
	switch q.Service {
	case ServiceBus:
		c.entityName(q.Name)
		c.common(&q.CommonSettings)
		c.sending(&q.SendSettings)
		c.receiving(&q.ReceiveSettings)
	case Storage:
		c.storageQueueName(q.Name)
		if *q != (Queue{Name: q.Name, Service: Storage}) {
			c.add("service", "SQ-QUEUE-5", "Storage queues have no settings")
		}
	default:
		c.add("service", "SQ-QUEUE-5", "a queue belongs to Service Bus or to Storage")
	}
	return c.err()
}

// CheckTopic checks a topic's name and settings, but not its subscriptions. The error is a [SettingErrors].
func (n *Namespace) CheckTopic(t *Topic) error {
	c := checker{namespace: n}
	c.entityName(t.Name)
	c.feature("topics", "topics", true)
	if t.Status == ReceiveDisabled {
		c.add("status", "SB-CFG-12", "nobody receives from a topic, so it cannot be ReceiveDisabled")
	}
	c.common(&t.CommonSettings)
	c.sending(&t.SendSettings)
	return c.err()
}

// CheckSubscription checks a subscription's name and settings, and each of its rules. The error is a [SettingErrors].
func (n *Namespace) CheckSubscription(s *Subscription) error {
	c := checker{namespace: n}
	c.shortName("subscription", s.Name)
	if s.Status == SendDisabled {
		c.add("status", "SB-CFG-12", "nobody sends to a subscription, so it cannot be SendDisabled")
	}
	c.common(&s.CommonSettings)
	c.receiving(&s.ReceiveSettings)
	for i := range s.Rules {
		c.rule(&s.Rules[i])
	}
	return c.err()
}

// CheckRule checks that a rule has a good name and a filter. The error is a [SettingErrors].
func (n *Namespace) CheckRule(r *Rule) error {
	c := checker{namespace: n}
	c.rule(r)
	return c.err()
}

// CheckFeature refuses, on the Basic tier, a feature that only Standard and Premium have: topics, sessions, duplicate
// detection, autoforwarding or transactions (SB-TIER-2). Key is the setting that asks for it. The error is a [SettingErrors].
func (n *Namespace) CheckFeature(key, feature string) error {
	c := checker{namespace: n}
	c.feature(key, feature, true)
	return c.err()
}

// TakesSends reports whether a client can send to an entity of this kind through a broker (SB-SEND-1).
func (k EntityKind) TakesSends() bool {
	return k == QueueEntity || k == TopicEntity || k == PoisonEntity
}

// IsDeadLetterQueue is true of a transfer dead-letter queue too.
func (k EntityKind) IsDeadLetterQueue() bool {
	return k == DeadLetterEntity || k == TransferDeadLetterEntity
}

// checker collects the errors of one check.
type checker struct {
	namespace *Namespace
	errs      SettingErrors
}

func (c *checker) add(key, rule, format string, args ...any) {
	c.errs = append(c.errs, &SettingError{key, rule, fmt.Sprintf(format, args...)})
}

func (c *checker) err() error {
	if len(c.errs) == 0 {
		return nil
	}
	return c.errs
}

func (c *checker) feature(key, feature string, used bool) {
	if used && c.namespace.Tier == Basic {
		c.add(key, "SB-TIER-2", "the Basic tier has no %s", feature)
	}
}

func (c *checker) duration(key string, d time.Duration, allowed Range[time.Duration]) {
	if !allowed.Contains(d) {
		c.add(key, allowed.Rule, "%s is out of the range %s to %s",
			units.FormatDuration(d), units.FormatDuration(allowed.Min), units.FormatDuration(allowed.Max))
	}
}

func (c *checker) common(s *CommonSettings) {
	const key = "defaultMessageTimeToLive"
	c.duration(key, s.DefaultMessageTimeToLive, TimeToLiveRange)
	if longest := c.namespace.Tier.MaxTimeToLive(); s.DefaultMessageTimeToLive > longest {
		c.add(key, "SB-CFG-3", "the Basic tier keeps a message for %s at most", units.FormatDuration(longest))
	}
	if s.AutoDeleteOnIdle != 0 {
		c.feature("autoDeleteOnIdle", "autoDeleteOnIdle", s.AutoDeleteOnIdle != Never)
		c.duration("autoDeleteOnIdle", s.AutoDeleteOnIdle, AutoDeleteOnIdleRange)
	}
	if s.Status > Disabled {
		c.add("status", "SB-CFG-12", "there is no status %d", s.Status)
	}
}

func (c *checker) sending(s *SendSettings) {
	c.feature("requiresDuplicateDetection", "duplicate detection", s.RequiresDuplicateDetection)
	c.duration("duplicateDetectionHistoryTimeWindow", s.DuplicateDetectionHistoryTimeWindow, DuplicateDetectionWindowRange)
	if c.namespace.Tier == Premium {
		c.premiumSizes(s)
	} else {
		c.standardSizes(s)
	}
}

const sizeKey, messageSizeKey = "maxSizeInMegabytes", "maxMessageSizeInKilobytes"

func (c *checker) premiumSizes(s *SendSettings) {
	mode := c.namespace.Geo.Mode
	switch {
	case s.MaxMessageSize < DefaultPremiumMessage || s.MaxMessageSize > MaxPremiumMessage:
		c.add(messageSizeKey, "SB-TIER-4", "%d is out of Premium's range", s.MaxMessageSize/KB)
	case s.MaxMessageSize > MaxReplicatedMessage && (mode == Synchronous || mode == Asynchronous):
		c.add(messageSizeKey, "SB-GEO-8", "Geo-Replication does not carry messages above %d MB", MaxReplicatedMessage/MB)
	}
	if s.MaxSize < MinEntitySize || s.MaxSize > MaxPremiumEntitySize {
		c.add(sizeKey, "SB-TIER-6", "the premium tier has no size of %d MB", s.MaxSize/MB)
	}
}

func (c *checker) standardSizes(s *SendSettings) {
	switch {
	case s.MaxMessageSize > MaxStandardMessage:
		c.add(messageSizeKey, "SB-TIER-4", "only Premium takes messages above %d KB", MaxStandardMessage/KB)
	case s.MaxMessageSize < MaxStandardMessage:
		c.add(messageSizeKey, "SB-TIER-4", "only Premium can change the limit of %d KB", MaxStandardMessage/KB)
	}
	partitions := int64(1)
	if s.Partitioned {
		partitions = StandardPartitions
	}
	if size := s.MaxSize / partitions; size < MinEntitySize || size > MaxStandardEntitySize || s.MaxSize%(partitions*GB) != 0 {
		c.add(sizeKey, "SB-TIER-6", "the %s tier has no size of %d MB", c.namespace.Tier, size/MB)
	}
}

func (c *checker) receiving(s *ReceiveSettings) {
	c.duration("lockDuration", s.LockDuration, LockDurationRange)
	if allowed := MaxDeliveryCountRange; !allowed.Contains(s.MaxDeliveryCount) {
		c.add("maxDeliveryCount", allowed.Rule, "%d is out of the range %d to %d", s.MaxDeliveryCount, allowed.Min, allowed.Max)
	}
	c.feature("requiresSession", "sessions", s.RequiresSession)
	if s.RequiresSession && s.ForwardTo != "" {
		c.add("forwardTo", "SB-FWD-5", "an entity with sessions cannot forward")
	}
	c.feature("forwardTo", "autoforwarding", s.ForwardTo != "")
	c.feature("forwardDeadLetteredMessagesTo", "autoforwarding", s.ForwardDeadLetteredMessagesTo != "")
}

func (c *checker) rule(r *Rule) {
	if !strings.EqualFold(r.Name, DefaultRuleName) {
		c.shortName("rule", r.Name)
	}
	if r.Filter == nil || r.Filter.String() == "" { // The zero Filter was never compiled.
		c.add("sql", "SB-TOP-2", "a rule needs a filter")
	}
}

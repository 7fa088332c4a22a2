package servicebus

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
)

// statement is a line of a script: a verb, names, and key=value settings. Reading one uses it up, so that a misspelt one
// is left over.
type statement struct {
	t        *testing.T
	verb     string
	names    []string
	settings map[string]string
}

func newStatement(t *testing.T, verb string, args []datadriven.CmdArg) *statement {
	s := &statement{t: t, verb: verb, settings: map[string]string{}}
	for _, arg := range args {
		if arg.Vals == nil {
			s.names = append(s.names, arg.Key)
		} else {
			s.settings[arg.Key] = strings.Join(arg.Vals, ",")
		}
	}
	return s
}

func (s *statement) take(key string) (string, bool) {
	text, given := s.settings[key]
	delete(s.settings, key)
	return text, given
}

func (s *statement) word(key, otherwise string) string {
	if text, given := s.take(key); given {
		return text
	}
	return otherwise
}

func (s *statement) is(key string) bool { return s.word(key, "false") == "true" }

// number reads a count, or a size such as 256KB.
func (s *statement) number(key string, otherwise int64) int64 {
	text, unit := s.word(key, strconv.FormatInt(otherwise, 10)), int64(1)
	for suffix, bytes := range map[string]int64{"KB": model.KB, "MB": model.MB} {
		if digits, found := strings.CutSuffix(text, suffix); found {
			text, unit = digits, bytes
		}
	}
	n, err := strconv.ParseInt(text, 10, 64)
	require.NoError(s.t, err)
	return n * unit
}

func (s *statement) duration(key string, otherwise time.Duration) time.Duration {
	d, err := time.ParseDuration(s.word(key, otherwise.String()))
	require.NoError(s.t, err)
	return d
}

func oneOf[T comparable](s *statement, key string, options map[string]T) T {
	text, given := s.take(key)
	if given {
		require.Contains(s.t, options, text)
	}
	return options[text]
}

// declare reads a namespace and, one a line, its entities, with Azure's names for the settings.
//
//	queue NAME      topic NAME      subscription NAME      rule NAME: FILTER [=> ACTION]      send-via ENTITY
//
// A subscription belongs to the topic above it and a rule to the subscription above it, where it replaces $Default.
func declare(s *statement, lines string) *model.Scenario {
	scenario := &model.Scenario{ServiceBus: model.Namespace{
		Tier:           oneOf(s, "tier", map[string]model.Tier{"basic": model.Basic, "premium": model.Premium}),
		MessagingUnits: int(s.number("messagingUnits", 1)), Partitions: int(s.number("premiumMessagingPartitions", 1)),
		Geo: model.Geo{Lag: s.duration("lag", 0), Mode: oneOf(s, "geo", map[string]model.GeoMode{
			"disaster-recovery": model.DisasterRecovery, "synchronous": model.Synchronous, "asynchronous": model.Asynchronous,
		})},
	}}
	var topic *model.Topic
	var subscription *model.Subscription
	var rules []model.Rule
	for line := range strings.SplitSeq(lines, "\n") {
		if text, isRule := strings.CutPrefix(strings.TrimSpace(line), "rule "); isRule {
			name, text, _ := strings.Cut(text, ": ")
			sql, action, _ := strings.Cut(text, " => ")
			rules = append(rules, newRule(s.t, name, sql, action))
			subscription.Rules = rules
			continue
		}
		verb, args, err := datadriven.ParseLine(strings.TrimSpace(line))
		require.NoError(s.t, err)
		switch e := newStatement(s.t, verb, args); verb {
		case "queue":
			scenario.Queues = append(scenario.Queues, model.Queue{
				Name: e.names[0], CommonSettings: e.common(), SendSettings: e.sending(), ReceiveSettings: e.receiving(),
			})
			require.Empty(s.t, e.settings)
		case "topic":
			scenario.Topics = append(scenario.Topics, model.Topic{
				Name: e.names[0], CommonSettings: e.common(), SendSettings: e.sending(),
			})
			topic = &scenario.Topics[len(scenario.Topics)-1]
			require.Empty(s.t, e.settings)
		case "subscription":
			topic.Subscriptions = append(topic.Subscriptions, e.subscription())
			subscription, rules = &topic.Subscriptions[len(topic.Subscriptions)-1], nil
			require.Empty(s.t, e.settings)
		default:
			require.Equal(s.t, "send-via", verb)
			scenario.Consumers = append(scenario.Consumers, model.Consumer{From: e.names[0], EnableCrossEntityTransactions: true})
		}
	}
	return scenario
}

func (s *statement) subscription() model.Subscription {
	sub := model.Subscription{Name: s.names[0], CommonSettings: s.common(), ReceiveSettings: s.receiving()}
	sub.DeadLetteringOnFilterEvaluationExceptions = s.word("deadLetteringOnFilterEvaluationExceptions", "true") == "true"
	if s.word("rules", "") != "none" {
		sub.Rules = []model.Rule{newRule(s.t, "$Default", "", "")}
	}
	return sub
}

func (s *statement) common() model.CommonSettings {
	return model.CommonSettings{
		DefaultMessageTimeToLive: s.duration("defaultMessageTimeToLive", defaultCommon.DefaultMessageTimeToLive),
		Status: oneOf(s, "status", map[string]model.Status{
			"Disabled": model.Disabled, "SendDisabled": model.SendDisabled, "ReceiveDisabled": model.ReceiveDisabled,
		}),
	}
}

func (s *statement) sending() model.SendSettings {
	return model.SendSettings{
		MaxSize:                    s.number("maxSize", defaultSending.MaxSize),
		MaxMessageSize:             s.number("maxMessageSize", defaultSending.MaxMessageSize),
		Partitioned:                s.is("enablePartitioning"),
		RequiresDuplicateDetection: s.is("requiresDuplicateDetection"),
		DuplicateDetectionHistoryTimeWindow: s.duration("duplicateDetectionHistoryTimeWindow",
			defaultSending.DuplicateDetectionHistoryTimeWindow),
	}
}

func (s *statement) receiving() model.ReceiveSettings {
	return model.ReceiveSettings{
		LockDuration:                     s.duration("lockDuration", defaultReceiving.LockDuration),
		MaxDeliveryCount:                 int(s.number("maxDeliveryCount", int64(defaultReceiving.MaxDeliveryCount))),
		DeadLetteringOnMessageExpiration: s.is("deadLetteringOnMessageExpiration"),
		RequiresSession:                  s.is("requiresSession"),
		ForwardTo:                        s.word("forwardTo", ""),
		ForwardDeadLetteredMessagesTo:    s.word("forwardDeadLetteredMessagesTo", ""),
	}
}

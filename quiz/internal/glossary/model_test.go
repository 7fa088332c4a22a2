package glossary

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// statement puts a figure in the place of each underscore.
func statement(format string, figures ...string) string {
	for _, figure := range figures {
		format = strings.Replace(format, "_", figure, 1)
	}
	return format
}

func seconds(d time.Duration) string { return text.Plural(int(d/time.Second), "second") }
func minutes(d time.Duration) string { return text.Plural(int(d/time.Minute), "minute") }
func days(d time.Duration) string    { return text.Plural(int(d/(24*time.Hour)), "day") }

// The model's figures, as the glossary writes them.
var (
	standard = model.DefaultNamespace()
	premium  = model.Namespace{Tier: model.Premium, MessagingUnits: 1}

	standardMessage, premiumMessage = text.Size(model.MaxStandardMessage), text.Size(model.MaxPremiumMessage)
	storageMessage, base64Body      = text.Size(model.MaxStorageMessage), text.Size(model.MaxBase64Body)
	largestQueue, header            = text.Size(model.MaxPremiumEntitySize), text.Size(model.MaxHeaderSize)
	lock, longestLock               = minutes(model.DefaultLockDuration), minutes(model.MaxLockDuration)
	visibility, longestVisibility   = seconds(model.DefaultVisibilityTimeout), days(model.MaxVisibilityTimeout)
	deliveries, dequeues            = text.Count(model.DefaultMaxDeliveryCount), text.Count(model.FunctionsMaxDequeueCount)
	storageLife, basicLife          = days(model.DefaultStorageTimeToLive), days(model.MaxBasicTimeToLive)
	perGet, renewal                 = text.Count(model.MaxMessagesPerGet), minutes(model.DefaultMaxAutoLockRenewalDuration)
	window                          = minutes(standard.DefaultQueue("q").DuplicateDetectionHistoryTimeWindow)
	windowRange                     = seconds(model.MinDuplicateDetectionWindow) + " to " + days(model.MaxDuplicateDetectionWindow)
)

func retries(service model.Service) string {
	retry := model.DotNet.DefaultRetry(service)
	return fmt.Sprintf("%d retries by default. Each try may take %s", retry.MaxRetries, seconds(retry.TryTimeout))
}

func TestTheEntriesGiveTheModelsFigures(t *testing.T) {
	count := text.Count[int]
	// Each has the term, and then what its texts for Service Bus and for Storage queues say.
	for _, c := range [][3]string{
		{"queue", statement("Up to _ queues", count(standard.MaxEntities()))},
		{"namespace", statement("on Premium, _ for each", count(premium.MaxEntities()))},
		{"message", statement("_ on Basic and Standard, and _", standardMessage, premiumMessage), storageMessage},
		{"message size", statement("_ on Basic and Standard. On Premium, _ by default, and up to _",
			standardMessage, text.Size(model.DefaultPremiumMessage), premiumMessage),
			statement("_. With Base64 encoding, that is _", storageMessage, base64Body)},
		{"queue size", statement("_ by default. Up to _ on Basic and Standard, or _ with partitions. Up to _ on Premium",
			text.Size(standard.DefaultQueue("q").MaxSize), text.Size(model.MaxStandardEntitySize),
			text.Size(model.MaxStandardEntitySize*model.StandardPartitions), largestQueue)},
		{"backlog", largestQueue, largestQueue},
		{"choosing a service", storageMessage, largestQueue},
		{"tier", premiumMessage},
		{"long polling", seconds(model.DotNet.DefaultRetry(model.ServiceBus).TryTimeout)},
		{"processor", renewal},
		{"renew", renewal},
		{"peek", count(model.MaxPeekCount), perGet},
		{"peek-lock", statement("_ by default, and _ at most", lock, longestLock)},
		{"lock", statement("_ by default, and _ at most", lock, longestLock)},
		{"lock duration", statement("_ by default, and _ at most", lock, longestLock),
			statement("_ by default, and _ at most", visibility, longestVisibility)},
		{"visibility timeout", "", statement("_ by default, and _ at most", visibility, longestVisibility)},
		{"update message", "", "0 to " + longestVisibility},
		{"redelivery", deliveries + " deliveries"},
		{"delivery count", deliveries + " by default"},
		{"dequeue count", deliveries + " by default"},
		{"dead-letter queue", deliveries + " failed deliveries"},
		{"poison message", deliveries + " deliveries", dequeues + " tries"},
		{"poison queue", "", dequeues + " failed tries"},
		{"trigger", deliveries + " deliveries", dequeues + " failed tries"},
		{"session", count(model.DefaultMaxConcurrentSessions) + " sessions"},
		{"session state", statement("_ on Standard, and _", standardMessage, premiumMessage)},
		{"topic", count(model.MaxSubscriptions)},
		{"subscription", count(model.MaxSubscriptions)},
		{"autoforwarding", count(model.MaxForwardHops) + " hops"},
		{"filter", statement("_ SQL filters and _ correlation", count(model.MaxSQLFilters), count(model.MaxCorrelationFilters))},
		{"SQL filter", count(model.MaxSQLFilters) + " for each topic"},
		{"correlation filter", count(model.MaxCorrelationFilters)},
		{"system properties", header},
		{"application properties", header + " for all"},
		{"MessageId", count(model.MaxIDLength)},
		{"duplicate detection", statement("_ by default, and can be _", window, windowRange)},
		{"transaction", count(model.MaxTransactionMessages) + " messages"},
		{"time to live", basicLife, storageLife + " by default"},
		{"scheduled message", "", longestVisibility},
		{"auto-delete on idle", minutes(model.MinAutoDeleteOnIdle)},
		{"batch", statement("_; on Premium, _",
			text.Size(model.Standard.MaxBatchSize()), text.Size(model.Premium.MaxBatchSize())), perGet},
		{"messaging unit", statement("or _ messaging units", count(model.MaxUnitsPerPartition))},
		{"partition", statement("has _. On Premium, you choose 1, 2 or _",
			count(model.StandardPartitions), count(model.MaxPremiumPartitions))},
		{"retry policy", retries(model.ServiceBus), retries(model.Storage)},
		{"Base64", "", statement("_ of data fills a message of _", base64Body, storageMessage)},
		{"host.json", statement("`maxConcurrentCalls` _ for each core, `maxConcurrentSessions` _",
			count(model.FunctionsCallsPerCore), count(model.DefaultMaxConcurrentSessions)),
			statement("`batchSize` _ (_ at most), `newBatchThreshold` _ for each core, `maxDequeueCount` _, `maxPollingInterval` _",
				count(model.FunctionsBatchSize), perGet, count(model.FunctionsNewBatchThreshold(model.FunctionsBatchSize, 1)),
				dequeues, minutes(model.FunctionsMaxPollingInterval))},
	} {
		e := entry(t, c[0])
		assert.Contains(t, e.serviceBus.english, c[1], e.Term)
		assert.Contains(t, e.storageQueue.english, c[2], e.Term)
	}
	assert.Contains(t, entry(t, "Storage queue").limits.english, statement(
		"_. By default it lives for _, and a receive hides it for _. One receive returns up to _",
		storageMessage, storageLife, visibility, perGet))
}

func TestTheCheatSheetGivesTheModelsFigures(t *testing.T) {
	sections, err := loadSections()
	require.NoError(t, err)
	var rows []string
	for _, s := range sections {
		for _, r := range s.rows {
			rows = append(rows, r.english)
		}
	}
	assert.Subset(t, rows, []string{
		statement("Message size | _; Premium _, up to _ | _ (_ of data in Base64)",
			standardMessage, text.Size(model.DefaultPremiumMessage), premiumMessage, storageMessage, base64Body),
		statement("Queue size | Up to _ | Far more than _", largestQueue, largestQueue),
		statement("Batches | Send and receive | Receive only, up to _", perGet),
		statement("Delayed delivery | Scheduled message | Up to _", longestVisibility),
		statement("Lock duration | _ | _", lock, longestLock),
		statement("Max delivery count | _ | Cannot be turned off", deliveries),
		statement("Time to live | Unlimited | _ on Basic", basicLife),
		statement("Duplicate detection window | _ | _", window, windowRange),
		statement("Processor's lock renewal | _ | -", renewal),
		statement("Visibility timeout | _ | _", visibility, longestVisibility),
		statement("Time to live | _ | None; -1 never expires", storageLife),
		statement("Messages in one receive | 1 | _", perGet),
		statement("Functions: `batchSize` | _ | _", text.Count(model.FunctionsBatchSize), perGet),
		statement("Functions: `maxDequeueCount` | _ | -", dequeues),
	})
}

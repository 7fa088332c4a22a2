package admin_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

var (
	commonDefaults = []string{
		"DefaultMessageTimeToLive", unlimited, "AutoDeleteOnIdle", unlimited, "Status", "Active", "EnableBatchedOperations", "true",
	}
	sendDefaults = []string{
		"MaxSizeInMegabytes", "1024", "MaxMessageSizeInKilobytes", "256", "RequiresDuplicateDetection", "false",
		"DuplicateDetectionHistoryTimeWindow", "PT10M", "EnablePartitioning", "false", "EnableExpress", "false",
	}
	receiveDefaults = []string{
		"LockDuration", "PT1M", "MaxDeliveryCount", "10", "RequiresSession", "false", "DeadLetteringOnMessageExpiration", "false",
	}
	commonChanges = []string{
		"DefaultMessageTimeToLive", "P1DT2H3M4.5S", "AutoDeleteOnIdle", "P7D", "Status", "Disabled", "EnableBatchedOperations", "false",
		"UserMetadata", "&lt;ก&amp;&gt;",
	}
	sendChanges = []string{
		"MaxSizeInMegabytes", "5120", "DuplicateDetectionHistoryTimeWindow", "PT20S", "EnableExpress", "true", "SupportOrdering", "false",
	}
	receiveChanges = []string{
		"LockDuration", "PT5M", "MaxDeliveryCount", "1", "DeadLetteringOnMessageExpiration", "true",
		"ForwardTo", "https://elsewhere/ORDERS", "ForwardDeadLetteredMessagesTo", "sb://contoso.servicebus.windows.net/orders",
	}
)

func TestAnEntityIsCreatedReadUpdatedAndDeleted(t *testing.T) {
	const onRuleError = "DeadLetteringOnFilterEvaluationExceptions"
	for _, c := range []struct {
		kind, path, title string
		defaults, changes []string
	}{
		{"Queue", "/eu/Jobs", "eu/Jobs", slices.Concat(sendDefaults, receiveDefaults), slices.Concat(sendChanges, receiveChanges)},
		{"Topic", "/News", "News", sendDefaults, sendChanges},
		{
			"Subscription", "/sales/Subscriptions/Apac", "Apac", slices.Concat(receiveDefaults, []string{onRuleError, "true"}),
			slices.Concat(receiveChanges, []string{onRuleError, "false"}),
		},
	} {
		t.Run(c.kind, func(t *testing.T) {
			f := newTopicFixture(t)
			defaults := slices.Concat(commonDefaults, c.defaults, []string{"title", c.title, "id", base + c.path})
			changes := slices.Concat(commonChanges, c.changes)
			f.update(c.path, c.kind, "").isError(t, http.StatusNotFound, "Not Found")
			f.put(c.path, c.kind, "").has(t, http.StatusCreated, defaults...)
			f.put(strings.ToUpper(c.path), c.kind, "").isError(t, http.StatusConflict, "SubCode=40900")
			f.update(c.path, c.kind, elements(changes...)).has(t, http.StatusOK, changes...)

			read := f.get(strings.ToLower(c.path) + "/?api-version=2021-05&enrich=false")
			read.has(t, http.StatusOK, changes...)
			assert.Contains(t, read.body, "<"+c.kind+`Description xmlns="http://schemas.microsoft.com/netservices/2010/10/servicebus/connect"`)
			f.do(http.MethodPut, c.path, read.body, "If-Match", "*").has(t, http.StatusOK, changes...)

			reset := f.update(c.path, c.kind, "")
			reset.has(t, http.StatusOK, defaults...)
			assert.NotRegexp(t, "Forward|UserMetadata", reset.body)
			f.do(http.MethodDelete, c.path, "").has(t, http.StatusOK)
			f.do(http.MethodDelete, c.path, "").isError(t, http.StatusNotFound, "Not Found")
		})
	}
}

func TestAPathNamesOneKindOfEntity(t *testing.T) {
	f := newTopicFixture(t)
	f.create("/sales/audit", "Queue")
	all := token("", "manage")
	for _, path := range []string{"/missing", "/sales/emea", "/orders/$DeadLetterQueue"} {
		f.get(path).isNoEntity(t) // SB-CFG-18
		f.do(http.MethodDelete, path, "", "Authorization", all).isError(t, http.StatusNotFound, "no queue or topic")
	}
	for _, path := range []string{"/sales/Subscriptions/audit", "/orders/Subscriptions/$DeadLetterQueue", "/missing/Subscriptions/a"} {
		f.do(http.MethodGet, path, "", "Authorization", all).isError(t, http.StatusNotFound, "no subscription")
		f.do(http.MethodDelete, path, "", "Authorization", all).isError(t, http.StatusNotFound, "no subscription")
	}
	f.get("/orders/Subscriptions").isError(t, http.StatusNotFound, "no topic")
	f.update("/orders", "Topic", "").isError(t, http.StatusNotFound, "no topic")
	f.do(http.MethodDelete, "/sales", "").has(t, http.StatusOK)
	f.get("/sales/Subscriptions/emea").isError(t, http.StatusNotFound, "no subscription")
	f.get("/sales/audit").has(t, http.StatusOK, "title", "sales/audit")
}

func TestAPartitionedEntityHas16TimesTheSize(t *testing.T) { // SB-TIER-6
	f := newFixture(t)
	created := f.create("/orders", "Queue", "MaxSizeInMegabytes", "4096", "EnablePartitioning", "true")
	created.has(t, http.StatusCreated, "MaxSizeInMegabytes", "65536")
	f.do(http.MethodPut, "/orders", created.body, "If-Match", "*").has(t, http.StatusOK, "MaxSizeInMegabytes", "65536")
}

func TestEachTierHasItsOwnSettings(t *testing.T) {
	premium := newFixtureOf(t, model.Namespace{Tier: model.Premium, MessagingUnits: 2, Partitions: 1}, false)
	premium.get("/$namespaceinfo").has(t, http.StatusOK, "MessagingSKU", "Premium", "MessagingUnits", "2", "Name", "contoso")
	premium.create("/large", "Queue", "MaxMessageSizeInKilobytes", "102400").has(t, http.StatusCreated, "MaxMessageSizeInKilobytes", "102400")
	premium.put("/express", "Queue", elements("EnableExpress", "true")).isError(t, http.StatusBadRequest, "SB-CFG-16")

	basic := newFixtureOf(t, model.Namespace{Tier: model.Basic}, false)
	info := basic.get("/$namespaceinfo")
	info.has(t, http.StatusOK, "MessagingSKU", "Basic", "NamespaceType", "Messaging")
	assert.NotContains(t, info.body, "MessagingUnits")
	basic.create("/orders", "Queue").has(t, http.StatusCreated, "DefaultMessageTimeToLive", "P14D")
	basic.put("/replies", "Queue", elements("AutoDeleteOnIdle", "PT5M")).isError(t, http.StatusBadRequest, "SB-TIER-2")
	basic.create("/kept", "Queue", "AutoDeleteOnIdle", unlimited).has(t, http.StatusCreated, "AutoDeleteOnIdle", unlimited)
	basic.put("/sales", "Topic", "").isError(t, http.StatusBadRequest, "SB-TIER-2")
}

func TestCountsAndDatesAreOnTheWire(t *testing.T) { // SB-CFG-13, SB-CFG-17
	f := newTopicFixture(t)
	f.create("/inbox", "Queue", "ForwardTo", "ORDERS").has(t, http.StatusCreated, "ForwardTo", "sb://contoso.servicebus.windows.net/orders")
	f.get("/orders").has(t, http.StatusOK, "AccessedAt", "0001-01-01T00:00:00Z")
	var created time.Time
	f.service.Do(func() {
		s := f.service
		s.Advance(time.Hour)
		client, inbox := s.Connect(model.ClientDefinition{}, nil, nil), s.Find(model.ServiceBus, "inbox")
		for _, to := range []model.EntityID{inbox, inbox, s.Find(model.ServiceBus, "orders")} {
			batch := []message.Envelope{client.Offer(to, message.Literal{Body: "12345"}, message.Alone)}
			if to != inbox {
				batch[0].ScheduledAt = 2 * time.Hour
			}
			client.EndSend(to, batch[0].Message, client.Send(to, batch))
		}
		created = s.Date(0)
	})
	r := f.get("/orders")
	r.has(t, http.StatusOK, "MessageCount", "3", "SizeInBytes", "15", "d2p1:ActiveMessageCount", "2", "d2p1:ScheduledMessageCount", "1",
		"d2p1:DeadLetterMessageCount", "0", "d2p1:TransferMessageCount", "0", "d2p1:TransferDeadLetterMessageCount", "0")
	assert.Contains(t, r.body, `<CountDetails xmlns:d2p1="http://schemas.microsoft.com/netservices/2011/06/servicebus">`)
	accessed, err := time.Parse(time.RFC3339, r.all("AccessedAt")[0])
	require.NoError(t, err)
	assert.WithinDuration(t, created.Add(time.Hour), accessed, time.Microsecond)
	f.get("/sales").has(t, http.StatusOK, "SubscriptionCount", "1", "SqlFilterCount", "1", "CorrelationFilterCount", "0")
}

func TestListsComeInPagesInOrderOfName(t *testing.T) {
	f := newTopicFixture(t)
	for path, kind := range map[string]string{
		"/q": "Queue", "/t": "Topic", "/sales/Subscriptions/s": "Subscription", "/sales/Subscriptions/emea/Rules/r": "Rule",
	} {
		for _, ending := range []string{"c", "B", "a", "gone"} {
			f.create(path+ending, kind)
		}
		f.do(http.MethodDelete, path+"gone", "").has(t, http.StatusOK)
	}
	for path, want := range map[string][]string{
		"/$Resources/queues": {"orders", "qa", "qB", "qc"}, "/$Resources/Topics": {"sales", "ta", "tB", "tc"},
		"/sales/Subscriptions/": {"emea", "sa", "sB", "sc"}, "/sales/subscriptions/emea/rules": {"$Default", "ra", "rB", "rc"},
	} {
		assert.Equal(t, want, f.get(path).all("title")[1:], path)
		first, last := f.get(path+"?$top=3"), f.get(path+"?$skip=3&$top=3")
		assert.Equal(t, want, slices.Concat(first.all("title")[1:], last.all("title")[1:]), path)
		assert.Contains(t, first.body, `<link rel="next" href="`+base+path+`?%24skip=3&amp;%24top=3">`)
		assert.NotContains(t, last.body, `rel="next"`)
		assert.Len(t, f.get(path+"?$skip=2000000000").all("title"), 1, "an empty feed has its own title")
		for _, query := range []string{"$top=1001", "$top=x", "$skip=-1", "$skip=99999999999999999999"} {
			f.get(path+"?"+query).isError(t, http.StatusBadRequest, "$top 1000 at most")
		}
	}
}

func TestANamespaceHolds10000QueuesAndTopics(t *testing.T) { // SB-TIER-8
	f := newFixture(t)
	f.service.Do(func() {
		for n := range 9_999 {
			_, err := f.service.Owner().CreateQueue(f.service.Namespace().DefaultQueue(fmt.Sprintf("q%04d", n)))
			require.NoError(t, err)
		}
	})
	f.create("/q9999", "Queue")
	f.put("/sales", "Topic", "").isError(t, http.StatusForbidden, "SB-TIER-8")
	assert.Len(t, f.get("/$Resources/Queues").all("title"), 1+100)
	assert.Equal(t, []string{"Queues", "q9998", "q9999"}, f.get("/$Resources/Queues?$skip=9998").all("title"))
}

func TestRequestsAtTheSameTimeKeepTheirOwnRights(t *testing.T) {
	f := newTopicFixture(t)
	var all sync.WaitGroup
	for n := range 20 {
		all.Go(func() {
			path := fmt.Sprint("/q", n)
			f.put(path, "Queue", "", "Authorization", token("", "send")).has(t, http.StatusUnauthorized)
			f.put(path, "Queue", "").has(t, http.StatusCreated)
			f.get("/$Resources/Queues").has(t, http.StatusOK)
			f.do(http.MethodDelete, path, "").has(t, http.StatusOK)
		})
	}
	all.Wait()
}

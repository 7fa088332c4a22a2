package serve

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
)

func TestSendAndLookWithNoSDK(t *testing.T) {
	file, err := scenarios.Parse("entities", []byte(`
queues: {orders: {}, jobs: {service: storage}}
topics: {sales: {subscriptions: {all: {}}}}`))
	require.NoError(t, err)
	scenario, err := file.Resolve("default")
	require.NoError(t, err)
	s, err := Start(Config{Scenario: scenario})
	require.NoError(t, err)
	defer s.Close()
	bodies := func(entity string) (found []string) {
		for _, m := range s.Contents(entity) {
			found = append(found, m.Body)
		}
		return found
	}

	assert.EqualError(t, s.DeadLetter("orders", "Bad"), "orders: MessageNotFound")
	for _, to := range []string{"orders", "jobs", "sales"} {
		require.NoError(t, s.Send(to, Message{Body: "a"}, Message{Body: "b"}))
	}
	require.NoError(t, s.DeadLetter("orders", "Bad"))
	assert.EqualError(t, s.Send("missing", Message{}), "missing: MessagingEntityNotFound")

	assert.Equal(t, []string{"b"}, bodies("orders"))
	assert.Equal(t, []string{"a"}, bodies("orders"+model.DeadLetterSuffix))
	assert.Equal(t, []string{"a", "b"}, bodies("jobs"))
	assert.Equal(t, []string{"a", "b"}, bodies("sales/all"))
	assert.Empty(t, bodies("missing"))
	assert.Equal(t, []string{"$Default"}, s.Rules("sales/all"))
	_, err = s.Result()
	assert.NoError(t, err, "every message is accounted for")
}

package trace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/trace"
)

func TestKeysAndTokensInAMessageAreMasked(t *testing.T) {
	for given, want := range map[string]string{
		"Endpoint=sb://a;SharedAccessKeyName=r;SharedAccessKey=k3y=": "Endpoint=sb://a;SharedAccessKeyName=r;SharedAccessKey=****",
		"accountkey=abc;x=1":             "accountkey=***;x=1",
		"https://a/b?sv=1&sig=a%2B&se=2": "https://a/b?sv=1&sig=****&se=2",
		"Bearer eyJa.b.c":                "Bearer ********",
		"total=5":                        "total=5",
	} {
		fields := &filter.Message{User: []filter.Property{{Name: "link", Value: filter.String(given)}}}
		fields.System[filter.CorrelationID] = filter.String(given)
		got := trace.WithoutSecrets(model.Event{Message: given, Description: given, Fields: fields})
		assert.Equal(t, []string{want, want, want, want},
			[]string{got.Message, got.Description, got.Fields.User[0].Value.Text(), got.Fields.System[filter.CorrelationID].Text()})
		assert.Equal(t, given, fields.User[0].Value.Text(), "the broker's own message is unchanged")
	}
}

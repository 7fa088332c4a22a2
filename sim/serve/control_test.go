package serve_test

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

func startShop(t *testing.T, simulate ...string) *lab {
	return startLab(t, serve.Config{Scenario: scenariotest.Variants(t, shop)[0], Simulate: simulate})
}

func (l *lab) post(path, body string) {
	status, reply := l.request(http.MethodPost, l.ControlURL()+path, body)
	require.Equal(l.t, http.StatusOK, status, reply)
}

func (l *lab) gets() bool {
	_, reply := l.onMessages(http.MethodGet, "jobs", "?visibilitytimeout=3600", "")
	return strings.Contains(reply, "<MessageText>")
}

func TestASkipBringsADeadlineNearer(t *testing.T) {
	l := startShop(t)
	l.put("jobs", "a")
	require.True(t, l.gets())
	l.post("/skip", `{"by": "50m"}`)
	assert.False(t, l.gets())
	l.post("/skip/", `{"by": "00:10:00"}`)
	assert.True(t, l.gets())
}

func TestAFaultCountsFromItsRequest(t *testing.T) {
	l := startShop(t)
	status := func() int {
		status, _ := l.onMessages(http.MethodGet, "jobs", "", "")
		return status
	}
	l.post("/skip", `{"by": "1d"}`)
	l.post("/faults", `{"outage": "storage", "at": "1h", "for": "1h"}`)
	assert.Equal(t, http.StatusOK, status())
	l.post("/skip", `{"by": "1h"}`)
	assert.Equal(t, http.StatusServiceUnavailable, status())
	l.post("/skip", `{"by": "1h"}`)
	assert.Equal(t, http.StatusOK, status())
	l.post("/faults", `{"outage": "storage", "for": "1h"}`)
	assert.Equal(t, http.StatusServiceUnavailable, status())
}

func TestAResetBeginsANewRun(t *testing.T) {
	l := startShop(t, "web")
	l.put("jobs", "a")
	l.post("/faults", `{"outage": "storage", "at": "1m", "for": "1d"}`)
	l.post("/skip", `{"by": "1h"}`)
	address, _, _ := l.Addresses()
	connection, err := net.Dial("tcp", address)
	requireAMQP(t, connection, err)
	defer connection.Close()

	before := len(l.events())
	l.post("/reset", "")
	assert.Less(t, l.Now(), time.Hour)
	for err == nil {
		_, err = connection.Read(make([]byte, 100))
	}
	l.post("/skip", `{"by": "10m"}`)
	assert.Equal(t, []int{3}, l.counts(model.Enqueued), "the producer's, once")
	assert.True(t, l.gets(), "the outage was the old run's")
	start := l.events()[before]
	require.Equal(t, model.EventStart, start.Kind)
	assert.Equal(t, "reset-1", start.Definition.Run.Variant)
}

func TestMetricsHaveTheShapeOfARun(t *testing.T) {
	l := startShop(t)
	l.put("jobs", "a")
	status, reply := l.request(http.MethodGet, l.ControlURL()+"/metrics", "")
	require.Equal(t, http.StatusOK, status)
	var run struct {
		Variants []struct {
			Metrics struct{ Pending float64 }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(reply), &run), reply)
	assert.EqualValues(t, 1, run.Variants[0].Metrics.Pending)
}

func TestTheAPISaysWhyItRefuses(t *testing.T) {
	l := startShop(t)
	const skip = `{"by": "1d"}`
	for _, c := range []struct {
		path, body string
		headers    []string
		status     int
		says       string
	}{
		{"/skip", skip, []string{"Content-Type", "text/plain"}, 415, "Content-Type: application/json"},
		{"/reset", "", []string{"Content-Type", ""}, 415, "Content-Type: application/json"},
		{"/skip", skip, []string{"Origin", "http://localhost:3000"}, 403, "web pages"},
		{"/skip", skip, []string{"Host", "shop.example"}, 403, "--tls-name"},
		{"/metrics", "", nil, 405, "use GET"},
		{"/skipp", skip, nil, 404, "POST /skip"},
		{"/skip", `{"for": "1d"}`, nil, 400, "unknown field"},
		{"/skip", `{"by": 30}`, nil, 400, "30s"},
		{"/skip", `{"by": "soon"}`, nil, 400, "30s"},
		{"/skip", `{"by": "400d"}`, nil, 400, "at most"},
		{"/skip", skip + strings.Repeat(" ", 64<<10), nil, 413, "64"},
		{"/faults", `{"crash": "command"}`, nil, 400, "-- COMMAND"},
		{"/faults", `{"crash": "worker"}`, nil, 400, "command"},
		{"/faults", `{"dropLocks": "absent"}`, nil, 400, "no Service Bus queue"},
		{"/faults", `{"failover": "storage"}`, nil, 400, ""},
	} {
		status, reply := l.request(http.MethodPost, l.ControlURL()+c.path, c.body, c.headers...)
		assert.Equal(t, c.status, status, reply)
		assert.Contains(t, reply, c.says)
	}
	assert.Less(t, l.Now(), 24*time.Hour)
}

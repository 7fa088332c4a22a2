package serve_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// lab is a server with its events, and a client of its HTTP ports.
type lab struct {
	*serve.Server
	t     *testing.T
	mutex sync.Mutex
	seen  []model.Event
}

func startLab(t *testing.T, c serve.Config) *lab {
	l := &lab{t: t}
	c.ParseFault = scenarios.ParseFault
	c.Observers = append(c.Observers, func(e model.Event) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.seen = append(l.seen, e)
	})
	var err error
	l.Server, err = serve.Start(c)
	require.NoError(t, err)
	t.Cleanup(l.Close)
	return l
}

func (l *lab) events() []model.Event {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.seen)
}

func (l *lab) kinds() (kinds []model.EventKind) {
	for _, e := range l.events() {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

// counts gives the figures of the queue jobs.
func (l *lab) counts(metrics ...model.Metric) (counts []int) {
	result, err := l.Result()
	require.NoError(l.t, err)
	for _, m := range metrics {
		counts = append(counts, int(result.MetricsOf("jobs").Get(m).Value))
	}
	return counts
}

// request has an Entra token, and is JSON. Each pair of headers replaces one.
func (l *lab) request(method, url, body string, headers ...string) (status int, reply string) {
	encode := base64.RawURLEncoding.EncodeToString
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	require.NoError(l.t, err)
	request.Close = true // A fault may cut a connection that is kept.
	request.Header.Set("Authorization", "Bearer "+encode([]byte(`{"alg":"RS256"}`))+"."+encode([]byte(`{"exp":9e9}`))+".unsigned")
	request.Header.Set("x-ms-version", "2026-04-06")
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(l.t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	require.NoError(l.t, err)
	return response.StatusCode, string(read)
}

func (l *lab) onMessages(method, queue, query, body string) (status int, reply string) {
	_, _, storage := l.Addresses()
	return l.request(method, "http://"+storage+"/devstoreaccount1/"+queue+"/messages"+query, body)
}

func (l *lab) put(queue, text string) {
	status, reply := l.onMessages(http.MethodPost, queue, "", "<QueueMessage><MessageText>"+text+"</MessageText></QueueMessage>")
	require.Equal(l.t, http.StatusCreated, status, reply)
}

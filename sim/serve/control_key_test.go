package serve

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The server listens on loopback, and is given the key that it would make on another address.
func TestWithAKeyTheAPITakesOnlyItsWholeURL(t *testing.T) {
	s, err := Start(Config{})
	require.NoError(t, err)
	defer s.Close()
	keyless := s.ControlURL()
	s.controlKey = "KEY"
	for url, want := range map[string]int{
		s.ControlURL() + "/metrics": http.StatusOK,
		keyless + "/metrics":        http.StatusUnauthorized,
		keyless + "/key/metrics":    http.StatusUnauthorized,
		keyless + "/KEYS/metrics":   http.StatusUnauthorized,
		keyless + "//metrics":       http.StatusUnauthorized,
	} {
		reply := httptest.NewRecorder()
		s.controlHandler(nil).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, url, nil))
		assert.Equal(t, want, reply.Code, url)
		assert.NotContains(t, reply.Body.String(), "KEY", url)
	}
}

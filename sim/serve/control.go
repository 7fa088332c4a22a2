package serve

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report"
)

// maxControlBytes bounds the body of a request to the API. docs/faults.md states it.
const maxControlBytes = 64 << 10

// FaultParser reads one fault as a scenario writes it. Name is what its errors call the text.
type FaultParser func(s *model.Scenario, name string, text []byte) (model.Fault, error)

// ControlURL is where the HTTP API for tests is. Beyond loopback its path is a key, which is new at each start.
// So a program adds /skip to the same variable everywhere.
func (s *Server) ControlURL() string {
	return strings.TrimSuffix("http://"+s.addressOf(s.control)+"/"+s.controlKey, "/")
}

// controlHandler has a port of its own, so that no fault reaches it.
func (s *Server) controlHandler(parseFault FaultParser) http.Handler {
	changes := map[string]func(body []byte) error{
		"/skip": s.skipRequested, "/done": s.doneReported,
		"/reset": func([]byte) error { return s.Reset() },
		"/faults": func(body []byte) error {
			if parseFault == nil {
				return errors.New("this server takes no faults over HTTP")
			}
			f, err := parseFault(&s.scenario, "the request", body)
			if err != nil {
				return err
			}
			return s.AddFault(f)
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		path, hasKey := s.cutControlKey(r.URL.Path)
		switch change := changes[path]; {
		case r.Header["Origin"] != nil || r.Header.Get("Sec-Fetch-Site") == "cross-site":
			refuse(w, http.StatusForbidden, "QueueLab refuses requests from web pages")
		case !s.place.isOwn(&url.URL{Host: r.Host}):
			refuse(w, http.StatusForbidden, "QueueLab does not know the name in the Host header; if it is yours, give it to --tls-name")
		case !hasKey:
			refuse(w, http.StatusUnauthorized, "the key is missing or wrong; use the whole QUEUELAB_URL that serve printed")
		case path == "/metrics" && allow(w, r, http.MethodGet):
			s.writeMetrics(w)
		case change != nil && allow(w, r, http.MethodPost):
			s.applyChange(w, r, change)
		case path != "/metrics" && change == nil:
			refuse(w, http.StatusNotFound, "the API has POST /skip, POST /faults, POST /done, POST /reset and GET /metrics")
		}
	})
}

func (s *Server) cutControlKey(path string) (rest string, hasKey bool) {
	path = strings.Trim(path, "/")
	if s.controlKey == "" {
		return "/" + path, true
	}
	key, rest, _ := strings.Cut(path, "/")
	return "/" + rest, subtle.ConstantTimeCompare([]byte(key), []byte(s.controlKey)) == 1
}

// allow refuses any other method.
func allow(w http.ResponseWriter, r *http.Request, method string) bool {
	if r.Method != method {
		w.Header().Set("Allow", method)
		refuse(w, http.StatusMethodNotAllowed, "use "+method)
	}
	return r.Method == method
}

func refuse(w http.ResponseWriter, status int, problem string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(struct { // The caller may have gone.
		Error string `json:"error"`
	}{problem})
}

func (s *Server) applyChange(w http.ResponseWriter, r *http.Request, change func([]byte) error) {
	// A page can send a form to any address, but not this type.
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, "send the header Content-Type: application/json")
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxControlBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, "a request has at most "+units.FormatSize(maxControlBytes))
		return
	}
	if err == nil {
		err = change(body)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	_ = json.NewEncoder(w).Encode(struct {
		Time float64 `json:"time"`
	}{s.Now().Seconds()})
}

// decode refuses a key that T lacks, since it would be a misspelling.
func decode[T any](body []byte, example string) (request T, err error) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(string(body), "\ufeff")))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("send JSON such as %s (%w)", example, err)
	}
	return request, nil
}

func (s *Server) skipRequested(body []byte) error {
	const example = `{"by": "30s"}`
	request, err := decode[struct{ By string }](body, example)
	if err != nil {
		return err
	}
	by, err := units.ParseDuration(request.By)
	if err != nil {
		return fmt.Errorf("by: %w; send JSON such as %s", err, example)
	}
	return s.Skip(by)
}

func (s *Server) doneReported(body []byte) error {
	request, err := decode[struct{ ID, Entity string }](body, `{"id": "order-1"}`)
	if err != nil {
		return err
	}
	return s.ReportDone(request.Entity, request.ID)
}

func (s *Server) writeMetrics(w http.ResponseWriter) {
	result, err := s.Result()
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	_ = report.WriteServedJSON(w, &s.scenario, result) // The caller may have gone.
}

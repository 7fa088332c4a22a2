package rest

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/live"
)

// The bounds of a request's body. XML can take six bytes for one of a message's text.
const (
	maxMessageBody  = 8 * model.MaxStorageMessage
	maxSettingsBody = 32 * model.KB
)

// newestVersion is what a reply says if the request names no version. All versions are served alike.
const newestVersion = "2026-10-06"

// request is one request, and what has been learned of it so far.
type request struct {
	*handler
	in  *http.Request
	out http.ResponseWriter

	address
	query      url.Values // with names in lower case
	op         model.Operation
	version    string
	credential credential

	// These are set when the lock is taken.
	now  time.Time
	cors model.Cors

	about        *message.Delivery // what its pop receipt says, if it has one
	replyLost    bool
	lossRecorded bool // with the messages that it concerns
	silence      *live.Timer
	silenceOver  chan struct{}
}

// header takes a name as [http.CanonicalHeaderKey] spells it, which saves that work.
func (r *request) header(name string) string {
	if values := r.in.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func isVersion(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// readVersion takes any date, so that SDKs newer than this program work (SQ-REQ-2).
func (r *request) readVersion() *failure {
	switch version := r.header("X-Ms-Version"); {
	case isVersion(version):
		r.version = version
	case version != "":
		return invalidHeader.failure("HeaderName", "x-ms-version", "HeaderValue", version)
	case r.query.Has("sig"):
		if version = cmp.Or(r.query.Get("api-version"), r.query.Get("sv")); isVersion(version) {
			r.version = version
		}
	case r.header("Authorization") != "":
		return missingHeader.failure("HeaderName", "x-ms-version")
	}
	return nil
}

// number reads a parameter that is a whole number. Its range is for the service to judge.
func (r *request) number(name string, absent int) (int, *failure) {
	if !r.query.Has(name) {
		return absent, nil
	}
	n, err := strconv.ParseInt(r.query.Get(name), 10, 32)
	if err != nil {
		return 0, r.badParameter(name, "It must be a whole number of 32 bits")
	}
	return int(n), nil
}

func (r *request) seconds(name string, absent time.Duration) (time.Duration, *failure) {
	n, failed := r.number(name, int(absent/time.Second))
	return time.Duration(n) * time.Second, failed
}

func (r *request) require(name string) *failure {
	if r.query.Get(name) == "" {
		return missingParameter.failure("QueryParameterName", name)
	}
	return nil
}

func (r *request) badParameter(name, reason string) *failure {
	return invalidParameter.failure("QueryParameterName", name, "QueryParameterValue", r.query.Get(name), "Reason", reason)
}

func (r *request) outOfRange(name string, least, most int) *failure {
	return parameterOutOfRange.failure("QueryParameterName", name, "QueryParameterValue", r.query.Get(name),
		"MinimumAllowed", strconv.Itoa(least), "MaximumAllowed", strconv.Itoa(most))
}

// body reads the whole body. Stated is the limit that a refusal names.
func (r *request) body(limit, stated int64) ([]byte, *failure) {
	if r.in.ContentLength > limit {
		return nil, tooLarge(stated)
	}
	body, err := io.ReadAll(http.MaxBytesReader(r.out, r.in.Body, limit))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, tooLarge(stated)
	}
	if err != nil {
		return nil, invalidInput.failure("Reason", "The request's body ended early")
	}
	return body, nil
}

// decodeXML reads a document, with nothing after its root but space and comments.
func decodeXML[T any](body []byte, into *T) *failure {
	decoder := xml.NewDecoder(bytes.NewReader(body))
	if err := decoder.Decode(into); err != nil {
		return invalidXML.failure("Reason", err.Error())
	}
	for decoder.InputOffset() < int64(len(body)) {
		token, err := decoder.Token()
		text, isText := token.(xml.CharData)
		if _, isComment := token.(xml.Comment); err != nil || !isComment && (!isText || len(bytes.TrimSpace(text)) > 0) {
			return invalidXML.failure("Reason", "There is more after the root element")
		}
	}
	return nil
}

// parseTime reads the forms of ISO 8601 that a SAS or a policy may use (SQ-SAS-3). "" gives the zero time.
func parseTime(text string) (_ time.Time, valid bool) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, true
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			t = t.UTC()
			return t, t.After(time.Time{}) && t.Year() <= neverExpires.Year() || t.IsZero()
		}
	}
	return time.Time{}, false
}

package rest

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/xml"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	preciseTime        = "2006-01-02T15:04:05.0000000Z"
	maxClientRequestID = 1024 // A longer one is not sent back (SQ-REQ-3).
	// maxSilence is longer than .NET waits for a reply (SQ-RETRY-1). It is for clients that would wait for ever.
	maxSilence = 2 * time.Minute
)

// setHeader keeps the name's letter case, which net/http would change.
func (r *request) setHeader(name, value string) { r.out.Header()[name] = []string{value} }

// reply ends a request that has succeeded. The body may be nil.
func (r *request) reply(status int, body document) *failure {
	r.write(status, newRequestID(), body)
	return nil
}

// replyXML is reply for a body that no hot path writes.
func replyXML[T any](r *request, body T) *failure {
	text, err := xml.Marshal(body)
	if err != nil {
		panic(err) // Only its type could be at fault.
	}
	return r.reply(http.StatusOK, append(newDocument(), text...))
}

// beginSilence needs the lock. The silence is on the service's clock, so a skip shortens it.
func (r *request) beginSilence() {
	r.silenceOver = make(chan struct{})
	r.silence = r.service.After(maxSilence, func() { close(r.silenceOver) })
}

// withhold keeps the connection open until the client gives up, or the silence is over. It does not return.
func (r *request) withhold() {
	// The server sees a client leave only once the body has been read. If that fails, the client has left.
	_, _ = io.Copy(io.Discard, io.LimitReader(r.in.Body, maxMessageBody))
	select {
	case <-r.in.Context().Done():
		r.service.Do(r.silence.Stop)
	case <-r.silenceOver:
	}
	panic(http.ErrAbortHandler) // which closes the connection with no reply
}

func (r *request) write(status int, requestID string, body document) {
	if r.replyLost {
		r.withhold()
	}
	r.setHeader("Date", r.now.Format(http.TimeFormat))
	r.setHeader("x-ms-request-id", requestID)
	r.setHeader("x-ms-version", cmp.Or(r.version, newestVersion))
	id := r.header("X-Ms-Client-Request-Id")
	if id != "" && len(id) <= maxClientRequestID && !strings.ContainsFunc(id, func(c rune) bool { return c < ' ' || c > '~' }) {
		r.setHeader("x-ms-client-request-id", id)
	}
	if r.in.Method == http.MethodGet {
		r.setHeader("Cache-Control", "no-cache")
	}
	if body != nil {
		r.setHeader("Content-Type", "application/xml")
		r.setHeader("Content-Length", strconv.Itoa(len(body)))
	}
	r.addCORSHeaders()
	r.out.WriteHeader(status)
	if body != nil {
		_, _ = r.out.Write(body) // A client that has gone hears nothing.
	}
}

func newRequestID() string {
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return formatGUID(id)
}

// formatGUID gives 16 bytes the form of a random GUID.
func formatGUID(id [16]byte) string {
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	text := make([]byte, 0, 37)
	for _, part := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
		text = append(hex.AppendEncode(text, part), '-')
	}
	return string(text[:36])
}

// document is XML that is being written.
type document []byte

func newDocument() document {
	return append(make(document, 0, 1024), `<?xml version="1.0" encoding="utf-8"?>`...)
}

func (d document) open(name string) document { return append(append(append(d, '<'), name...), '>') }

func (d document) close(name string) document {
	return append(append(append(d, "</"...), name...), '>')
}

func (d document) element(name, text string) document { return d.open(name).text(text).close(name) }

func (d document) date(name string, t time.Time) document {
	return document(t.AppendFormat(d.open(name), http.TimeFormat)).close(name)
}

// text escapes no more than it must. [xml.EscapeText] writes line breaks and tabs as numbers, which not every SDK's
// parser reads. What XML cannot hold becomes U+FFFD; that is never in a message, which came as XML.
func (d document) text(text string) document {
	for _, c := range text {
		switch {
		case c == '&':
			d = append(d, "&amp;"...)
		case c == '<':
			d = append(d, "&lt;"...)
		case c == '>':
			d = append(d, "&gt;"...)
		case c == '\r':
			d = append(d, "&#xD;"...)
		case c < ' ' && c != '\t' && c != '\n' || c == 0xfffe || c == 0xffff:
			d = utf8.AppendRune(d, utf8.RuneError)
		default:
			d = utf8.AppendRune(d, c)
		}
	}
	return d
}

package report

import (
	"cmp"
	"io"
	"net/http"
	"net/url"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/jsonline"
)

// storageLog returns a listener that writes each request to the scenario's Storage account as a line of JSON, in the
// fields of Azure Monitor's resource logs.
func storageLog(w io.Writer, s *model.Scenario) func(model.Event) {
	var l jsonline.Line
	return func(e model.Event) {
		// A service that is down logs nothing.
		if e.Kind != model.EventCall || e.Operation.Service() != model.Storage || e.Cause == model.ServiceDown {
			return
		}
		category, code := "StorageWrite", http.StatusNoContent // SQ-LOG-2
		switch e.Operation {
		case model.OpPutMessage:
			code = http.StatusCreated
		case model.OpGetMessages, model.OpGetQueueMetadata:
			category, code = "StorageRead", http.StatusOK
		case model.OpDeleteMessage:
			category = "StorageDelete"
		}
		suffix := "/messages"
		if e.Operation == model.OpGetQueueMetadata {
			suffix = "?comp=metadata"
		}
		status := "Success"
		if e.Cause != model.None {
			code, status = errorStatus(e.Cause)
		}
		l = append(l[:0], '{').Text("variant", s.Variant).
			Text("time", model.SimulatedEpoch().Add(e.At).Format("2006-01-02T15:04:05.0000000Z")).
			Text("category", category).Text("operationName", e.Operation.String()).
			Count("statusCode", int64(code)).Text("statusText", status).Count("durationMs", max(s.Storage.Latency.Milliseconds(), 1)).
			Text("protocol", "HTTPS").Text("uri", "https://"+s.Storage.Name+".queue.core.windows.net/"+url.PathEscape(e.Entity)+suffix)
		l = append(l.Key("properties"), '{').Text("accountName", s.Storage.Name).Text("serviceType", "queue").
			Text("objectKey", "/"+s.Storage.Name+"/"+e.Entity).Text("userAgentHeader", cmp.Or(e.Consumer, e.Producer))
		l = append(l, "}}\n"...)
		_, _ = w.Write(l)
	}
}

// errorStatus gives the HTTP status and Storage's error code.
func errorStatus(cause model.Cause) (code int, status string) {
	switch cause {
	case model.MessageNotFound:
		return http.StatusNotFound, cause.String() // SQ-POP-5
	case model.MessagingEntityNotFound:
		return http.StatusNotFound, "QueueNotFound"
	case model.RequestBodyTooLarge:
		return http.StatusRequestEntityTooLarge, cause.String() // SQ-SIZE-4
	case model.ServerBusy:
		return http.StatusServiceUnavailable, model.ServerBusy.String() // SQ-SCALE-4
	case model.MissingRight:
		return http.StatusForbidden, "AuthorizationPermissionMismatch"
	case model.CredentialNotValid:
		return http.StatusForbidden, "AuthenticationFailed"
	}
	return http.StatusBadRequest, cause.String()
}

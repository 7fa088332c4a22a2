// Package rest serves Azure Storage queues over REST. It reads a request and checks its signature, makes one call of the
// service with the lock held, and then writes the reply. The rules of queues and messages are the service's.
package rest

import (
	"crypto/rand"
	"net/http"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/auth"
	"example.com/queuelab/sim/serve/internal/live"
)

// handler has only fields that never change.
type handler struct {
	service  *live.Service
	client   *service.Client // makes every call, each time with the grant of that request
	account  model.Account
	keys     *auth.Keys
	receipts receipts
	secret   []byte // from which user delegation keys are derived
}

// New returns the handler. It takes the service's lock itself.
func New(s *live.Service, keys *auth.Keys) http.Handler {
	h := &handler{service: s, keys: keys, receipts: newReceipts(), secret: []byte(rand.Text())}
	s.Do(func() {
		h.client, h.account = s.Connect(model.ClientDefinition{Name: live.ClientName, Instance: 1}, nil, nil), *s.Account()
	})
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	r := &request{handler: h, in: in, out: w}
	failed := r.serve()
	if failed == nil {
		return
	}
	if r.now.IsZero() { // It failed before its call. A caller without the right hears only that.
		failed = r.refuse(failed)
	}
	r.writeFailure(failed)
}

func (r *request) serve() *failure {
	if failed := r.readAddress(); failed != nil {
		return failed
	}
	if r.in.Method == http.MethodOptions {
		return r.preflight()
	}
	operation, failed := r.route()
	if failed != nil {
		return failed
	}
	if failed := r.readVersion(); failed != nil {
		return failed
	}
	if r.credential, failed = r.authenticate(); failed != nil {
		return failed
	}
	if r.secondary && !r.op.WorksOnSecondary() {
		return writeOnSecondary.failure()
	}
	return operation(r)
}

// locked calls f with the service's lock held, having noted what any reply needs.
func (r *request) locked(f func()) {
	r.service.Lock()
	defer r.service.Unlock()
	r.now = r.service.Date(r.service.Now())
	r.cors = r.service.CORS()
	f()
}

// call runs f with the lock held, if the request's credential allows the operation now.
func (r *request) call(f func() *failure) (failed *failure) {
	r.locked(func() {
		if failed = r.authorize(); failed != nil {
			r.client.RecordRefused(r.op, r.queue, failed.cause)
			return
		}
		failed = f()
	})
	return failed
}

// callOnQueue is call for an operation that takes the queue's id.
func (r *request) callOnQueue(f func(model.EntityID) model.Cause) *failure {
	return r.call(func() *failure {
		id, err := r.client.FindQueue(r.op, r.queue)
		if err != nil {
			return refused(err)
		}
		if r.replyLost = r.service.LosesReply(service.CallKind(r.op)); r.replyLost {
			r.beginSilence()
		}
		status := f(id)
		if r.replyLost && !r.lossRecorded {
			r.client.RecordLostReply(id, r.op, r.about)
		}
		return failureOf(status)
	})
}

// refuse records a request that made no call, and returns the failure to report.
func (r *request) refuse(failed *failure) *failure {
	record := func() *failure {
		r.client.RecordRefused(r.op, r.queue, failed.cause)
		return failed
	}
	if r.credential != nil {
		return r.call(record)
	}
	r.locked(func() { record() })
	return failed
}

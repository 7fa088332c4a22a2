// Package serve puts a Service Bus namespace and a Storage account on Azure's own protocols, so that Azure's SDKs connect.
// They are the ones that a scenario runs on, but on the wall clock. All state is in memory.
package serve

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/auth"
)

// Config says what to serve, and where.
type Config struct {
	// Scenario gives the namespace, the account, the entities, the faults and the expectations. Nil means Azure's defaults.
	Scenario                     *model.Scenario
	Simulate                     []string // the scenario's producers and consumers that are to be played
	Host                         string   // "": 127.0.0.1
	Port, AdminPort, StoragePort int      // 0 picks a free one
	ControlPort                  int      // of the HTTP API for tests; the same
	Keys                         Keys
	TLSNames                     []string // further names for the certificate
	NoThrottle                   bool
	ParseFault                   FaultParser // for POST /faults; the loader is above this package
	// Observers get every event, announcements too, while the services wait. So they must not wait, or call the server.
	// After [Server.Reset] they get the events of a new run.
	Observers []func(model.Event)
	// Watcher is one more observer, which can also read the copy that an event is about.
	Watcher func(model.Event, model.CopyReader)
	// OnCommandStart follows each start of the command of [Server.Run]. It must not call the server either.
	OnCommandStart func()
}

// Server is the running services.
type Server struct {
	place                               place
	serviceBus, admin, storage, control *port
	scenario                            model.Scenario // with only the clients and the faults that act
	left                                leftOut
	noThrottle                          bool
	observers                           []func(model.Event)
	watcher                             func(model.Event, model.CopyReader)
	keys                                auth.Keys
	offered                             credentials
	controlKey                          string // "" on loopback
	authority                           []byte

	run       atomic.Pointer[run]
	resetting sync.Mutex
	command   supervisor
	over      chan struct{}
	end       func() // closes over, once
}

// Start listens on all ports, or on none. When it returns, clients can connect.
// An error that a change of Config would mend is a [*ConfigError].
func Start(c Config) (_ *Server, err error) {
	s := &Server{noThrottle: c.NoThrottle, observers: c.Observers, watcher: c.Watcher, over: make(chan struct{})}
	s.end = sync.OnceFunc(func() { close(s.over) })
	if c.Scenario == nil {
		c.Scenario = &model.Scenario{ServiceBus: model.DefaultNamespace(), Storage: model.DefaultAccount()}
	}
	if s.scenario, s.left, err = played(c.Scenario, c.Simulate); err != nil {
		return nil, err
	}
	if s.place, err = findPlace(c.Host, c.TLSNames); err != nil {
		return nil, err
	}
	if s.keys, s.offered, err = c.Keys.accepted(s.place.isLoopback(), s.scenario.Storage.Name); err != nil {
		return nil, err
	}
	if !s.place.isLoopback() {
		s.controlKey = rand.Text()
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if err := s.listen(c); err != nil {
		return nil, err
	}
	var certificate tls.Certificate
	if certificate, s.authority, err = newCertificate(s.certificateNames()); err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	if err := s.beginRun(0); err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}}
	amqp := func(c net.Conn) { s.current().namespace.Serve(c) }
	overHTTP := func(service string, h http.Handler) http.Handler {
		return restoreTLS(explainToBrowsers(service, s.place.refuseWebSites(h)))
	}
	admin := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current().admin.ServeHTTP(w, r) })
	storage := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current().storage.ServeHTTP(w, r) })
	serviceBus := overHTTP("Service Bus", serviceBusHandler(admin, amqp))
	s.serviceBus.serve(config, serviceBus, amqp)
	s.admin.serve(config, serviceBus, amqp)
	s.storage.serve(config, overHTTP("Storage queues", storage), nil)
	s.command.onStart = c.OnCommandStart
	s.control.serve(config, s.controlHandler(c.ParseFault), nil)
	return s, nil
}

// certificateNames lists what the certificate is good for. Go's SDK takes HOST:PORT as the server's name, so those are among them.
func (s *Server) certificateNames() (names []string) {
	for _, name := range s.place.names {
		names = append(names, name, net.JoinHostPort(name, strconv.Itoa(s.serviceBus.number())))
	}
	return names
}

// Addresses returns the HOST:PORT that a client dials for Service Bus, for its admin API and for Storage.
func (s *Server) Addresses() (serviceBus, admin, storage string) {
	return s.addressOf(s.serviceBus), s.addressOf(s.admin), s.addressOf(s.storage)
}

func (s *Server) addressOf(p *port) string {
	return net.JoinHostPort(s.place.dial.String(), strconv.Itoa(p.number()))
}

// Authority returns the certificate that a client must trust to use TLS, as PEM.
func (s *Server) Authority() []byte { return s.authority }

// Result returns the figures so far, having checked that they account for every message.
func (s *Server) Result() (result *model.Result, err error) {
	service := s.current().service
	service.Do(func() { result, err = service.Result() })
	return result, err
}

// Close cuts every connection, stops listening, and ends the run. The result can still be read.
func (s *Server) Close() {
	for _, p := range []*port{s.control, s.serviceBus, s.admin, s.storage} {
		if p != nil {
			p.close()
		}
	}
	if r := s.current(); r != nil {
		r.stop()
	}
}

package sandbox

import (
	"cmp"
	"errors"
	"strconv"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// restart replaces the world with an empty one.
func (st *step) restart(r resources) {
	if len(st.list()) > 0 || st.Now() > 0 || st.verb.name == "reset" {
		st.say("The sandbox starts again, with no queues.")
	}
	st.world = newWorld(&r)
	st.sandbox.world = st.world
}

func (st *step) readNamespace() (model.Namespace, error) {
	if err := st.wantArgs(0, 1); err != nil { // A name may be given, and is not needed.
		return model.Namespace{}, err
	}
	if len(st.args) == 1 && st.args[0].is("basic", "standard", "premium") && !st.has("tier") {
		st.settings = append(st.settings, setting{key: "tier", word: st.args[0]})
	}
	if st.has("geo.lag") && !st.has("geo") {
		return model.Namespace{}, mistake("geo.lag needs geo=asynchronous.")
	}
	return readPart(st.settings, func(n *yf.Node) (model.Namespace, error) {
		if lag := n.Get("geo.lag"); lag != nil && n.Get("geo") != nil {
			n = n.With("geo", mapOf(nil).With("mode", n.Get("geo")).With("lag", lag))
		}
		return scenarios.ReadNamespace(n.Without("geo.lag"))
	})
}

func describeNamespace(n model.Namespace) string {
	s := "in the " + text.Capital(n.Tier.String()) + " tier"
	switch n.Geo.Mode {
	case model.DisasterRecovery:
		s += ", with Geo-disaster recovery"
	case model.Synchronous:
		s += ", with synchronous Geo-Replication"
	case model.Asynchronous:
		s += ", with asynchronous Geo-Replication that is " + span(n.Geo.Lag) + " behind"
	}
	return s
}

func (st *step) reset() error {
	namespace, err := st.readNamespace()
	if err != nil {
		return err
	}
	st.restart(resources{namespace, model.DefaultAccount()})
	if len(st.settings) > 0 {
		st.say("Service Bus is %s.", describeNamespace(namespace))
	}
	return nil
}

func (st *step) createNamespace() error {
	namespace, err := st.readNamespace()
	if err != nil {
		return err
	}
	st.say("A namespace is created %s.", describeNamespace(namespace))
	st.restart(resources{namespace, st.account})
	st.show(sdk.CreateNamespace(namespace))
	return nil
}

func (st *step) createAccount() error {
	if err := st.wantArgs(0, 1); err != nil {
		return err
	}
	account, err := readPart(st.settings, scenarios.ReadAccount)
	if err != nil {
		return err
	}
	st.say("A Storage account is created, with the redundancy %s.", account.Redundancy)
	st.restart(resources{st.namespace, account})
	st.show(sdk.CreateAccount(account))
	return nil
}

var serviceNames = []string{model.ServiceBus.String(), model.Storage.String()}

// takeService reads the service that a command may name first. Without one, it is Service Bus, unless only Storage is in use.
func (st *step) takeService() model.Service {
	for i, name := range serviceNames {
		for n := 1; n <= min(len(st.args), 2); n++ {
			if suggest.Fold(joinWords(st.args[:n])) == name {
				st.args = st.args[n:]
				return model.Service(i)
			}
		}
	}
	onStorage := st.names(func(e *model.EntityDefinition) bool { return e.Service == model.Storage })
	if len(onStorage) > 0 && len(onStorage) == len(st.list()) {
		return model.Storage
	}
	return model.ServiceBus
}

func (st *step) outage() error {
	service := st.takeService()
	d, err := st.readTime()
	if err != nil {
		return err
	}
	st.Outage(service, d)
	st.downTill[service] = max(st.downTill[service], st.Now()+d)
	st.say("%s is down until %s.", service.Title(), clock(st.downTill[service]))
	return nil
}

func (st *step) failover() error {
	service := st.takeService()
	if len(st.args) == 1 && st.args[0].is("planned", "forced", "unplanned") && !st.has("planned") {
		st.args, st.settings = nil, append(st.settings,
			setting{key: "planned", word: word{text: strconv.FormatBool(st.args[0].is("planned"))}})
	}
	planned, before := st.flag("planned"), st.Now()
	if err := cmp.Or(st.wantArgs(0, 0), st.err); err != nil {
		return err
	}
	if refusal, is := errors.AsType[*model.Refusal](st.Failover(service, planned)); is {
		fix := ""
		if service == model.Storage {
			fix = " Start with: create storage-account redundancy=GRS"
		} else if st.namespace.Geo.Mode == model.NoGeo {
			fix = " Start with: create namespace tier=premium geo=disaster-recovery"
		}
		return cannot("%s%s", sentence(withoutRules(refusal.Reason.Error())), fix)
	}
	if st.Now() > before {
		st.say("%s rejects calls until %s, while the second region catches up.", service.Title(), clock(st.Now()))
	}
	st.say("%s fails over to the second region.", service.Title())
	st.show(sdk.Failover(service, st.namespace.Geo.Mode, planned))
	return nil
}

package scenarios

import (
	"strings"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// ParseFault reads one fault, in YAML or JSON, that is to join a run of the scenario. It is written as in a file, but
// may leave at out, which is then 0. The entity of dropLocks is not looked for, since a client may have created it.
// Errors are of type [yamlfile.Diagnostics], and call src by name.
func ParseFault(scenario *model.Scenario, name string, src []byte) (model.Fault, error) {
	root, err := yf.Parse(name, src)
	if err != nil {
		return model.Fault{}, err
	}
	r := resolverOf(scenario)
	if root.Kind != yf.MapKind {
		r.Expected(root, `one fault, such as {"disconnect": "command"}`)
		return model.Fault{}, r.Err()
	}
	spec := faultType().Decode(&r.Decoder, root)
	fault := faultResolver{resolver: r, f: &spec, added: true}.resolve()
	if err := r.Err(); err != nil {
		return model.Fault{}, err
	}
	return fault, nil
}

// resolverOf knows as much of a resolved scenario as a fault is checked against.
func resolverOf(s *model.Scenario) *resolver {
	r := &resolver{dependencies: map[string]string{}}
	r.spec.namespace.geo.Geo, r.spec.account.Account = s.ServiceBus.Geo, s.Storage
	for _, p := range s.Producers {
		r.spec.producers = append(r.spec.producers, yf.Entry[producerSpec]{Name: p.Name, Value: producerSpec{Producer: p}})
	}
	for _, c := range s.Consumers {
		r.spec.consumers = append(r.spec.consumers, yf.Entry[consumerSpec]{Name: c.Name, Value: consumerSpec{Consumer: c}})
		for _, name := range c.DependsOn {
			r.dependencies[strings.ToLower(name)] = name
		}
	}
	r.producers, r.consumers = indexClients(r.spec.producers), indexClients(r.spec.consumers)
	r.entities = directory{Decoder: &r.Decoder, byName: map[string]*entity{}}
	for _, e := range s.Entities() {
		r.entities.byName[strings.ToLower(e.Name)] = &entity{Entity: e}
	}
	return r
}

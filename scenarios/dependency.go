package scenarios

import (
	"errors"
	"math"
	"strings"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

type dependencySpec struct {
	yf.Given
	model.Dependency
}

func dependencyType() yf.Type[dependencySpec] {
	type s = dependencySpec
	rate := yf.Convert(rateType, func(rate float64) (float64, error) {
		if rate == 0 {
			return 0, errors.New("with a rate of 0 nothing could use it; raise the rate, or use an outage")
		}
		return rate, nil
	})
	return yf.Table[s]{What: "a dependency", Fields: []yf.Field[s]{
		yf.Key("concurrency", "The most runs that use it at once. Without this, no limit.",
			yf.Int(1, math.MaxInt32), func(s *s) *int { return &s.Concurrency }),
		yf.Key("rate", "The most runs that begin to use it in a second. Without this, no limit.",
			rate, func(s *s) *float64 { return &s.Rate }),
		yf.Key("whenFull", "Whether a run that finds no room fails at once, or waits its turn.",
			either("fail", "wait"), func(s *s) *bool { return &s.Waits }).Default("fail"),
	}, Hints: map[string]string{
		"connections": "did you mean concurrency?", "maxConnections": "did you mean concurrency?",
		"latency": "set work on the consumer, or add a slow fault",
	}}.Type()
}

func (r *resolver) declareDependencies() {
	for i := range r.spec.limits {
		entry := &r.spec.limits[i]
		entry.Value.Name = r.dependency(entry.At, entry.Name)
		r.out.Dependencies = append(r.out.Dependencies, entry.Value.Dependency)
	}
}

// dependency spells a name as it was first given.
func (r *resolver) dependency(at yf.Position, name string) string {
	switch key := strings.ToLower(name); {
	case key == "" || key == model.ServiceBus.String() || key == model.Storage.String():
		r.Errorf(at, "%s cannot name a dependency; use a name of your own, such as database", yf.Quote(name))
	case r.dependencies[key] == "":
		r.dependencies[key] = name
	default:
		return r.dependencies[key]
	}
	return name
}

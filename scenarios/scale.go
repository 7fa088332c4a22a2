package scenarios

import (
	"cmp"
	"math"
	"time"

	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// defaultGrace is that of a stop, a deploy and a scale-in.
const defaultGrace = "30s"

type scaleSpec struct {
	yf.Given
	model.Scale
}

func scaleType() yf.Type[scaleSpec] {
	type s = scaleSpec
	type d = time.Duration
	return yf.Table[s]{What: "scale", Fields: []yf.Field[s]{
		yf.Key("min", "The fewest instances.", yf.Int(0, model.MaxHandlers), func(s *s) *int { return &s.Min }).Default("0"),
		yf.Key("max", "The most instances.", handlerCountType, func(s *s) *int { return &s.Max }).Required(),
		yf.Key("target", "Messages in the queue for each instance. Without this, 5; under Functions, what one instance takes at once.",
			yf.Int(1, math.MaxInt32/2), func(s *s) *int { return &s.Target }),
		yf.Key("interval", "The time between decisions.",
			durationIn(time.Second, model.MaxDuration, ""), func(s *s) *d { return &s.Interval }).Default("30s"),
		yf.Key("startup", "From adding an instance until it works.", timeType, func(s *s) *d { return &s.Startup }).Default("15s"),
		yf.Key("cooldown", "It keeps the most instances that it wanted within this time.",
			timeType, func(s *s) *d { return &s.Cooldown }).Default("5m"),
		yf.Key("grace", "How long the handlers of a removed instance may go on. Under Functions, the plan has its own default.",
			timeType, func(s *s) *d { return &s.Grace }).Default(defaultGrace),
	}, Hints: map[string]string{
		"minReplicas": "did you mean min?", "minReplicaCount": "did you mean min?",
		"maxReplicas": "did you mean max?", "maxReplicaCount": "did you mean max?", "functionAppScaleLimit": "did you mean max?",
		"messageCount": "did you mean target?", "queueLength": "did you mean target?",
		"pollingInterval": "did you mean interval?", "stabilizationWindowSeconds": "did you mean cooldown?",
		"cooldownPeriod":                "did you mean cooldown? It is for every scale-in, not only the step to 0",
		"terminationGracePeriodSeconds": "did you mean grace?",
	}}.Type()
}

// resolveScale follows the settings of the host, on which its defaults rest.
func (r consumerResolver) resolveScale() {
	const defaultTarget = 5
	c, spec := r.c, &r.c.scale
	if !c.IsValid("scale") || !spec.IsValid("max") {
		return
	}
	switch {
	case spec.Min > spec.Max:
		r.Errorf(spec.ValueAt("min"), "min is above max; use %d or less", spec.Max)
	case c.Host == model.Functions && c.Plan == model.DedicatedPlan:
		r.Errorf(c.KeyAt("scale"), "the dedicated plan does not scale on the length of a queue (FN-SCALE-1); "+
			"use another plan, or remove scale")
	}
	target := defaultTarget
	if c.Host == model.Functions {
		spec.Grace, target = givenOr(&spec.Given, "grace", spec.Grace, c.Plan.DrainTime()), c.Concurrency
		if c.Batched || c.source.Service == model.Storage { // FN-SCALE-2
			target = c.BatchSize
		}
	}
	spec.Target = cmp.Or(spec.Target, target)
	c.Scale = new(spec.Scale)
}

package scenarios

import (
	"time"

	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

type backOffSpec struct {
	yf.Given
	model.BackOff
}

func backOffType() yf.Type[backOffSpec] {
	type s = backOffSpec
	def := &s{BackOff: model.DefaultBackOff(0)}
	return yf.Table[s]{What: "retry", Fields: []yf.Field[s]{
		yf.Key("delay", "The wait after the first attempt.", pauseType, func(s *s) *time.Duration { return &s.Delay }).Required(),
		keyFrom(def, "factor", "How many times as long each further wait is.",
			factorType, func(s *s) *float64 { return &s.Factor }),
		keyFrom(def, "maxDelay", "The longest wait.", pauseType, func(s *s) *time.Duration { return &s.MaxDelay }),
		keyFrom(def, "maxAttempts", "Attempts before the message is dead-lettered, or moved to the poison queue.",
			yf.Int(1, model.MaxAttempts), func(s *s) *int { return &s.MaxAttempts }),
	}, Hints: map[string]string{
		"maxRetries": "did you mean maxAttempts, which counts the first attempt too?", "mode": "for equal waits, set factor: 1",
		"tryTimeout": "that is for calls to the broker, under clientRetryOptions",
	}}.Type()
}

func (r consumerResolver) resolveBackOff() {
	c, spec := r.c, &r.c.backOff
	if !c.IsValid("retry") || !spec.IsValid("delay") {
		return
	}
	switch at := c.KeyAt("retry"); {
	case spec.Delay > spec.MaxDelay && isKnown(&spec.Given, "maxDelay"):
		r.Errorf(spec.ValueAt("delay"), "delay is above maxDelay, which is %s; raise maxDelay", units.FormatDuration(spec.MaxDelay))
	case c.source.Kind.IsDeadLetterQueue():
		r.Errorf(at, "nothing can be sent to a dead-letter queue (SB-SEND-1), so no copy can be scheduled there; remove retry")
	case c.Mode == model.ReceiveAndDelete:
		r.Errorf(at, "retry settles the message that has failed, so it needs peek-lock; remove mode, or retry")
	case c.source.Service != model.Storage:
	case model.PoisonQueueOf(c.source.Name) == "":
		r.Errorf(at, "%s can have no poison queue for after the last attempt (FN-Q-11); remove retry", c.source.Name)
	case spec.MaxDelay > model.MaxVisibilityTimeout:
		r.Errorf(spec.ValueAt("maxDelay"), "Storage hides a message for %s at most (SQ-VIS-3); lower maxDelay",
			units.FormatDuration(model.MaxVisibilityTimeout))
	}
	if c.source.Service == model.Storage { // Both count dequeues, so the lower ends them.
		spec.MaxAttempts = min(spec.MaxAttempts, givenOr(&c.Given, "maxDequeueCount", c.MaxDequeueCount, model.MaxAttempts))
		c.MaxDequeueCount = spec.MaxAttempts
	}
	c.BackOff = new(spec.BackOff)
}

package model

import (
	"slices"
	"time"
)

// Scale lets the length of a consumer's queue decide how many instances it has (key scale).
type Scale struct {
	Min, Max int
	Target   int           // messages for each instance
	Interval time.Duration // between decisions
	Startup  time.Duration // from adding an instance until it works
	Cooldown time.Duration // it keeps the most instances that it wanted within this time
	Grace    time.Duration // for the handlers of an instance that it removes
}

// FunctionsScaleStep is the most instances that Functions adds at one decision (FN-SCALE-1).
const FunctionsScaleStep = 4

// Wanted is how many instances a queue of this length calls for.
func (s *Scale) Wanted(length int) int { return min(max((length+s.Target-1)/s.Target, s.Min), s.Max) }

// DrainTime is how long the plan lets invocations go on in an instance that it removes (FN-SCALE-6).
func (p Plan) DrainTime() time.Duration {
	if p == ConsumptionPlan {
		return 10 * time.Minute
	}
	return time.Hour
}

// InstancesKey is the key below the consumer's path that bounds its instances.
func (c *Consumer) InstancesKey() string {
	if c.Scale != nil {
		return "scale.max"
	}
	return "instances"
}

// MostInstances is the highest number that an instance of the consumer can have.
func (c *Consumer) MostInstances() int {
	if c.Scale != nil {
		return max(c.Scale.Max, c.Instances)
	}
	return c.Instances
}

// PricesCompute reports whether some consumer's instances have a price.
func (s *Scenario) PricesCompute() bool {
	return slices.ContainsFunc(s.Consumers, func(c Consumer) bool { return c.PricePerHour > 0 })
}

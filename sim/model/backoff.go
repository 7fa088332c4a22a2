package model

import (
	"fmt"
	"time"
)

// BackOff is how a consumer's own code tries a failed message again later (key retry). Azure has no such setting.
type BackOff struct {
	Delay       time.Duration // after the first attempt
	Factor      float64
	MaxDelay    time.Duration
	MaxAttempts int
}

// MaxAttempts is the highest maxAttempts. The limit is QueueLab's own.
const MaxAttempts = 10_000

// The user properties that a consumer puts on the copy that it schedules. The names are ours.
const (
	RetryCountProperty        = "RetryCount"        // the attempts that have failed
	RetrySubscriptionProperty = "RetrySubscription" // the subscription in which the last one did
)

// DefaultBackOff has QueueLab's defaults for all but the first wait.
func DefaultBackOff(delay time.Duration) BackOff {
	return BackOff{Delay: delay, Factor: 2, MaxDelay: 5 * time.Minute, MaxAttempts: 6}
}

// OwnRetriesRules is a value for a subscription's key rules. It selects every message but the copies that others retry.
func OwnRetriesRules(subscription Entity) string {
	sql := "NOT EXISTS(" + RetrySubscriptionProperty + ") OR " + RetrySubscriptionProperty + " = '" + subscription.NameInTopic() + "'"
	return fmt.Sprintf("{own: {sql: %q}}", sql)
}

// DelayAfter is the wait that follows a failed attempt, from 1.
func (b *BackOff) DelayAfter(attempt int) time.Duration {
	delay := float64(b.Delay)
	for power, n := b.Factor, attempt-1; n > 0; power, n = power*power, n/2 { // math.Pow differs between processors.
		if n%2 == 1 {
			delay *= power
		}
	}
	return time.Duration(min(delay, float64(b.MaxDelay)))
}

// Lasts is the sum of the waits between the first attempt and the last.
func (b *BackOff) Lasts() (sum time.Duration) {
	for attempt := 1; attempt < b.MaxAttempts && sum < MaxDuration; attempt++ {
		sum += b.DelayAfter(attempt)
	}
	return sum
}

// AttemptsLasting is the fewest attempts, from MaxAttempts upwards, whose waits add up to d. If the highest that a
// scenario allows is too few, it is that one, and enough is false.
func (b *BackOff) AttemptsLasting(d time.Duration) (attempts int, enough bool) {
	attempts, waited := b.MaxAttempts, b.Lasts()
	for ; waited < d && attempts < MaxAttempts; attempts++ {
		waited += b.DelayAfter(attempts)
	}
	return attempts, waited >= d
}

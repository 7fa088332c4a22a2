package model

import "time"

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

// OwnRetriesFilter is the SQL of a rule that selects every message but the copies that other subscriptions retry.
func OwnRetriesFilter(subscription string) string {
	return "NOT EXISTS(" + RetrySubscriptionProperty + ") OR " + RetrySubscriptionProperty + " = '" + subscription + "'"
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

package model

import "time"

// MaxAwaitedReports bounds the messages that a real client can still report after they have left the broker.
const MaxAwaitedReports = 50_000

// MayStillReport reports whether a running program may still be working on a message that it removed this long ago.
// Slowest is the longest that it has taken from a delivery to its report. The rule is QueueLab's own.
func MayStillReport(age, slowest time.Duration) bool { return age <= 2*slowest+time.Second }

package bench

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"example.com/queuelab/bench/internal/product"
)

var (
	//go:embed bench-peek-lock.yaml
	peekLockFile string
	//go:embed bench-round-trips.yaml
	roundTripsFile string
	//go:embed bench-idle-year.yaml
	idleYearFile string
)

// The numbers of messages in bench-round-trips.yaml and bench-idle-year.yaml.
const (
	RoundTripMessages = 3_000_000
	DaysInYear        = 365
)

var (
	messageCount   = regexp.MustCompile(`\b(count|completed): \d+`)
	operationRange = regexp.MustCompile(`\boperations: \[.*\]`)
)

func withMessages(file string, messages int) string {
	return messageCount.ReplaceAllString(file, fmt.Sprint("$1: ", messages))
}

// PeekLock is bench-peek-lock.yaml with that many messages.
func PeekLock(messages int) product.Job {
	return product.Job{Name: "peek-lock", YAML: withMessages(peekLockFile, messages)}
}

// RoundTrips is bench-round-trips.yaml with that many messages.
func RoundTrips(messages int) product.Job {
	return product.Job{Name: "round-trips", YAML: withMessages(roundTripsFile, messages)}
}

// LateConsumer is bench-peek-lock.yaml with that many small messages, sent at 500 a second to a worker that starts after
// two hours. Up to 3.6 million, all of them wait.
func LateConsumer(messages int) product.Job {
	late := strings.NewReplacer(
		"rate: 7.128/s", "size: 100, rate: 500/s",
		"from: jobs\n", "from: jobs\n    start: 2h\n",
		`utilization: ["> 0.89", "< 0.91"]`, fmt.Sprint("peakBacklog: ", messages),
	)
	return product.Job{Name: "late-consumer", YAML: late.Replace(withMessages(peekLockFile, messages))}
}

// IdleDays is bench-idle-year.yaml with a message on each of that many days, which must be two or more.
func IdleDays(days int) product.Job {
	job := product.Job{Name: "idle", YAML: idleYearFile}
	if days != DaysInYear {
		polls := float64(days-1) * 160 * 86400 / 1.01 // As the file explains.
		expected := fmt.Sprintf(`operations: ["> %.0f", "< %.0f"]`, polls*0.9999, polls*1.0001)
		job.YAML = operationRange.ReplaceAllString(withMessages(job.YAML, days), expected)
	}
	return job
}

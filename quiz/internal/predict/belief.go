package predict

import "time"

// A belief is a misconception, which gives a wrong option.
type belief struct {
	// assumption completes "This answer wrongly assumes that", and truth says what Azure does instead.
	assumption, truth string
	prediction
}

// A prediction is how to find the answer of someone who holds a belief. The zero value gives no answer.
type prediction struct {
	changes []string
	answer  string
}

// rerun predicts by running the scenario with changes, each as PATH=VALUE, that make the belief true.
func rerun(changes ...string) prediction { return prediction{changes: changes} }

// fixed predicts an answer that no scenario would give.
func fixed(answer string) prediction { return prediction{answer: answer} }

func (p prediction) onlyIf(applies bool) prediction { return either(applies, p, prediction{}) }

// queue and worker make a change to the scenario's queue, and to its consumer named worker.
func queue(key string, value any) string  { return f("queues.$items.%s=%v", key, value) }
func worker(key string, value any) string { return f("consumers.worker.%s=%v", key, value) }

func maxDeliveries(n int) string { return queue("maxDeliveryCount", n) }

func lockSeconds(n int) string { return queue("lockDuration", seconds(n)) }

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

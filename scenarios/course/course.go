// Package course gives the one order of study. The lessons, the built-in scenarios, the questions and the labs follow it.
package course

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
)

// LearnSite is where a source that starts with / is.
const LearnSite = "https://learn.microsoft.com"

// A Lesson is one place in the course.
type Lesson struct {
	// Number counts from 1.
	Number int
	// ID never changes, because progress is saved under it.
	ID, Title string
	// Topics are those of the questions. Most are also the name of a built-in scenario.
	Topics []string
}

// The order is that of Microsoft Learn's module "Discover Azure message queues".
var lessons = []Lesson{
	{1, "why-a-queue", "Why a queue", []string{"load-leveling", "long-polling"}},
	{2, "two-services", "The two services, and choosing", []string{"choosing", "message-size", "large-backlog", "server-logs"}},
	{3, "first-message", "A namespace, a queue, a first message", []string{"sdk", "protocols"}},
	{4, "receive-modes", "Receive modes", []string{"receive-modes"}},
	{5, "locks", "Locks, redelivery and dead letters", []string{"lock-expiry", "dead-letter"}},
	{6, "sessions", "Order and sessions", []string{"fifo", "session-state"}},
	{7, "topics", "Topics and subscriptions", []string{"topics", "autoforwarding"}},
	{8, "filters", "Filters and actions", []string{"filters"}},
	{9, "payloads", "What is in a message", []string{"payloads"}},
	{10, "replies", "Replies and routing", []string{"request-reply", "multicast-reply", "multiplexing", "multiplexed-reply"}},
	{11, "once", "Once, and all or nothing", []string{"duplicate-detection", "transactions"}},
	{12, "time", "Time", []string{"time-to-live", "scheduled-delivery", "deferral", "back-off"}},
	{13, "going-faster", "Going faster", []string{"batching", "prefetch", "throttling", "partitions"}},
	{14, "access-and-disasters", "Access and disasters", []string{"access-control", "geo-recovery"}},
	{15, "storage-queues", "Storage queues", []string{"storage-basics"}},
	{16, "visibility", "Visibility, pop receipts and poison", []string{"progress-tracking"}},
	{17, "functions", "Queues in Azure Functions", []string{"functions", "autoscaling", "flooded-database", "deploy"}},
	{18, "events", "Messages or events", []string{"events"}},
}

// Lessons returns the lessons in order.
func Lessons() []Lesson { return slices.Clone(lessons) }

// IDs returns the lessons' ids in order.
func IDs() (ids []string) {
	for _, lesson := range lessons {
		ids = append(ids, lesson.ID)
	}
	return ids
}

// Topics returns every topic, in the order in which to learn them.
func Topics() (topics []string) {
	for _, lesson := range lessons {
		topics = append(topics, lesson.Topics...)
	}
	return topics
}

// ByID returns the lesson with this id, or the zero Lesson.
func ByID(id string) Lesson { return first(func(l Lesson) bool { return l.ID == id }) }

// ByTopic returns the lesson that teaches a topic, or the zero Lesson.
func ByTopic(topic string) Lesson {
	return first(func(l Lesson) bool { return slices.Contains(l.Topics, topic) })
}

// Find returns the lesson that a learner names by its number, its id, its title or one of its topics.
func Find(name string) (Lesson, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	number, _ := strconv.Atoi(name)
	found := first(func(l Lesson) bool {
		return l.Number == number || l.ID == name || strings.EqualFold(l.Title, name) || slices.Contains(l.Topics, name)
	})
	if found.Number > 0 {
		return found, nil
	}
	if closest := suggest.Closest(name, slices.Concat(IDs(), Topics())); closest != "" {
		return found, fmt.Errorf("there is no lesson %q; did you mean %s?", name, closest)
	}
	return found, fmt.Errorf("there is no lesson %q; give a number from 1 to %d", name, len(lessons))
}

func first(is func(Lesson) bool) Lesson {
	if i := slices.IndexFunc(lessons, is); i >= 0 {
		return lessons[i]
	}
	return Lesson{}
}

// String is how a lesson is named to a learner: "Lesson 4: Receive modes".
func (l Lesson) String() string { return fmt.Sprintf("Lesson %d: %s", l.Number, l.Title) }

// Package predict generates what-happens questions, and has the simulator answer them.
//
// A template draws a small situation, both in words and as a scenario. Running the scenario gives the right option.
// Running it again as some misconception would have it gives a wrong one. A draw is thrown away if its answer depends
// on a tie or on latency, or if too few misconceptions give another answer.
package predict

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/yamlfile"
)

const (
	minOptions, maxOptions = 3, 4
	// maxDraws is far more than any template needs. It turns a mistake in one into an error, not a hang.
	maxDraws = 500
)

// A template is one kind of question.
type template struct {
	// name is part of the id that progress is saved under, so it never changes.
	name, topic string
	exams       []string
	// sources are pages of Microsoft Learn.
	sources []string
	draw    func(*rand.Rand) situation
}

// A situation is one draw of a template. Its texts are Markdown.
type situation struct {
	// noun takes the place of $item in all of them.
	noun string
	// facts hold everything that the answer depends on.
	facts    []string
	question string
	// lesson is the id of the lesson that it needs, if that comes after the lesson of its topic.
	lesson string
	// scenario is the facts as YAML, and message the id of the message whose story explains them best, if one does.
	scenario, message string
	// tier is that of the Service Bus namespace, where it matters.
	tier string
	// answer words the outcome of a run as an option, and why explains the right one.
	answer func(*run) string
	why    string
	// beliefs go from the most common to the least, since there is not room for all among the options.
	beliefs []belief
	// unfair marks a draw whose answer rests on something that Azure does not publish.
	unfair bool
}

var (
	bothExams = []string{bank.AZ204, bank.AI200}
	az204Only = []string{bank.AZ204}
)

const (
	serviceBusDoc = "/azure/service-bus-messaging/"
	storageDoc    = "/rest/api/storageservices/"
	dotnetDoc     = "/dotnet/api/azure.messaging.servicebus."

	locksPage       = serviceBusDoc + "message-transfers-locks-settlement"
	deadLettersPage = serviceBusDoc + "service-bus-dead-letter-queues"
	prefetchPage    = serviceBusDoc + "service-bus-prefetch"
	sessionsPage    = serviceBusDoc + "message-sessions"
	sequencingPage  = serviceBusDoc + "message-sequencing"
	expiryPage      = serviceBusDoc + "message-expiration"
	filtersPage     = serviceBusDoc + "topic-filters"
	entitiesPage    = serviceBusDoc + "service-bus-queues-topics-subscriptions"
	comparisonPage  = serviceBusDoc + "service-bus-azure-and-service-bus-queues-compared-contrasted"
	triggerPage     = "/azure/azure-functions/functions-bindings-storage-queue-trigger"
	processorPage   = dotnetDoc + "servicebussessionprocessoroptions"
	renewalPage     = dotnetDoc + "servicebusprocessoroptions.maxautolockrenewalduration"
	getPage         = storageDoc + "get-messages"
	putPage         = storageDoc + "put-message"
	deletePage      = storageDoc + "delete-message2"
)

var templates = []template{
	{"crash", "receive-modes", bothExams, []string{locksPage, prefetchPage}, crash},
	{"takeover", "lock-expiry", bothExams, []string{locksPage}, takeover},
	{"slow-handler", "lock-expiry", bothExams, []string{locksPage, renewalPage}, slowHandler},
	{"locks-in-buffer", "prefetch", bothExams, []string{prefetchPage}, locksInBuffer},
	{"greedy-worker", "prefetch", bothExams, []string{prefetchPage}, greedyWorker},
	{"delivery-count", "dead-letter", bothExams, []string{deadLettersPage}, deliveryCount},
	{"outage", "dead-letter", bothExams, []string{deadLettersPage, locksPage}, outage},
	{"poison-queue", "dead-letter", az204Only, []string{triggerPage, getPage}, poisonQueue},
	{"finishing-order", "fifo", bothExams, []string{sessionsPage}, finishingOrder},
	{"blocked-session", "fifo", bothExams, []string{sessionsPage}, blockedSession},
	{"idle-sessions", "multiplexing", bothExams, []string{sessionsPage, processorPage}, idleSessions},
	{"duplicate-window", "duplicate-detection", bothExams, []string{serviceBusDoc + "duplicate-detection"}, duplicateWindow},
	{"expiring-backlog", "time-to-live", bothExams, []string{expiryPage}, expiringBacklog},
	{"delay-and-expiry", "time-to-live", az204Only, []string{expiryPage, putPage}, delayAndExpiry},
	{"due-behind-backlog", "scheduled-delivery", bothExams, []string{sequencingPage}, dueBehindBacklog},
	{"fan-out", "topics", bothExams, []string{entitiesPage}, fanOut},
	{"rule-copies", "topics", bothExams, []string{filtersPage}, ruleCopies},
	{"sql-filter", "filters", bothExams, []string{serviceBusDoc + "service-bus-messaging-sql-filter"}, sqlFilter},
	{"correlation-filter", "filters", bothExams, []string{filtersPage}, correlationFilter},
	{"pop-receipt", "storage-basics", az204Only, []string{getPage, deletePage}, popReceipt},
	{"batch-visibility", "batching", az204Only, []string{getPage, deletePage}, batchVisibility},
	{"polling", "long-polling", az204Only, []string{comparisonPage}, polling},
	{"size-limit", "message-size", az204Only, []string{serviceBusDoc + "service-bus-quotas", comparisonPage}, sizeLimit},
	{"bursts", "load-leveling", bothExams, []string{"/azure/architecture/patterns/queue-based-load-leveling"}, bursts},
	{"send-then-crash", "transactions", az204Only, []string{serviceBusDoc + "service-bus-transactions"}, sendThenCrash},
}

// Templates lists the kinds of question.
func Templates() []exercise.Template {
	all := make([]exercise.Template, len(templates))
	for i, t := range templates {
		all[i] = exercise.Template{ID: "predict/" + t.name, Topic: t.topic, Exams: t.exams, Draw: t.question}
	}
	return all
}

func (t template) question(ctx context.Context, seed uint64) (*bank.Question, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range maxDraws {
		noun := oneOf(random, nouns...)
		s := t.draw(random)
		s.noun = noun
		q, err := s.ask(ctx)
		if err != nil {
			return nil, err
		}
		if q != nil {
			for _, page := range t.sources {
				q.Sources = append(q.Sources, course.LearnSite+page)
			}
			return q, nil
		}
	}
	return nil, fmt.Errorf("none of %d draws made a fair question", maxDraws)
}

// services starts every scenario. Calls take no time, so the times in its story are those that a learner works out.
const services = "servicebus: {tier: %s, latency: 0}\nstorage: {latency: 0}"

const defaultTier = "standard"

func (s situation) fill(text string) string { return strings.ReplaceAll(text, "$item", s.noun) }

// ask makes the situation into a question, or returns nil if it would not be a fair one.
func (s situation) ask(ctx context.Context) (*bank.Question, error) {
	if s.unfair {
		return nil, nil
	}
	root, err := yamlfile.Parse("question", []byte(f(services, cmp.Or(s.tier, defaultTier))+s.fill(s.scenario)))
	if err != nil {
		return nil, err
	}
	file, err := scenarios.Decode(root)
	if err != nil {
		return nil, err
	}
	scenario, err := file.Resolve(file.Variants[0])
	if err != nil {
		return nil, err
	}
	right, err := s.answerOf(ctx, scenario)
	if err != nil {
		return nil, err
	}
	options, err := s.options(ctx, file, right)
	if err != nil || len(options) < minOptions {
		return nil, err
	}
	if stable, err := s.isStable(ctx, scenario, right); !stable {
		return nil, err
	}
	return &bank.Question{
		Type:   bank.Single,
		Lesson: s.lesson,
		Prompt: s.fill("- " + strings.Join(s.facts, "\n- ") + "\n\n" + s.question),
		Parts:  []bank.Part{{Options: options}},
		Proof:  &bank.Proof{Scenario: root, Message: s.fill(s.message)},
	}, nil
}

// options gives the right answer, and then what each belief predicts, if no earlier option says the same.
func (s situation) options(ctx context.Context, file *scenarios.File, right string) (options []bank.Option, err error) {
	options = []bank.Option{{Text: right, Why: s.fill(s.why), Correct: true}}
	for _, b := range s.beliefs {
		if len(options) == maxOptions {
			break
		}
		if b.changes != nil {
			b.answer, err = s.answerAfter(ctx, file, b.changes)
			if err != nil {
				return nil, fmt.Errorf("if %s: %w", b.assumption, err)
			}
		}
		b.answer = s.fill(b.answer)
		if b.answer != "" && !slices.ContainsFunc(options, func(o bank.Option) bool { return o.Text == b.answer }) {
			why := f("This answer wrongly assumes that %s. %s", b.assumption, b.truth)
			options = append(options, bank.Option{Text: b.answer, Why: why})
		}
	}
	return options, nil
}

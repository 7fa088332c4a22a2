package sandbox

import (
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/sim/kit/text"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/model"
)

// verb is a kind of command.
type verb struct {
	name    string
	aliases []string
	usage   string
	about   string
	// example is commands that run in a new sandbox. The last one shows the verb.
	example []string
	run     func(*step) error
	first   argument
	keys    []key

	changes         bool // Undo takes it back.
	restarts        bool // It replaces the world.
	takesText       bool // Its last words may be a body.
	takesProperties bool // Any other key is an application property.
}

// argument is what a verb takes first, for completion.
type argument uint8

const (
	noArgument argument = iota
	newName
	anEntity
	aDestination
	aSource
	aTopic
	aSubscription
	aMessage
	aHeldMessage
	aMessageOrEntity
	aClient
	aService
	aLanguage
	aVerb
)

func (v *verb) lastExample() string { return v.example[len(v.example)-1] }

func (v *verb) keysFor(w *world, args []word) []key {
	if v.name == "update" {
		return updateKeys(w, args)
	}
	return v.keys
}

var (
	verbTable []*verb
	fillVerbs sync.Once
)

// verbs lists them in the order of the help.
func verbs() []*verb {
	fillVerbs.Do(func() {
		verbTable = slices.Concat(managementVerbs(), messageVerbs(), sessionVerbs(), faultVerbs())
		for _, v := range verbTable {
			v.changes = true
		}
		verbTable = append(verbTable, sandboxVerbs()...)
	})
	return verbTable
}

// Commands that the examples start with.
var (
	withQueue    = []string{"create queue orders"}
	withMessage  = then(withQueue, `send orders "first"`)
	withReceived = then(withMessage, "receive orders")
	withStorage  = []string{"create storage-queue tasks", `send tasks "resize"`, "receive tasks"}
	withTopic    = []string{"create topic sales", "create subscription sales/eu"}
	withSession  = []string{"create queue chats requiresSession=true", `send chats "hi" sessionId=ann`, "accept chats"}
)

func then(first []string, more ...string) []string { return slices.Concat(first, more) }

func withAs(keys ...[]key) []key { return append(slices.Concat(keys...), asKey) }

func managementVerbs() []*verb {
	return []*verb{{
		name: "create queue", usage: "create queue NAME [KEY=VALUE ...]", about: "Creates a Service Bus queue.",
		example: []string{"create queue orders lockDuration=30s"},
		run:     creating(model.QueueEntity, model.ServiceBus), first: newName, keys: withAs(entityKeys()[model.QueueEntity]),
	}, {
		name: "create storage-queue", aliases: []string{"create storage"}, usage: "create storage-queue NAME",
		about: "Creates a Storage queue. It has no settings.", example: withStorage[:1],
		run: creating(model.QueueEntity, model.Storage), first: newName, keys: withAs(),
	}, {
		name: "create topic", usage: "create topic NAME [KEY=VALUE ...]",
		about: "Creates a topic. Each of its subscriptions gets a copy of a message.", example: withTopic[:1],
		run: creating(model.TopicEntity, model.ServiceBus), first: newName, keys: withAs(entityKeys()[model.TopicEntity]),
	}, {
		name: "create subscription", aliases: []string{"create sub", "subscribe"}, usage: "create subscription TOPIC/NAME [KEY=VALUE ...]",
		about:   "Creates a subscription. With sql or correlation.KEY, that rule takes the place of $Default.",
		example: withTopic, run: (*step).createSubscription, first: aTopic, keys: withAs(entityKeys()[model.SubscriptionEntity], ruleKeys()),
	}, {
		name: "create rule", usage: "create rule TOPIC/SUBSCRIPTION NAME FILTER [action=SQL]",
		about:   `Adds a rule. FILTER is sql="total > 100", a correlation filter such as subject=order color=red, or true or false.`,
		example: then(withTopic, `create rule sales/eu large sql="total > 100"`),
		run:     (*step).createRule, first: aSubscription, keys: withAs(ruleKeys()), takesProperties: true,
	}, {
		name: "create client", usage: "create client NAME [sas=RIGHTS | role=ROLE] [scope=NAME]",
		about:   "Creates a program that has only some rights. Add as=NAME to a command to use it.",
		example: then(withQueue, "create client shop sas=Send scope=orders"),
		run:     (*step).createClient, first: newName, keys: keysOf(scenarios.GrantPart),
	}, {
		name: "create namespace", usage: "create namespace [KEY=VALUE ...]", about: "Starts again, with another Service Bus namespace.",
		example: []string{"create namespace tier=premium"}, run: (*step).createNamespace, keys: namespaceKeys(), restarts: true,
	}, {
		name: "create storage-account", aliases: []string{"create account"}, usage: "create storage-account [KEY=VALUE ...]",
		about: "Starts again, with another Storage account.", example: []string{"create storage-account redundancy=GRS"},
		run: (*step).createAccount, keys: keysOf(scenarios.AccountPart), restarts: true,
	}, {
		name: "update", usage: "update NAME KEY=VALUE ..., or update N [BODY] [visibilityTimeout=TIME]",
		about: "Changes a queue, topic or subscription, with the keys of create. Or it changes a Storage message, " +
			"which is then visible at once unless you give visibilityTimeout.",
		example: then(withStorage, `update 1 "half done" visibilityTimeout=1m`),
		run:     (*step).update, first: aMessageOrEntity, keys: slices.Concat([]key{visibilityKey, receiptKey}, heldKeys), takesText: true,
	}, {
		name: "delete", aliases: []string{"remove"}, usage: "delete NAME, or delete N",
		about:   "Deletes a queue, topic or subscription, or a Storage message that you have received.",
		example: then(withStorage, "delete 1"), run: (*step).delete, first: aMessageOrEntity, keys: append([]key{receiptKey}, heldKeys...),
	}, {
		name: "delete rule", aliases: []string{"remove rule"}, usage: "delete rule TOPIC/SUBSCRIPTION NAME", about: "Deletes a rule.",
		example: then(withTopic, "delete rule sales/eu $Default"), run: (*step).deleteRule, first: aSubscription, keys: withAs(),
	}}
}

func settlement(name string, how model.Operation, about string, keys ...key) *verb {
	return &verb{
		name: name, usage: name + " N", about: about, example: then(withReceived, name+" 1"),
		run: settling(how), first: aHeldMessage, keys: append(keys, heldKeys...),
	}
}

func messageVerbs() []*verb {
	return []*verb{
		{
			name: "send", aliases: []string{"put", "publish"}, usage: `send NAME "BODY" [KEY=VALUE ...]`,
			about: "Sends a message for each body in quotes. Any other key, such as color=red, is an application property. " +
				"With count, {n} is each message's number.",
			example: withMessage, run: (*step).send, first: aDestination, takesText: true, takesProperties: true,
			keys: withAs(messageKeys(), []key{{Name: "count", Whole: true}, {Name: "batch", Values: booleans}, visibilityKey}),
		},
		{
			name: "receive", aliases: []string{"get"}, usage: "receive NAME [KEY=VALUE ...]",
			about: "Receives a message. A dead-letter queue is NAME/dlq. visibilityTimeout is for Storage; " +
				"mode, wait, prefetchCount and sequenceNumber are for Service Bus.",
			example: withReceived, run: (*step).receive, first: aSource, keys: withAs([]key{countKey, visibilityKey}, serviceBusReceiveKeys),
		},
		{
			name: "peek", usage: "peek NAME [count=N] [sequenceNumber=N]", about: "Reads the first messages, and changes nothing.",
			example: then(withMessage, "peek orders"), run: (*step).peek, first: aSource,
			keys: withAs([]key{countKey, sequenceKey}),
		},
		settlement("complete", model.OpComplete, "Tells Service Bus that the work is done, so that it removes the message."),
		settlement("abandon", model.OpAbandon, "Releases the lock, so that the message can be received again."),
		settlement("dead-letter", model.OpDeadLetter, "Moves a message to the dead-letter queue.", key{Name: "reason"},
			key{Name: "description"}),
		settlement("defer", model.OpDefer, "Sets a message aside, until a receive asks for its sequence number."),
		{
			name: "renew", aliases: []string{"renew-lock"}, usage: "renew N, or renew session",
			about:   "Renews the lock on a message or a session.",
			example: then(withReceived, "wait 20s", "renew 1"), run: (*step).renew, first: aHeldMessage, keys: heldKeys,
		},
		{
			name: "cancel", usage: "cancel N", about: "Cancels a scheduled message.",
			example: then(withQueue, `send orders "later" delay=5m`, "cancel 1"), run: (*step).cancel, first: aMessage, keys: withAs(),
		},
		{
			name: "reply", usage: `reply N "BODY"`,
			about: "Sends a reply to the ReplyTo of a message, with its MessageId as the CorrelationId.",
			example: then(withQueue, "create queue replies", `send orders "price?" messageId=q1 replyTo=replies`, "receive orders",
				`reply 1 "42"`),
			run: (*step).reply, first: aHeldMessage, keys: heldKeys, takesText: true,
		},
		{
			name: "move", usage: "move N NAME", about: "Sends a copy of a message to another queue, and then removes the original.",
			example: then(withStorage, "create storage-queue tasks-poison", "move 1 tasks-poison"),
			run:     (*step).move, first: aHeldMessage, keys: heldKeys,
		},
		{
			name: "clear", usage: "clear NAME", about: "Deletes every message of a Storage queue.",
			example: then(withStorage[:2], "clear tasks"), run: (*step).clear, first: anEntity, keys: withAs(),
		},
	}
}

func sessionVerbs() []*verb {
	inTransaction := then(withQueue, "begin", `send orders "first"`)
	return []*verb{{
		name: "accept", usage: "accept NAME [SESSION]", about: "Locks that session, or the next one that has a message.",
		example: withSession, run: (*step).accept, first: aSource, keys: withAs([]key{{Name: "sessionId", Aliases: []string{"session"}}}),
	}, {
		name: "close", usage: "close [NAME]", about: "Releases the session that you have accepted.",
		example: then(withSession, "close"), run: (*step).close, first: aSource, keys: heldKeys,
	}, {
		name: "set-state", usage: `set-state "TEXT"`, about: "Stores text with the session that you have accepted.",
		example: then(withSession, `set-state "step 1 done"`), run: (*step).setState, keys: heldKeys, takesText: true,
	}, {
		name: "get-state", usage: "get-state [NAME]", about: "Reads the state of the session that you have accepted.",
		example: then(withSession, "get-state"), run: (*step).getState, first: aSource, keys: heldKeys,
	}, {
		name: "begin", usage: "begin [crossEntity=true]",
		about:   "Starts a transaction. With crossEntity=true, it can send to other queues and topics.",
		example: inTransaction[:2], run: (*step).begin,
		keys: withAs([]key{{Name: "crossEntity", Aliases: []string{"enableCrossEntityTransactions"}, Values: booleans}}),
	}, {
		name: "commit", usage: "commit", about: "Ends a transaction. All of its sends and settlements take effect, or none does.",
		example: then(inTransaction, "commit"), run: (*step).commit, keys: withAs(),
	}, {
		name: "rollback", usage: "rollback", about: "Ends a transaction with no effect.",
		example: then(inTransaction, "rollback"), run: (*step).rollback, keys: withAs(),
	}}
}

func faultVerbs() []*verb {
	return []*verb{{
		name: "wait", aliases: []string{"sleep"}, usage: "wait TIME", about: "Moves the clock, and says what happened meanwhile.",
		example: then(withReceived, "wait 2m"), run: (*step).wait,
	}, {
		name: "crash", usage: "crash [CLIENT]", about: "Kills the program and starts it again. It forgets what it had received.",
		example: then(withReceived, "crash"), run: (*step).crash, first: aClient, keys: withAs(),
	}, {
		name: "outage", usage: "outage [servicebus | storage] TIME", about: "Makes a service reject every call for a while.",
		example: then(withQueue, "outage servicebus 30s"), run: (*step).outage, first: aService,
	}, {
		name: "failover", usage: "failover [servicebus | storage] [planned=true]", about: "Moves a service to its second region.",
		example: slices.Concat([]string{"create namespace tier=premium geo=disaster-recovery"}, withMessage, []string{"failover"}),
		run:     (*step).failover, first: aService, keys: []key{{Name: "planned", Values: booleans}},
	}, {
		name: "reset", usage: "reset [KEY=VALUE ...]", about: "Starts again with nothing. The keys choose the Service Bus namespace.",
		example: []string{"reset tier=premium"}, run: (*step).reset, keys: namespaceKeys(), restarts: true,
	}}
}

func sandboxVerbs() []*verb {
	return []*verb{{
		name: "show", aliases: []string{"list", "ls", "status"}, usage: "show, show N, or show NAME",
		about:   "Shows every queue, the properties of one message, or the settings and messages of one queue.",
		example: then(withMessage, "show 1"), run: (*step).showAny, first: aMessageOrEntity, keys: []key{fromKey},
	}, {
		name: "undo", usage: "undo [COUNT]", about: "Takes back the last command.", example: then(withMessage, "undo"), run: (*step).undo,
	}, {
		name: "language", usage: "language csharp, or language python", about: "Chooses the language of the code.",
		example: []string{"language python"}, run: (*step).setLanguage, first: aLanguage,
	}, {
		name: "lookup", aliases: []string{"define"}, usage: "lookup TERM", about: "Explains a term, a setting or an error.",
		example: []string{"lookup dead-letter queue"}, run: (*step).lookUpTerm, takesText: true,
	}, {
		name: "help", aliases: []string{"?"}, usage: "help [COMMAND]", about: "Lists the commands, or explains one.",
		example: []string{"help send"}, run: (*step).help, first: aVerb,
	}, {
		name: "quit", aliases: []string{"exit", "q"}, usage: "quit", about: "Leaves the sandbox.", example: []string{"quit"},
		run: (*step).exit,
	}}
}

// verbNames lists the first words of the verbs.
func verbNames() (names []string) {
	for _, v := range verbs() {
		if first, _, _ := strings.Cut(v.name, " "); !slices.Contains(names, first) {
			names = append(names, first)
		}
	}
	return names
}

// kindsOf lists the second words of the verbs that start with a word.
func kindsOf(first string) (kinds []string) {
	for _, v := range verbs() {
		if kind, is := strings.CutPrefix(v.name, first+" "); is {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

var (
	verbsByName map[string]*verb
	indexVerbs  sync.Once
)

// findVerb reads the longest verb that the words start with. Hyphens and spaces are alike, so "dead letter" is one.
func findVerb(words []word) (*verb, []word, error) {
	indexVerbs.Do(func() {
		verbsByName = map[string]*verb{}
		for _, v := range verbs() {
			for _, name := range then(v.aliases, v.name) {
				verbsByName[suggest.Fold(name)] = v
			}
		}
	})
	for n := min(len(words), 3); n > 0; n-- {
		last := words[n-1]
		if v := verbsByName[suggest.Fold(joinWords(words[:n]))]; v != nil && !last.quoted && suggest.Fold(last.text) != "" {
			return v, words[n:], nil
		}
	}
	kinds := kindsOf("create")
	switch {
	case len(words) == 0:
		return nil, nil, mistake("Start with a command, such as send. For the list, type help.")
	case words[0].is("create") && len(words) > 1 && suggest.Closest(words[1].text, kinds) != "":
		return nil, nil, mistake("There is no kind %s. Did you mean create %s?", quote(words[1].text), suggest.Closest(words[1].text, kinds))
	case words[0].is("create"):
		return nil, nil, mistake("Say what to create: %s. For example: create queue orders", text.List(kinds, "or"))
	case suggest.Closest(words[0].text, verbNames()) != "":
		return nil, nil, mistake("There is no command %s. Did you mean %s?", quote(words[0].text),
			suggest.Closest(words[0].text, verbNames()))
	}
	return nil, nil, mistake("There is no command %s. For the list, type help.", quote(words[0].text))
}

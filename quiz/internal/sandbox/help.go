package sandbox

import (
	"fmt"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

var overview = [][2]string{
	{"Start", `create queue orders    send orders "hello"    receive orders`},
	{"", "complete 1    wait 30s    show    undo"},
	{"Create", "create queue, storage-queue, topic, subscription, rule,\nclient, namespace or storage-account"},
	{"Change", "update NAME KEY=VALUE    delete NAME    delete rule"},
	{"Messages", "send  receive  peek  cancel  reply  move"},
	{"Service Bus", "complete  abandon  dead-letter  defer  renew"},
	{"Storage", "update N    delete N    clear"},
	{"Sessions", "accept  set-state  get-state  renew session  close"},
	{"Transactions", "begin  commit  rollback"},
	{"Failures", "crash  outage  failover"},
	{"Sandbox", "wait  show  undo  reset  language  lookup  help  quit"},
}

func (st *step) sayUnder(heading, s string) {
	st.said = append(st.said, text.Para{Text: s}.After(fmt.Sprintf("%-14s", heading), text.Strong))
}

func (st *step) lookUpTerm() error {
	switch {
	case len(st.args) == 0:
		return st.usage()
	case st.sandbox.Lookup == nil:
		return cannot("There is no glossary here.")
	}
	st.said = st.sandbox.Lookup(joinWords(st.args))
	return nil
}

func (st *step) help() error {
	if len(st.args) == 0 {
		for _, row := range overview {
			st.sayUnder(row[0], row[1])
		}
		st.say("")
		st.say("N is the number of a message. The clock moves only with wait.")
		st.say("Add as=NAME to act as another program: receive orders as=alice")
		st.say("For the keys of a command and an example, type help and its name: help send")
		return nil
	}
	if len(st.args) == 1 && st.args[0].is("create") {
		for _, kind := range kindsOf("create") {
			v, _, _ := findVerb([]word{{text: "create"}, {text: kind}})
			st.say("%s", v.usage)
		}
		st.say("")
		st.say("For the keys of one and an example, type: help create queue")
		return nil
	}
	v, _, err := findVerb(st.args)
	if err != nil {
		var notKind error
		if v, _, notKind = findVerb(append([]word{{text: "create"}}, st.args...)); notKind != nil {
			return err
		}
	}
	st.said = append(st.said, text.Literal(text.Strong, "%s", v.usage))
	st.say("%s", v.about)
	if len(v.keys) > 0 {
		st.sayUnder("Keys", fillRow(describeKeys(v.keys), 62))
	}
	st.sayUnder("Example", strings.Join(v.example, "\n"))
	return nil
}

// describeKeys writes each key with its default, if it has one.
func describeKeys(keys []key) (all []string) {
	for _, k := range keys {
		switch choices := strings.Join(k.Values, "|"); {
		case k.Default != "" && (takesBool(k) || takesTime(k) || k.Whole):
			all = append(all, k.Name+"="+k.Default)
		case takesTime(k):
			all = append(all, k.Name+"=TIME")
		case k.Whole:
			all = append(all, k.Name+"=NUMBER")
		case choices != "" && len(choices) < 55:
			all = append(all, k.Name+"="+choices)
		default:
			all = append(all, k.Name+"=")
		}
	}
	return all
}

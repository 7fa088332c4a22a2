package sandbox

import (
	"cmp"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

type rule struct {
	model.Rule
	written sdk.Rule
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

func (st *step) readRule(name string) (*rule, error) {
	written := sdk.Rule{SQL: straightQuotes.Replace(st.text("sql")), Action: straightQuotes.Replace(st.text("action"))}
	switch strings.ToLower(written.SQL) {
	case "true":
		written.SQL = sdk.TrueFilter
	case "false":
		written.SQL = sdk.FalseFilter
	}
	var correlates bool
	written.Correlation, correlates = st.fields()
	switch {
	case correlates && st.has("sql"):
		return nil, mistake(`A rule has one filter: SQL or correlation. Put all of the SQL in quotes, as in sql="color = 'red'".`)
	case !correlates && written.SQL == "":
		return nil, mistake(`A rule needs a filter: sql="color = 'red'", a correlation filter such as color=red, or true or false.`)
	}
	settings := []setting{{key: "sql", word: word{text: cmp.Or(written.SQL, sdk.TrueFilter)}}}
	if st.has("action") {
		settings = append(settings, setting{key: "action", word: word{text: written.Action}})
	}
	read, err := scenarios.ReadRule(name, mapOf(settings))
	if err == nil && correlates {
		read.Filter, err = filter.Correlate(written.Correlation.System, written.Correlation.User)
	}
	if err != nil {
		return nil, cannot("Azure rejects this rule: %s", endSentence(withoutRules(err.Error())))
	}
	written.Name = read.Name
	return &rule{read, written}, nil
}

func describeRule(r model.Rule) string {
	kind := "SQL filter"
	switch {
	case r.Filter.IsCorrelation():
		kind = "correlation filter"
	case r.Filter.String() == sdk.TrueFilter:
		kind = "true filter"
	case r.Filter.String() == sdk.FalseFilter:
		kind = "false filter"
	}
	s := r.Name + ", the " + kind + " " + text.Safe(r.Filter.String())
	if r.Action != nil {
		s += ", with the action " + text.Safe(r.Action.String())
	}
	return s
}

// ruleTarget reads "TOPIC/SUBSCRIPTION RULE", in which a space and a slash may stand for each other. It leaves the other words.
func (st *step) ruleTarget() (subscription *model.EntityDefinition, name string, err error) {
	if len(st.args) == 0 {
		return nil, "", st.usage()
	}
	path, rest := st.args[0].text, st.args[1:]
	if e := st.lookUp(path); e != nil && e.Kind == model.TopicEntity && len(rest) > 1 {
		path, rest = path+"/"+rest[0].text, rest[1:]
	}
	if slash := strings.LastIndex(path, "/"); slash > 0 && st.lookUp(path) == nil {
		if e := st.lookUp(path[:slash]); e != nil && e.Kind == model.SubscriptionEntity {
			path, rest = e.Name, append([]word{{text: path[slash+1:]}}, rest...)
		}
	}
	switch subscription, err = st.find(path); {
	case err != nil:
		return nil, "", err
	case subscription.Kind != model.SubscriptionEntity:
		return nil, "", cannot("%s is a %s. Only a subscription has rules.", subscription.Name, kindName(subscription.Entity))
	case len(rest) == 0:
		return nil, "", st.usage()
	}
	st.args = rest[1:]
	return subscription, rest[0].text, nil
}

func (st *step) createRule() error {
	subscription, name, err := st.ruleTarget()
	if err != nil {
		return err
	}
	if len(st.args) > 0 && st.args[0].is("sql", "correlation") {
		st.args = st.args[1:]
	}
	if len(st.args) == 1 && !st.has("sql") && (st.args[0].quoted || st.args[0].is("true", "false")) {
		st.args, st.settings = nil, append(st.settings, setting{key: "sql", word: st.args[0]})
	}
	if len(st.args) > 0 {
		return mistake(`Put SQL in quotes, as in sql="total > 100".`)
	}
	if len(st.Rules(subscription.Name)) >= maxRules {
		return cannot("In the sandbox, a subscription has %d rules at most.", maxRules)
	}
	r, err := st.readRule(name)
	if err != nil {
		return err
	}
	if err := st.admin(model.ServiceBus).CreateRule(subscription.Name, r.Rule); err != nil {
		st.refused(err, call{op: model.OpManageRule, entity: subscription})
		return nil
	}
	st.say("%s has a new rule: %s", subscription.Name, describeRule(r.Rule))
	st.show(sdk.CreateRule(subscription.Entity, r.written))
	return nil
}

func (w *world) ruleNames(subscription string) (names []string) {
	for _, r := range w.Rules(subscription) {
		names = append(names, r.Name)
	}
	return names
}

func (st *step) deleteRule() error {
	subscription, name, err := st.ruleTarget()
	if err != nil {
		return err
	}
	if err := st.wantArgs(0, 0); err != nil {
		return err
	}
	names := st.ruleNames(subscription.Name)
	if err := st.admin(model.ServiceBus).DeleteRule(subscription.Name, name); model.CauseOf(err) == model.MessagingEntityNotFound {
		st.fail("%s: %s has no rule %s; %s", model.MessagingEntityNotFound, subscription.Name, yf.Quote(name),
			endSentence(suggest.Fix(name, names)))
		return nil
	} else if err != nil {
		st.refused(err, call{op: model.OpManageRule, entity: subscription})
		return nil
	}
	name = cmp.Or(suggest.Closest(name, names), name)
	st.say("The rule %s is deleted from %s.", name, subscription.Name)
	st.show(sdk.DeleteRule(subscription.Entity, name))
	return nil
}

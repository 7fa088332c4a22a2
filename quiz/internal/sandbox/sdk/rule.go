package sdk

import (
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/model"
)

// Rule is a subscription's rule, as it was written.
type Rule struct {
	Name        string
	SQL         string         // "": it has a correlation filter
	Correlation filter.Message // System and User
	Action      string         // "": none
}

// The SQL of the two boolean filters (F-BOOL-1).
const (
	TrueFilter  = "1=1"
	FalseFilter = "1=0"
)

func (r Rule) filter() (cSharp, python string, flags []string) {
	flags = []string{flag("filter-sql-expression", r.SQL)}
	switch r.SQL {
	case TrueFilter:
		return "new TrueRuleFilter()", "TrueRuleFilter()", flags
	case FalseFilter:
		return "new FalseRuleFilter()", "FalseRuleFilter()", flags
	case "":
		return r.correlationFilter()
	}
	return "new SqlRuleFilter(" + quote(r.SQL) + ")", "SqlRuleFilter(" + quote(r.SQL) + ")", flags
}

func (r Rule) correlationFilter() (cSharp, python string, flags []string) {
	var members, args []string
	flags = []string{"--filter-type CorrelationFilter"}
	for field := range filter.FieldCount {
		if value := r.Correlation.System[field]; !value.IsNull() { // Python and the CLI still say label for the subject.
			members = append(members, FieldName(field)+" = "+quote(value.Text()))
			args = append(args, separate(field.String(), "_")+"="+quote(value.Text()))
			flags = append(flags, flag(separate(field.String(), "-"), value.Text()))
		}
	}
	if user := r.Correlation.User; len(user) > 0 {
		member, dict := properties(user, false)
		members, args = append(members, member), append(args, "properties="+dict)
		pairs := "--correlation-filter-property"
		for _, p := range user {
			pairs += " " + shell.Quote(p.Name+"="+p.Value.Text())
		}
		flags = append(flags, pairs)
	}
	if slices.ContainsFunc(r.Correlation.User, func(p filter.Property) bool { return p.Value.Kind() != filter.KindString }) {
		flags = nil // The API behind the CLI takes only text, which would not match a number.
	}
	return initialise("new CorrelationRuleFilter", members...), call(pythonWidth-11, "CorrelationRuleFilter", args...), flags
}

func (r Rule) cSharp() string {
	cSharp, _, _ := r.filter()
	options := call(cSharpWidth-5, "new CreateRuleOptions", quote(r.Name), cSharp)
	if r.Action == "" {
		return options
	}
	return initialise(options, "Action = new SqlRuleAction("+quote(r.Action)+")")
}

func ruleFlags(subscription model.Entity, rule string) []string {
	return []string{
		resourceGroup, inNamespace, flag("topic-name", subscription.Parent),
		flag("subscription-name", subscription.Name[len(subscription.Parent)+1:]), flag("name", rule),
	}
}

// CreateRule adds a rule to a subscription.
func CreateRule(subscription model.Entity, r Rule) Code {
	args := pathOf(subscription).args
	_, python, flags := r.filter()
	pythonArgs, actionFlags := slices.Concat(args, []string{quote(r.Name), "filter=" + python}), []string(nil)
	if r.Action != "" {
		pythonArgs = append(pythonArgs, "action=SqlRuleAction("+quote(r.Action)+")")
		actionFlags = []string{flag("action-sql-expression", r.Action)}
	}
	code := both(cs("await admin.CreateRuleAsync", append(args, r.cSharp())...), py("admin.create_rule", pythonArgs...))
	code.CLI = []string{"# Use an SDK for this rule: the CLI takes only text for a property."}
	if flags != nil {
		code.CLI = az("servicebus topic subscription rule create", slices.Concat(ruleFlags(subscription, r.Name), flags, actionFlags)...)
	}
	return code
}

// DeleteRule deletes a subscription's rule.
func DeleteRule(subscription model.Entity, name string) Code {
	args := append(pathOf(subscription).args, quote(name))
	code := both(cs("await admin.DeleteRuleAsync", args...), py("admin.delete_rule", args...))
	code.CLI = az("servicebus topic subscription rule delete", ruleFlags(subscription, name)...)
	return code
}

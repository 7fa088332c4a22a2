package sdk

import (
	"cmp"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The names that every example gives to Azure's resources.
const (
	resourceGroup = "--resource-group shop"
	resourceName  = "contoso"
	inNamespace   = "--namespace-name " + resourceName
	inAccount     = "--account-name " + resourceName
)

// Setting is one setting of an entity, under a scenario's key. Those keys are the names of Azure's own API, and the SDKs
// and the CLI mostly follow them.
type Setting struct {
	Key   string
	Value filter.Value
}

const filterExceptionsKey, statusKey = "deadLetteringOnFilterEvaluationExceptions", "status"

var otherFlags = map[string]string{
	"requiresSession":                  "enable-session",
	"requiresDuplicateDetection":       "enable-duplicate-detection",
	"deadLetteringOnMessageExpiration": "enable-dead-lettering-on-message-expiration",
	"maxSizeInMegabytes":               "max-size",
	filterExceptionsKey:                "dead-letter-on-filter-exceptions",
}

func (s Setting) cSharp() string {
	name, value := text.Capital(s.Key), literalOf(s.Value).cSharp
	switch s.Key {
	case filterExceptionsKey:
		name = "Enable" + name
	case statusKey:
		value = "EntityStatus." + s.Value.Text()
	}
	return name + " = " + value
}

func (s Setting) detectsDuplicates() bool {
	return s.Key == "requiresDuplicateDetection" && literalOf(s.Value).cSharp == "true"
}

func (s Setting) isWindow() bool { return s.Key == "duplicateDetectionHistoryTimeWindow" }

func (s Setting) flag() string {
	return flag(cmp.Or(otherFlags[s.Key], separate(s.Key, "-")), literalOf(s.Value).cli)
}

// path names a queue, topic or subscription as the SDKs and the CLI do.
type path struct {
	kind    string // Queue, Topic or Subscription
	args    []string
	command string
	flags   []string
}

func pathOf(e model.Entity) path {
	p := path{"Queue", []string{quote(e.Name)}, "servicebus queue", []string{resourceGroup, inNamespace, flag("name", e.Name)}}
	switch e.Kind {
	case model.TopicEntity:
		p.kind, p.command = "Topic", "servicebus topic"
	case model.SubscriptionEntity:
		name := e.Name[len(e.Parent)+1:]
		p.kind, p.command, p.args = "Subscription", "servicebus topic subscription", []string{quote(e.Parent), quote(name)}
		p.flags = append(p.flags[:2], flag("topic-name", e.Parent), flag("name", name))
	}
	return p
}

func (p path) python(verb string) string { return "admin." + verb + "_" + strings.ToLower(p.kind) }

func (p path) az(verb string, settings []Setting) []string {
	flags := slices.Clone(p.flags)
	for _, s := range settings {
		flags = append(flags, s.flag())
	}
	return az(p.command+" "+verb, flags...)
}

// Create creates an entity of either service. A subscription may have a rule in place of the default one.
func Create(e model.Entity, settings []Setting, rule *Rule) Code {
	if e.Service == model.Storage {
		create := both("await queue.CreateIfNotExistsAsync();", "queue.create_queue()")
		create.CLI = az("storage queue create", inAccount, flag("name", e.Name), "--auth-mode login")
		return Queue(e.Name, false).Then(create)
	}
	p := pathOf(e)
	var members, later []string
	cSharpArgs, pythonArgs := p.args, slices.Clone(p.args)
	for _, s := range settings {
		members = append(members, s.cSharp())
		if s.Key == statusKey { // Python can only update it.
			later = Update(e, []Setting{s}).Python
		} else {
			pythonArgs = append(pythonArgs, separate(s.Key, "_")+"="+literalOf(s.Value).python)
		}
	}
	// .NET's options have a default window of their own (SB-CFG-7).
	if slices.ContainsFunc(settings, Setting.detectsDuplicates) && !slices.ContainsFunc(settings, Setting.isWindow) {
		window := new(model.Namespace).DefaultQueue(e.Name).DuplicateDetectionHistoryTimeWindow
		members = append(members, "DuplicateDetectionHistoryTimeWindow = "+duration(window).cSharp)
	}
	if len(settings) > 0 || rule != nil {
		cSharpArgs = []string{initialise("new Create"+p.kind+"Options("+strings.Join(p.args, ", ")+")", members...)}
	}
	code := Code{Python: append([]string{py(p.python("create"), pythonArgs...)}, later...), CLI: p.az("create", settings)}
	if rule != nil {
		code = code.Then(DeleteRule(e, model.DefaultRuleName)).Then(CreateRule(e, *rule))
		cSharpArgs = append(cSharpArgs, rule.cSharp())
	}
	code.CSharp = []string{cs("await admin.Create"+p.kind+"Async", cSharpArgs...)}
	return code
}

// Update changes some settings of a Service Bus entity.
func Update(e model.Entity, settings []Setting) Code {
	p := pathOf(e)
	settings = slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool { // These have no setter in .NET.
		return s.Key == "requiresSession" || s.Key == "requiresDuplicateDetection" || s.Key == "enablePartitioning"
	})
	code := both(cs(p.kind+"Properties properties = await admin.Get"+p.kind+"Async", p.args...),
		py("properties = "+p.python("get"), p.args...))
	for _, s := range settings {
		variable, value := "properties."+separate(s.Key, "_"), literalOf(s.Value).python
		if !fits(variable+" = "+value, pythonWidth) {
			value = "(\n" + indent(value) + ")"
		}
		code = code.Then(both(breakAssignment("properties."+s.cSharp()+";"), variable+" = "+value))
	}
	pythonArgs := append(slices.Clone(p.args[:len(p.args)-1]), "properties")
	code = code.Then(both(cs("await admin.Update"+p.kind+"Async", "properties"), py(p.python("update"), pythonArgs...)))
	code.CLI = p.az("update", settings)
	return code
}

// Delete deletes an entity of either service.
func Delete(e model.Entity) Code {
	if e.Service == model.Storage {
		code := both("await queue.DeleteAsync();", "queue.delete_queue()")
		code.CLI = az("storage queue delete", inAccount, flag("name", e.Name), "--auth-mode login")
		return code
	}
	p := pathOf(e)
	code := both(cs("await admin.Delete"+p.kind+"Async", p.args...), py(p.python("delete"), p.args...))
	code.CLI = p.az("delete", nil)
	return code
}

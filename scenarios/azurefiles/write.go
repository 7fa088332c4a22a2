package azurefiles

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// scenarioWriter writes the scenario, and records where in the user's files each line came from.
type scenarioWriter struct {
	yaml    yamlfile.Writer
	origins []origin
	subject origin // Of the lines being written, unless they have a location of their own.
}

type origin struct {
	location
	name string
}

func (w *scenarioWriter) line(depth int, text, comment string, at location) {
	w.yaml.Line(depth, text, comment)
	w.origins = append(w.origins, origin{cmp.Or(at, w.subject.location), w.subject.name})
}

// lines writes lines that have no location of their own.
func (w *scenarioWriter) lines(depth int, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		w.line(depth, line, "", location{})
	}
}

func (w *scenarioWriter) settings(depth int, all settings) {
	for _, s := range all {
		w.line(depth, s.key+": "+s.value, s.comment, s.location)
	}
}

func (w *scenarioWriter) originOf(fault yamlfile.Diagnostic) origin {
	if fault.Line < 1 || fault.Line > len(w.origins) {
		return origin{}
	}
	return w.origins[fault.Line-1]
}

// inUserFiles drops the errors in invented lines, because they follow from errors in the user's files.
func (w *scenarioWriter) inUserFiles(faults yamlfile.Diagnostics) yamlfile.Diagnostics {
	own := slices.DeleteFunc(slices.Clone(faults), func(fault yamlfile.Diagnostic) bool { return w.originOf(fault).file == "" })
	if len(own) == 0 {
		return faults
	}
	return own
}

// describe gives the loader's messages the locations in the user's files.
func (w *scenarioWriter) describe(faults yamlfile.Diagnostics) []string {
	var all notes
	for _, fault := range faults {
		from := w.originOf(fault)
		all.add(from.location, from.name, "%s", fault.Message)
	}
	return all.lines()
}

func typedScalar(v filter.Value) string {
	if v.Kind() == filter.KindString {
		return yamlfile.FormatText(v.Text())
	}
	return strings.ToLower(v.String())
}

func writeScenario(s *system, files []File, load workload) *scenarioWriter {
	w := &scenarioWriter{}
	title := "Imported from " + filepath.Base(files[0].Name)
	if len(files) > 1 {
		title += fmt.Sprintf(" and %d more", len(files)-1)
	}
	w.lines(0, "# Made by simulate import. Settings are from your files, and one that is absent has\n"+
		"# Azure's default. What is marked \"invented\" is ours: edit it to match your system.")
	w.lines(0, "title: "+yamlfile.FormatText(strings.ToValidUTF8(title, "?")))
	usesServiceBus := slices.ContainsFunc(s.entities.roots, func(e *entity) bool { return e.kind != storageQueue })
	if usesServiceBus && s.serviceBus.get("tier") == "" {
		s.serviceBus.set(setting{key: "tier", value: "standard", comment: "Assumed: no file gives the tier."})
	}
	w.services(s, s.entities.roots)

	w.subject = origin{}
	if len(load.producers) > 0 {
		w.lines(0, "\n# Invented: the files do not describe your traffic. Edit the rates, or replay a CSV of it.\nproducers:")
	}
	for _, producer := range load.producers {
		w.producer(producer, &load)
	}
	if len(load.consumers) == 0 {
		return w
	}
	w.subject = origin{}
	w.lines(0, "\n# Invented: who reads what, and how long a message takes (work). Edit these.\nconsumers:")
	for _, consumer := range load.consumers {
		w.consumer(consumer)
	}
	w.subject = origin{}
	w.lines(0, "\n# Invented: the same traffic twice, the second time with a crash.\nvariants:\n  steady: "+
		"{}\n  crash:\n    set:\n      faults:")
	for _, consumer := range load.consumers {
		w.lines(4, fmt.Sprintf("- {crash: %s, at: 30s, down: 10s}", yamlfile.FormatText(consumer.name)))
	}
	return w
}

func (w *scenarioWriter) services(s *system, entities []*entity) {
	w.service("servicebus", s.serviceBus)
	w.service("storage", s.storage)
	w.section("queues", entities, queue|storageQueue)
	w.section("topics", entities, topic)
}

func (w *scenarioWriter) service(key string, all settings) {
	if len(all) > 0 {
		w.lines(0, "\n"+key+":")
		w.settings(1, all)
	}
}

func (w *scenarioWriter) section(key string, entities []*entity, kinds kind) {
	w.subject = origin{}
	if slices.ContainsFunc(entities, func(e *entity) bool { return e.kind&kinds != 0 }) {
		w.lines(0, "\n"+key+":")
	}
	for _, e := range entities {
		if e.kind&kinds != 0 {
			w.entity(1, e)
		}
	}
}

func (w *scenarioWriter) entity(depth int, e *entity) {
	w.subject = origin{e.location, e.path()}
	head := yamlfile.FormatText(e.name) + ":"
	if len(e.settings) == 0 && len(e.children) == 0 && e.kind != rule && e.kind != storageQueue {
		head += " {}"
	}
	w.line(depth, head, e.comment, e.location)
	switch {
	case e.kind == storageQueue:
		w.lines(depth+1, "service: storage")
	case e.condition.correlation != nil:
		w.lines(depth+1, "correlation:")
		w.message(depth+2, *e.condition.correlation, "to")
	case e.kind == rule:
		w.lines(depth+1, "sql: "+yamlfile.FormatText(e.condition.sql))
	}
	w.settings(depth+1, e.settings)
	if len(e.children) > 0 {
		comment := ""
		if e.rulesAdded && !slices.ContainsFunc(e.children, func(r *entity) bool { return r.name == model.DefaultRuleName }) {
			comment = "Assumed: these replace $Default."
		}
		w.line(depth+1, map[kind]string{topic: "subscriptions:", subscription: "rules:"}[e.kind], comment, location{})
	}
	for _, child := range e.children {
		w.entity(depth+2, child)
	}
}

// message writes a message's fields. toKey names sys.To, since a producer's "to" is its queue.
func (w *scenarioWriter) message(depth int, m message, toKey string) {
	for _, f := range messageFields {
		key := f.key
		if f.field == filter.To {
			key = toKey
		}
		if v := m.system[f.field]; !v.IsNull() {
			w.lines(depth, key+": "+typedScalar(v))
		}
	}
	if len(m.user) > 0 {
		w.lines(depth, "properties:")
	}
	for _, property := range m.user {
		w.lines(depth+1, yamlfile.FormatText(property.Name)+": "+typedScalar(property.Value))
	}
}

func (w *scenarioWriter) producer(from producer, load *workload) {
	w.subject = origin{name: from.name}
	comment := ""
	if from.subscription != nil {
		w.subject.location, comment = from.subscription.location, "Its messages pass a rule of "+from.subscription.name+"."
	}
	w.line(1, yamlfile.FormatText(from.name)+":", comment, location{})
	w.lines(2, "to: "+yamlfile.FormatText(from.to.name)+"\nrate: "+load.rate()+"\nfor: 1m")
	if !from.plainText {
		w.line(2, "encoding: base64", "The function expects it, and the v12 SDK does not do it by default.", location{})
	}
	if from.needsSession && from.message.system[filter.SessionID].IsNull() {
		w.line(2, fmt.Sprintf(`sessionId: {between: [1, %d], text: "session-{n}"}`, load.sessions),
			"Try more: then sessions wait for a handler.", location{})
	}
	w.message(2, from.message, "addressedTo")
}

func (w *scenarioWriter) consumer(c consumer) {
	w.subject = origin{c.location, c.name}
	w.lines(1, yamlfile.FormatText(c.name)+":")
	w.lines(2, "from: "+yamlfile.FormatText(c.from.path())+"\nwork: {exponential: 500ms}")
	if c.app == nil {
		w.lines(2, fmt.Sprint("concurrency: ", c.handlers()))
	} else {
		w.function(c)
	}
	w.scale(c.scale)
}

func (w *scenarioWriter) function(c consumer) {
	w.line(2, "host: functions", "The rest is from "+c.app.sources()+".", location{})
	all, retry := c.settings()
	w.settings(2, all)
	if len(retry) > 0 {
		w.lines(2, "clientRetryOptions:")
		w.settings(3, retry)
	}
}

func (w *scenarioWriter) scale(all settings) {
	if all == nil {
		return
	}
	if all.number("min") == 0 {
		w.line(2, "instances: 1", "At the start. Remove this to start from 0.", location{})
	}
	w.line(2, "scale:", "A key that is absent, such as startup, has our default.", location{})
	w.settings(3, all)
}

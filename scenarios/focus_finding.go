package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const maxFindingLength = 4096

var (
	paragraphBreak = regexp.MustCompile(`\n\s*\n`)
	placeholder    = regexp.MustCompile(`\{[^{}]*\}`)
)

// finding reads a file's own wording of its finding.
func (r *focusResolver) finding(wording string, node *yf.Node) (paragraphs [][]model.FindingPart) {
	if len(wording) > maxFindingLength {
		r.Errorf(node.Position, "the finding is past the limit of %s bytes; move the explanation to why", text.Count(maxFindingLength))
		return nil
	}
	for _, paragraph := range paragraphBreak.Split(wording, -1) {
		paragraph = oneLine(paragraph)
		if paragraph == "" {
			continue
		}
		if strings.ContainsAny(placeholder.ReplaceAllString(paragraph, ""), "{}") {
			r.Errorf(node.Position, "a brace in the finding has no partner; write a figure as {VARIANT.METRIC}")
		}
		var parts []model.FindingPart
		end := 0
		for _, span := range placeholder.FindAllStringIndex(paragraph, -1) {
			part, err := r.findingPart(strings.TrimSpace(paragraph[span[0]+1 : span[1]-1]))
			if err != nil {
				r.Errorf(node.Position, "in %s: %v", paragraph[span[0]:span[1]], err)
			}
			parts, end = append(parts, model.FindingPart{Text: paragraph[end:span[0]]}, part), span[1]
		}
		paragraphs = append(paragraphs, append(parts, model.FindingPart{Text: paragraph[end:]}))
	}
	return paragraphs
}

// findingPart reads VARIANT, or VARIANT and a dot before a figure or a setting.
func (r *focusResolver) findingPart(path string) (model.FindingPart, error) {
	// Names may hold dots, so the longest one that exists wins.
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		entry, err := r.file.variant(path[:end])
		if err != nil {
			continue
		}
		part := model.FindingPart{Variant: entry.Name}
		if end == len(path) {
			return part, nil
		}
		if entity, key := splitFigure(path[end+1:]); entity != "" && quotableSetting(key) != nil {
			part.Text, err = r.setting(entry.Name, entity, key)
			return part, err
		}
		figure, err := r.figure(path[end+1:], []string{entry.Name})
		part.Figure = &figure
		return part, err
	}
	name, _, _ := strings.Cut(path, ".")
	return model.FindingPart{}, fmt.Errorf("there is no variant %s; %s", yf.Quote(name), suggest.Fix(name, r.file.Variants))
}

// quotableSettings write the settings of a Service Bus queue that a finding can quote.
var quotableSettings = map[string]func(*model.Queue) string{
	"lockDuration":                        func(q *model.Queue) string { return text.Duration(q.LockDuration) },
	"maxDeliveryCount":                    func(q *model.Queue) string { return text.Count(q.MaxDeliveryCount) },
	"defaultMessageTimeToLive":            func(q *model.Queue) string { return text.Duration(q.DefaultMessageTimeToLive) },
	"duplicateDetectionHistoryTimeWindow": func(q *model.Queue) string { return text.Duration(q.DuplicateDetectionHistoryTimeWindow) },
	"maxSize":                             func(q *model.Queue) string { return text.Size(q.MaxSize) },
	"maxMessageSize":                      func(q *model.Queue) string { return text.Size(q.MaxMessageSize) },
}

func quotableSetting(key string) func(*model.Queue) string {
	for name, write := range quotableSettings {
		if strings.EqualFold(name, key) {
			return write
		}
	}
	return nil
}

// setting writes the value that a variant runs with, which may be Azure's default.
func (r *focusResolver) setting(variant, entity, key string) (string, error) {
	name, err := r.entityNamed(entity, []string{variant})
	if err != nil {
		return "", err
	}
	resolved := r.variant(variant)
	i := slices.IndexFunc(resolved.out.Queues, func(q model.Queue) bool { return q.Name == name })
	switch {
	case i < 0 && resolved.Err() != nil: // The variant's own faults are reported instead.
		return "", nil
	case i < 0:
		return "", fmt.Errorf("%s is not a queue; a finding can quote only a queue's settings", name)
	case resolved.out.Queues[i].Service == model.ServiceBus:
		return quotableSetting(key)(&resolved.out.Queues[i]), nil
	case strings.EqualFold(key, "maxMessageSize"):
		return text.Size(model.MaxStorageMessage), nil
	}
	return "", fmt.Errorf("%s is a Storage queue, which has no %s", name, key)
}

package scenarios

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios/internal/advice"
	"example.com/queuelab/scenarios/internal/replay"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// These warnings are about what the file says, whatever the traffic. A [model.Scenario] does not keep enough for them.

func removal(text, path string) model.Cure {
	return model.Cure{Text: text, Set: []Override{{Path: path, Value: "null"}}}
}

func (ws *Warnings) checkDefaultRule(e *entity) {
	rules := e.spec.compiled
	all := slices.IndexFunc(rules, func(r model.Rule) bool { return r.Name == model.DefaultRuleName && r.Filter.IsTrue() })
	some := slices.IndexFunc(rules, func(r model.Rule) bool { return !r.Filter.IsTrue() })
	if all < 0 || some < 0 {
		return
	}
	problem := "$Default selects every message, so " + e.Name + " gets them all whatever the rule " +
		rules[some].Name + " says (SB-TOP-3)"
	written := e.spec.rules[all]
	ws.add(advice.DefaultRule, written.At, problem, removal("remove $Default", e.Path()+".rules."+written.Name))
}

func (ws *Warnings) checkNotSimulated(e *entity) {
	spec, allow := e.spec, model.Cure{Text: "allow for that in the results"}
	for _, setting := range []struct {
		key, instead string
		matters      bool
	}{
		{"enableExpress", "every message is stored durably here", spec.express},
		{"enableBatchedOperations", "a call takes servicebus.latency either way", spec.Has("enableBatchedOperations")},
		{"supportOrdering", "a topic always keeps order here", spec.Has("supportOrdering") && !spec.ordered},
	} {
		if setting.matters {
			problem := setting.key + " is not modelled: " + setting.instead
			ws.add(advice.NotSimulated, spec.KeyAt(setting.key), problem, allow, removal("remove it", e.Path()+"."+setting.key))
		}
	}
}

// checkTier warns of a setting that has no effect on the namespace's tier.
func (ws *Warnings) checkTier(e *entity, namespace *model.Namespace) {
	if namespace.Tier == model.Basic && e.spec.deletesOnIdle() {
		standard := Override{Path: model.NamespacePath + ".tier", Value: model.Standard.String()}
		ws.add(advice.WrongTier, e.spec.KeyAt("autoDeleteOnIdle"),
			"Azure refuses autoDeleteOnIdle on the Basic tier (SB-CFG-9), and here it has no effect",
			removal("remove it", e.Path()+".autoDeleteOnIdle"), model.Cure{Text: "use the Standard tier", Set: []Override{standard}})
	}
	if namespace.Tier == model.Premium && namespace.Partitions <= 1 && e.spec.enablePartitioning {
		ws.add(advice.WrongTier, e.spec.KeyAt("enablePartitioning"),
			"enablePartitioning has no effect on Premium, where the namespace has the partitions (SB-PART-1)",
			removal("remove it", e.Path()+".enablePartitioning"), model.Cure{Text: "set servicebus.premiumMessagingPartitions"})
	}
}

func (ws *Warnings) checkReplay(p *producerSpec) {
	recording, replays := p.Replay.(*replay.Recording)
	if !replays {
		return
	}
	for _, problem := range recording.Warnings {
		ws.add(advice.Replay, p.KeyAt("replay"), problem)
	}
	if len(recording.Unused) > 0 && p.replay.Columns == [replay.ColumnCount]string{} {
		problem := "the replay passes over the file's columns headed " + yf.Quote(strings.Join(recording.Unused, ", "))
		fix := model.Cure{Text: "to use one, or to end this warning, list the headings to read under columns"}
		ws.add(advice.Replay, p.KeyAt("replay"), problem, fix)
	}
}

// checkDays looks for times such as 24:00:00 in the value at a path, and below it.
func (ws *Warnings) checkDays(n *yf.Node, path string) {
	if strings.Count(n.Text, ":") == 2 && units.HoursReadAsDays(n.Text) {
		fields := strings.Split(strings.TrimSpace(n.Text), ":")
		hours := fields[0] + "h"
		if strings.Trim(fields[1]+fields[2], "0") != "" {
			hours += fields[1] + "m" + fields[2] + "s"
		}
		fix := model.Cure{Text: "for hours, write " + hours, Set: []Override{{Path: path[1:], Value: hours}}}
		ws.add(advice.HoursAsDays, n.Position, fmt.Sprintf("as in .NET, %s is %s days (FN-CFG-3)", yf.Quote(n.Text), fields[0]), fix)
	}
	for i, item := range n.Items {
		ws.checkDays(item, path+"."+strconv.Itoa(i))
	}
	for _, pair := range n.Pairs {
		if key := strings.ToLower(pair.Key.Text); key != "properties" && key != "variants" {
			ws.checkDays(pair.Value, path+"."+pair.Key.Text)
		}
	}
}

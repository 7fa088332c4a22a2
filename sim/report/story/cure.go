package story

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// cureInput is what a cure is sized from: the problem, the send of its message, and the totals of the whole run.
type cureInput struct {
	problem
	*runStats
	send *sendLog
}

// producer is the message's producer. It has no settings if another kind of client sent the message.
func (in *cureInput) producer() *model.Producer { return in.Producer(in.send.offer.Producer) }

// setting is one change that a cure makes.
type setting struct {
	model.Override
	key string // as the cure's text names it; "" if the change only lets the others load
}

func set(owner, key, value string) setting {
	return setting{model.Override{Path: owner + "." + key, Value: value}, key}
}

// setUnnamed makes a change that the cure's text does not name.
func setUnnamed(owner, key, value string) setting {
	return setting{set(owner, key, value).Override, ""}
}

// remove takes away a key that would clash with a cure, in case the file has it.
func remove(owner, key string) setting { return setUnnamed(owner, key, "null") }

// cure writes the text from the settings, so that the two cannot disagree.
func cure(advice string, settings ...setting) model.Cure {
	var c model.Cure
	var named []string
	for _, s := range settings {
		c.Set = append(c.Set, s.Override)
		if s.key != "" {
			named = append(named, s.key+": "+s.Value)
		}
	}
	if len(named) > 0 {
		advice += " (" + strings.Join(ordered.Distinct(named), ", ") + ")"
	}
	c.Text = text.Safe(advice + ".")
	return c
}

// settingsOf is the entity whose settings apply to this one.
func settingsOf(entity *topology.Entity) *topology.Entity {
	if entity.IsSideQueue() {
		return entity.Owner
	}
	return entity
}

// sendTargetOf is the queue or topic that an entity's copies are sent to, and whose size they count towards.
func sendTargetOf(entity *topology.Entity) *topology.Entity {
	for entity.Owner != nil {
		entity = entity.Owner
	}
	return entity
}

// unusedName numbers a name if an entity or a client has it.
func (in *cureInput) unusedName(name string) string {
	taken := map[string]bool{}
	for _, p := range in.Entities {
		taken[strings.ToLower(p.Name)] = true
	}
	for _, c := range in.Consumers {
		taken[strings.ToLower(c.Name)] = true
	}
	for _, p := range in.Producers {
		taken[strings.ToLower(p.Name)] = true
	}
	unused := name
	for n := 2; taken[unused]; n++ {
		unused = name + "-" + strconv.Itoa(n)
	}
	return unused
}

const day = 24 * time.Hour

var roundDurations = []time.Duration{
	5 * time.Second, 10 * time.Second, 20 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 3 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day,
}

// roundUp gives a duration that a person would type, or [model.Never] if it is above a week.
func roundUp(d time.Duration) time.Duration {
	i, _ := slices.BinarySearch(roundDurations, d)
	if i == len(roundDurations) {
		return model.Never
	}
	return roundDurations[i]
}

// setOnMessage sets a key of the message wherever its sender makes one like it. An external sender has no keys.
func (in *cureInput) setOnMessage(key, value string) (settings []setting) {
	if in.send.external {
		return nil
	}
	if in.send.offer.Producer != "" {
		return []setting{set(in.producer().Path(), key, value)}
	}
	consumer := in.Consumer(in.send.client)
	cases := consumer.Handle
	isNamed := func(send model.Send) bool { return send.To == in.send.to.Name }
	isReply := !slices.ContainsFunc(cases, func(c model.Case) bool { return slices.ContainsFunc(c.Send, isNamed) })
	for i, c := range cases {
		for j, send := range c.Send {
			if !isNamed(send) && (!send.Reply || !isReply) {
				continue
			}
			at := consumer.SendPath(i, j)
			if !send.Reply && !send.Copy { // The file may give only the name, which a new key would replace.
				settings = append(settings, setUnnamed(at, "to", send.To))
			}
			settings = append(settings, set(at, key, value))
		}
	}
	return settings
}

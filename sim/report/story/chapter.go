package story

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// Tell follows the message with this id through each variant. If several messages share the id, the first few are
// told, and "ID#7" asks for the seventh alone. If no variant sends it, the error is an [*UnknownMessageError].
func Tell(ctx context.Context, variants []*model.Scenario, seed uint64, id string) (Chapter, error) {
	return TellFrom(ctx, sourcesOf(variants, seed), id)
}

// TellFrom is [Tell] for any sources of events, each taken as a variant. It reads each source once, to its end.
func TellFrom(ctx context.Context, sources []sim.Source, id string) (Chapter, error) {
	followers, err := followAll(ctx, readersOf(sources), messageRef{id: id})
	if err != nil {
		return Chapter{}, err
	}
	return ChapterOf(followers...)
}

// ChapterOf puts together what followers of one message saw in different variants. Each must have had its End.
func ChapterOf(followers ...*Follower) (Chapter, error) {
	if len(followers) == 0 {
		return Chapter{}, errors.New("there is no run to tell a story from")
	}
	ref := followers[0].groups[0].messageRef
	if !slices.ContainsFunc(followers, func(f *Follower) bool { return len(f.messages) > 0 }) {
		return Chapter{}, unknownMessage(ref.id, followers)
	}
	chapter, _ := chapterOf(followers, ref)
	return chapter, nil
}

func chapterOf(followers []*Follower, ref messageRef) (chapter Chapter, shows []outcome) {
	chapter.Message = text.Safe(ref.id)
	for _, f := range followers {
		story, outcomes := f.group(ref).story()
		shows = append(shows, outcomes...)
		i := slices.IndexFunc(chapter.Stories, func(s Story) bool {
			return s.Ending == story.Ending && reflect.DeepEqual(s.Parts, story.Parts) && reflect.DeepEqual(s.Cures, story.Cures)
		})
		if i < 0 {
			i, chapter.Stories = len(chapter.Stories), append(chapter.Stories, story)
		}
		chapter.Stories[i].Variants = append(chapter.Stories[i].Variants, text.Safe(cmp.Or(f.run.Variant, defaultVariant)))
	}
	chapter.Heading = chapter.Message + ": " + chapter.summary(len(followers))
	return chapter, shows
}

// summary names each variant's worst fate, leaving out the variants where all went well if there are others.
func (c *Chapter) summary(variants int) string {
	where := map[Fate][]string{}
	for _, s := range c.Stories {
		if len(s.Fates) > 0 {
			where[s.Fates[0]] = append(where[s.Fates[0]], s.Variants...)
		}
	}
	var clauses []string
	for _, fate := range slices.Sorted(maps.Keys(where)) {
		switch {
		case len(where[fate]) == variants || fate == Done && len(clauses) == 0:
			return fate.heading()
		case fate != Done:
			clauses = append(clauses, fate.heading()+" in "+text.List(where[fate], "and"))
		}
	}
	return strings.Join(clauses, "; ")
}

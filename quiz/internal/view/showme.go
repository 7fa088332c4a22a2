package view

import (
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/showme"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/story"
)

// Legend says what the variants of a show stand for, if that needs saying.
func Legend(show *showme.Show) []text.Para { return runs(show, nil) }

// runs lists a show's runs, with the figures of each if there are any.
func runs(show *showme.Show, figures [][]string) []text.Para {
	if len(show.Legend) == 0 && len(slices.Concat(figures...)) == 0 {
		return nil
	}
	if len(show.Legend) == 0 && len(figures) == 1 {
		return []text.Para{text.Literal(text.Strong, "%s.", strings.Join(figures[0], ". ")).After("The run: ", text.Accent), gap}
	}
	paras := []text.Para{text.Literal(text.Accent, "The runs")}
	for i := range max(len(show.Legend), len(figures)) {
		if i < len(show.Legend) {
			paras = append(paras, text.Markdown(show.Legend[i]).After("- ", text.Faint))
		} else {
			paras = append(paras, text.Literal(text.Code, "%s", show.File.Variants[i]).After("- ", text.Faint))
		}
		if i < len(figures) && len(figures[i]) > 0 {
			paras = append(paras, text.Literal(text.Strong, "%s.", strings.Join(figures[i], ". ")).After("  ", text.Normal))
		}
	}
	return append(paras, gap)
}

// Outcome gives the figures of a show's runs, and what happened to some messages, as timelines.
func Outcome(show *showme.Show, outcome *showme.Outcome) []text.Para {
	paras := runs(show, outcome.Figures)
	if outcome.Intro != "" {
		paras = append(paras, text.Literal(text.Normal, "%s", outcome.Intro), gap)
	}
	if len(outcome.Chapters) == 0 {
		return append(paras, text.Literal(text.Normal, "No message is sent in this run."))
	}
	var links []string
	for _, chapter := range outcome.Chapters {
		paras = append(paras, text.Literal(text.Strong, "%s", chapter.Heading))
		for _, told := range chapter.Stories {
			if len(show.Variants) > 1 {
				paras = append(paras, text.Literal(text.Accent, "In %s:", text.List(told.Variants, "and")))
			}
			paras = append(append(paras, timeline(told)...), gap)
			for _, link := range told.Links {
				if !slices.Contains(links, link.URL) {
					links = append(links, link.URL)
				}
			}
		}
	}
	if len(links) == 0 {
		return paras[:len(paras)-1]
	}
	return append(paras, sources(links)...)
}

func timeline(told story.Story) []text.Para {
	column := 0
	for _, part := range told.Parts {
		for _, step := range part.Steps {
			column = max(column, text.Width(step.Time))
		}
	}
	var paras []text.Para
	for _, part := range told.Parts {
		if part.Title != "" {
			paras = append(paras, text.Literal(text.Strong, "%s:", part.Title))
		}
		for _, step := range part.Steps {
			paras = append(paras, text.Literal(text.Normal, "%s", step.Text).After(text.PadLeft(step.Time, column)+"  ", text.Faint))
		}
	}
	tone := text.Good
	if slices.ContainsFunc(told.Fates, story.Fate.Bad) {
		tone = text.Bad
	}
	return append(paras, text.Literal(tone, "%s", told.Ending))
}

// Saved says where a scenario went, and what to do with it.
func Saved(path string) []text.Para {
	return []text.Para{
		text.Literal(text.Good, "Saved as %s.", path),
		text.Literal(text.Normal, "Edit it, then try: simulate run %s (or explain, or watch)", shell.QuoteLocal(path)),
	}
}

// Failure shows an error.
func Failure(err error) []text.Para { return []text.Para{text.Literal(text.Bad, "%v", err)} }

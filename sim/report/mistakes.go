package report

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/report/mistake"
	"example.com/queuelab/sim/report/story"
)

// examplesOf lists the messages that the findings name, so that their stories are told.
func examplesOf(found mistake.Findings) (examples []story.Example) {
	for _, f := range slices.Concat(found.Mistakes, found.Notes) {
		if f.Offer != 0 {
			examples = append(examples, story.Example{Message: f.Message, Offer: f.Offer})
		}
	}
	return examples
}

func findingSection(heading string, findings []mistake.Finding) (blocks []page.Block) {
	if len(findings) > 0 {
		blocks = append(blocks, page.Heading(heading))
	}
	for _, f := range findings {
		blocks = append(blocks, page.Subheading(f.Title), page.Paragraph(page.Plain(f.Evidence)), page.Paragraph(page.Plain(f.Cure)))
		for _, code := range f.Code {
			language := strings.ReplaceAll(strings.ToLower(code.Language), "#", "sharp")
			blocks = append(blocks, page.Note(code.Language), page.Code{Language: language, Text: strings.Join(code.Lines, "\n")})
		}
	}
	return blocks
}

func faultSection(faults []string) []page.Block {
	if len(faults) == 0 {
		return nil
	}
	return []page.Block{page.Heading("Faults"), plainList(faults)}
}

func plainList(items []string) (list page.List) {
	for _, item := range items {
		list = append(list, page.Plain(item))
	}
	return list
}

// programJSON is what happened to the real program in one served run, and what it did wrong.
type programJSON struct {
	Variant  string        `json:"variant"`
	Faults   []string      `json:"faults"`
	Mistakes []findingJSON `json:"mistakes"`
	Notes    []findingJSON `json:"notes"`
}

type findingJSON struct {
	Kind     mistake.Kind `json:"kind"`
	Count    int          `json:"count"`
	Entity   string       `json:"entity"`
	Message  string       `json:"message"`
	Title    string       `json:"title"`
	Evidence string       `json:"evidence"`
	Cure     string       `json:"cure"`
}

func programOf(variant string, found mistake.Findings) programJSON {
	convert := func(findings []mistake.Finding) []findingJSON {
		all := []findingJSON{}
		for _, f := range findings {
			all = append(all, findingJSON{f.Kind, f.Count, f.Entity, f.Message, f.Title, f.Evidence, f.Cure})
		}
		return all
	}
	return programJSON{variant, append([]string{}, found.Faults...), convert(found.Mistakes), convert(found.Notes)}
}

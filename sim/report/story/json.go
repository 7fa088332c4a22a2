package story

import (
	"encoding/json"
	"io"

	"example.com/queuelab/sim/model"
)

// Document is chapters as [WriteJSON] prints them. A caller may embed it, to add keys of its own.
type Document struct {
	Format   int           `json:"format"`
	Messages []chapterJSON `json:"messages"`
}

type (
	chapterJSON struct {
		Message string      `json:"message"`
		Heading string      `json:"heading"`
		Stories []storyJSON `json:"stories"`
	}
	storyJSON struct {
		Variants []string   `json:"variants"`
		Fates    []string   `json:"fates"`
		Parts    []partJSON `json:"parts"`
		Ending   string     `json:"ending"`
		Cures    []cureJSON `json:"cures"`
		Links    []string   `json:"links"`
	}
	partJSON struct {
		Title string     `json:"title"`
		Steps []stepJSON `json:"steps"`
	}
	stepJSON struct {
		At   float64 `json:"at"`
		Text string  `json:"text"`
	}
	cureJSON struct {
		Text    string           `json:"text"`
		Set     []model.Override `json:"set"`
		Command string           `json:"command,omitempty"`
	}
)

// WriteJSON prints chapters as one JSON object. Times are in seconds.
func WriteJSON(w io.Writer, chapters []Chapter) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(DocumentOf(chapters))
}

// DocumentOf puts chapters in their form for JSON.
func DocumentOf(chapters []Chapter) Document {
	return Document{1, convert(chapters, func(c Chapter) chapterJSON {
		return chapterJSON{c.Message, c.Heading, convert(c.Stories, Story.toJSON)}
	})}
}

func (s Story) toJSON() storyJSON {
	return storyJSON{
		Variants: s.Variants, Fates: convert(s.Fates, Fate.String), Ending: s.Ending,
		Parts: convert(s.Parts, func(p Part) partJSON {
			return partJSON{p.Title, convert(p.Steps, func(s Step) stepJSON { return stepJSON{s.At.Seconds(), s.Text} })}
		}),
		Cures: convert(s.Cures, func(c Cure) cureJSON {
			return cureJSON{c.Text, append([]model.Override{}, c.Set...), c.Command}
		}),
		Links: convert(s.Links, func(l Link) string { return l.URL }),
	}
}

// convert never returns nil, so that an empty list is [] in JSON.
func convert[From, To any](from []From, each func(From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = each(from[i])
	}
	return to
}

package bank

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// ExportFormats lists the formats that [Export] writes.
func ExportFormats() []string { return []string{"json", "anki", "gift", "md"} }

// Export writes questions in one of [ExportFormats]. The same questions give the same bytes.
func Export(w io.Writer, format string, questions []*Question) error {
	out := bufio.NewWriter(w) // It keeps the first error, for Flush to return.
	switch strings.ToLower(format) {
	case "json":
		writeJSON(out, questions)
	case "anki":
		writeAnki(out, questions)
	case "gift":
		writeGIFT(out, questions)
	case "md", "markdown":
		writeMarkdown(out, questions)
	default:
		return fmt.Errorf("unknown format %q; use %s", format, strings.Join(ExportFormats(), ", "))
	}
	return out.Flush()
}

type jsonQuestion struct {
	ID          string   `json:"id"`
	Topic       string   `json:"topic"`
	Lesson      string   `json:"lesson,omitempty"`
	Type        Type     `json:"type"`
	Exams       []string `json:"exams"`
	Case        *Case    `json:"case,omitempty"`
	Prompt      string   `json:"prompt"`
	Code        string   `json:"code,omitempty"`
	Language    string   `json:"language,omitempty"`
	Options     []Option `json:"options,omitempty"`
	Parts       []Part   `json:"parts,omitempty"`
	Explanation string   `json:"explanation,omitempty"`
	Sources     []string `json:"sources"`
	Rules       []string `json:"rules,omitempty"`
	Traps       []int    `json:"traps,omitempty"`
	Check       string   `json:"check,omitempty"`
	Proven      bool     `json:"proven"`
}

// writeJSON writes a question at a time: each repeats its case study, so the whole can be far larger than the bank.
func writeJSON(out *bufio.Writer, questions []*Question) {
	var entry bytes.Buffer
	encoder := json.NewEncoder(&entry)
	encoder.SetIndent("  ", "  ")
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, "[")
	separator := ""
	for _, q := range questions {
		entry.Reset()
		_ = encoder.Encode(q.asJSON())
		if _, err := fmt.Fprintf(out, "%s\n  %s", separator, bytes.TrimSpace(entry.Bytes())); err != nil {
			return
		}
		separator = ","
	}
	fmt.Fprint(out, "\n]\n")
}

func (q *Question) asJSON() jsonQuestion {
	entry := jsonQuestion{
		ID: q.ID, Topic: q.Topic, Lesson: q.Lesson, Type: q.Type, Exams: q.Exams, Case: q.Case, Prompt: q.Prompt,
		Code: q.Code, Language: q.Language, Explanation: q.Explanation,
		Sources: append([]string{}, q.Sources...), Rules: q.Rules, Traps: q.Traps, Check: q.Check, Proven: q.Proof != nil,
	}
	if q.isChoice() {
		entry.Options = q.Parts[0].Options
	} else if q.Type != Open {
		entry.Parts = q.Parts
	}
	return entry
}

// shuffledForPrint shuffles by the id alone, because authors tend to write the right option first.
func (q *Question) shuffledForPrint() *Question {
	return q.Shuffled(rand.New(rand.NewPCG(q.IDHash(), 0)))
}

package bank

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

var lineWithText = regexp.MustCompile(`\n(.)`)

// writeMarkdown writes a bank that readMarkdown reads. That form has only ticked options, so other formats become open questions.
func writeMarkdown(out *bufio.Writer, questions []*Question) {
	for _, q := range questions {
		q = q.shuffledForPrint()
		if q.isChoice() {
			stem, bullet := q.stem(), byte('-')
			if stem.EndsWithList() {
				bullet = '*' // With the options' bullet, it would be one list with them.
			}
			fmt.Fprintf(out, "Question:%s\n\n", afterMarker(stem, bullet))
			for _, option := range q.Parts[0].Options {
				fmt.Fprintln(out, tickedOption(option))
			}
			fmt.Fprintln(out)
		} else {
			fmt.Fprintf(out, "Question:%s\n\n", afterMarker(slices.Concat(q.stem(), q.choices()), '-'))
		}
		fmt.Fprintf(out, "Answer:%s\n\n---\n\n", afterMarker(q.solution(), '-'))
	}
}

// Printed returns a question with its choices, and its answer with the reasons, as Markdown for a page.
func (q *Question) Printed() (question, answer string) {
	q = q.shuffledForPrint()
	return slices.Concat(q.stem(), q.choices()).CommonMark('-'), q.solution().CommonMark('-')
}

// afterMarker puts a text on its marker's line, unless it opens with a block that needs a line of its own.
func afterMarker(document text.Document, bullet byte) string {
	markdown := escapeMarkers(document.CommonMark(bullet))
	switch {
	case markdown == "":
		return ""
	case document.OpensWithParagraph():
		return " " + markdown
	case markdown[0] == ' ': // The reader trims a text, and this space is needed.
		return " " + text.EmptyParagraph + "\n\n" + markdown
	}
	return "\n\n" + markdown
}

func tickedOption(option Option) string {
	document := text.Parse(option.Text)
	markdown := escapeMarkers(document.CommonMark('-'))
	if !document.OpensWithParagraph() { // A box needs text on its line, and a block needs a line of its own.
		markdown = text.EmptyParagraph + "\n\n" + markdown
	}
	box := "- [ ] "
	if option.Correct {
		box = "- [x] "
	}
	return box + indented(markdown)
}

// indented moves each line after the first under a list's bullet.
func indented(markdown string) string { return lineWithText.ReplaceAllString(markdown, "\n  $1") }

// escapeMarkers changes the lines that readMarkdown would take for structure into ones that show the same.
func escapeMarkers(markdown string) string {
	lines := strings.Split(markdown, "\n")
	fenced := fencedLines(lines)
	for start := 0; start < len(lines); {
		end := start + 1
		for fenced[start] && end < len(lines) && fenced[end] {
			end++
		}
		switch line := lines[start]; {
		case isMarkerInProse(line), slices.ContainsFunc(lines[start:end], opensQuestionInCode):
			// Code moves as a whole, because Markdown takes the indent of a fence off its lines.
			for i := start; i < end; i++ {
				lines[i] = " " + lines[i]
			}
		case optionLine.MatchString(line):
			lines[start] = strings.Replace(line, "[", `\[`, 1)
		}
		start = end
	}
	return strings.Join(lines, "\n")
}

// opensQuestionInCode reports whether a line is one of the markers that count even in code.
func opensQuestionInCode(line string) bool {
	return questionMarker.MatchString(line) || strings.HasPrefix(line, "question:")
}

// isMarkerInProse reports whether a line is one of the other markers.
func isMarkerInProse(line string) bool {
	return answerMarker.MatchString(line) || decoratedMarker.MatchString(line) || strings.HasPrefix(line, "answer:")
}

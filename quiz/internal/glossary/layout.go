package glossary

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// A Layout makes the lines that a learner reads. They have no colour, so code keeps its backticks.
type Layout struct {
	Width int
	Thai  bool
}

var (
	serviceBusLabel   = phrase{"Service Bus", "Service Bus"}
	storageQueueLabel = phrase{"Storage queue", "Storage queue"}
	limitsLabel       = phrase{"Limits", "ขีดจำกัด"}
	codeLabel         = phrase{"In code", "ชื่อในโค้ด"}
	lessonLabel       = phrase{"Lesson", "บทเรียนที่"}
	seeLabel          = phrase{"See also", "ดูเพิ่มเติม"}
	sourceLabel       = phrase{"Source", "ที่มา"}
	mentionsTitle     = phrase{"No entry is called %q. These entries mention it:", "ไม่มีหัวข้อชื่อ %q แต่หัวข้อเหล่านี้กล่าวถึง:"}
)

// Entries returns each entry in full.
func (l Layout) Entries(entries []Entry) (lines []string) {
	for i, e := range entries {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, l.entry(e)...)
	}
	return l.withNotice(lines)
}

func (l Layout) entry(e Entry) []string {
	lesson := course.ByID(e.Lesson)
	lines := slices.Concat(l.heading(e.Term), l.hang("", l.say(e.definition)))
	facts := slices.Concat(
		l.labelled(serviceBusLabel, l.say(e.serviceBus)), l.labelled(storageQueueLabel, l.say(e.storageQueue)),
		l.labelled(limitsLabel, l.say(e.limits)), l.labelled(codeLabel, strings.Join(e.code, ", ")),
	)
	if len(facts) > 0 {
		lines = append(append(lines, ""), facts...)
	}
	title := fmt.Sprintf("%s %d: %s", l.say(lessonLabel), lesson.Number, lesson.Title)
	return slices.Concat(lines, []string{""},
		l.beforeUnbroken(title, fmt.Sprintf("(quiz learn %d)", lesson.Number)),
		l.hang(l.say(seeLabel)+": ", strings.Join(e.see, ", ")),
		l.beforeUnbroken(l.say(sourceLabel)+":", course.LearnSite+e.source),
	)
}

// Mentions lists the entries that mention some words.
func (l Layout) Mentions(words string, entries []Entry) []string {
	lines := l.hang("", fmt.Sprintf(l.say(mentionsTitle), words))
	for _, e := range entries {
		lines = append(lines, l.hang("  ", e.Term)...)
	}
	return l.withNotice(lines)
}

func (l Layout) say(p phrase) string {
	if l.Thai {
		return p.thai
	}
	return p.english
}

func (l Layout) withNotice(lines []string) []string {
	if !l.Thai {
		return lines
	}
	return append(append(lines, ""), l.hang("", ThaiNotice)...)
}

func (l Layout) heading(title string) []string {
	return append(l.hang("", title), text.Repeat("=", min(text.Width(title), l.Width)))
}

// labelled puts a text beside its label, or in a narrow window under it. An empty text takes no line.
func (l Layout) labelled(label phrase, body string) []string {
	const labelWidth, leastTextWidth = len("Storage queue:  "), 40
	switch lead := l.say(label) + ":"; {
	case body == "":
		return nil
	case l.Width < labelWidth+leastTextWidth:
		return append([]string{lead}, l.hang("  ", body)...)
	default:
		return l.hang(text.PadRight(lead, labelWidth), body)
	}
}

// beforeUnbroken wraps a text and adds a command or an address. That stays on one line, however long, so that it can be copied.
func (l Layout) beforeUnbroken(body, unbroken string) []string {
	lines := l.hang("", body)
	if last := &lines[len(lines)-1]; text.Width(*last+" "+unbroken) <= l.Width {
		*last += " " + unbroken
		return lines
	}
	return append(lines, unbroken)
}

var timeWithUnit = regexp.MustCompile(`(\d) (second|minute|day|วินาที|นาที|วัน)`)

// hang wraps a text after a lead, and indents its other lines to match. A time stays with its unit.
func (l Layout) hang(lead, body string) []string {
	const noBreak = "\u00a0"
	lines := text.Wrap(timeWithUnit.ReplaceAllString(body, "$1"+noBreak+"$2"), l.Width-text.Width(lead))
	for i, line := range lines {
		lines[i], lead = lead+strings.ReplaceAll(line, noBreak, " "), text.Repeat(" ", text.Width(lead))
	}
	return lines
}

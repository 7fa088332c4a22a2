package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/sim/kit/text"
)

const barCells = 20

// Stats shows accuracy and coverage, what else is done, and what to do next. Leave out the bars for a screen reader.
func Stats(stats learning.Stats, bars bool) []text.Para {
	paras := []text.Para{labelled("Accuracy:", "no question is answered yet")}
	if stats.Seen > 0 {
		paras[0] = labelled("Accuracy:", "%s, %d right of %d answered", percent(stats.Right, stats.Seen), stats.Right, stats.Seen)
	}
	paras = append(paras, labelled("Coverage:", "%s, %d of %s seen", percent(stats.Seen, stats.Questions), stats.Seen,
		text.Plural(stats.Questions, "question")))
	if generated := stats.Generated; generated.Seen > 0 {
		paras = append(paras, labelled("Predict:", "%d right of %s tried; there are %d", generated.Right,
			text.Plural(generated.Seen, "kind"), generated.Questions))
	}
	if stats.Lessons.Of > 0 {
		paras = append(paras, labelled("Lessons:", "%d of %d finished", stats.Lessons.Done, stats.Lessons.Of))
	}
	if stats.Labs.Of > 0 {
		paras = append(paras, labelled("Labs:", "%d of %d solved", stats.Labs.Done, stats.Labs.Of))
	}
	if stats.Code.Of > 0 {
		paras = append(paras, labelled("Code:", "%s", codeProgress(stats.Code)))
	}
	if exam := stats.Paused; exam != nil {
		paras = append(paras, labelled("Mock exam:", "paused, with %d of %d answered and %s left", exam.Answered(), len(exam.Items),
			Clock(exam.Left())))
	}
	header, rows := TopicTable(stats.Topics, bars)
	note := "Each question counts once, by your latest answer. Due also counts the generated questions of quiz predict."
	if bars {
		note += " In a bar, █ is right, ▒ is wrong and · is not seen."
	}
	return slices.Concat(paras, []text.Para{gap}, advice(stats), []text.Para{gap, header}, rows,
		[]text.Para{gap, text.Literal(text.Faint, "%s", note)})
}

// TopicTable returns a heading, and a row for each topic.
func TopicTable(topics []learning.Topic, bars bool) (header text.Para, rows []text.Para) {
	const layout = "%s  %7s  %8s  %3s"
	names := make([]string, len(topics))
	for i, topic := range topics {
		names[i] = topic.Name
	}
	width := nameWidth(names)
	for _, topic := range topics {
		row := text.Literal(text.Normal, layout, text.PadRight(topic.Name, width), fmt.Sprintf("%d/%d", topic.Seen, topic.Questions),
			percent(topic.Right, topic.Seen), fmt.Sprint(topic.Due+topic.Generated.Due))
		if bars {
			right, seen := share(barCells, topic.Right, topic.Questions), share(barCells, topic.Seen, topic.Questions)
			row.Text += "  " + strings.Repeat("█", right) + strings.Repeat("▒", seen-right) + strings.Repeat("·", barCells-seen)
		}
		rows = append(rows, row)
	}
	return text.Literal(text.Accent, layout, text.PadRight("Topic", width), "Seen", "Accuracy", "Due"), rows
}

// share scales part of a whole to the nearest number of units. Only none gives 0, and only all gives every unit.
func share(units, part, whole int) int {
	if part == 0 || part == whole {
		return units * min(part, 1)
	}
	return min(max((2*units*part+whole)/(2*whole), 1), units-1)
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprint(share(100, part, whole), "%")
}

func nameWidth(names []string) int {
	width := len("Topic")
	for _, name := range names {
		width = max(width, text.Width(name))
	}
	return width
}

package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// builtInGroup is the catalogue's group for a scenario, or "" if it is not built in.
func builtInGroup(name string) string {
	name = strings.ToLower(name) // as [scenarios.Open] takes it
	if !scenarios.IsBuiltIn(name) {
		return ""
	}
	return course.ByTopic(name).String()
}

// placeInCourse names a built-in scenario's lesson and what follows it. It is "" for any other scenario.
// It does without the catalogue, which parses every built-in file.
func placeInCourse(name string) string {
	lesson, topics := builtInGroup(name), course.Topics()
	if lesson == "" {
		return ""
	}
	later := topics[slices.Index(topics, strings.ToLower(name))+1:]
	if next := slices.IndexFunc(later, scenarios.IsBuiltIn); next >= 0 {
		return lesson + ". Next: simulate run " + later[next]
	}
	return lesson + ". Last scenario. Next: quiz learn"
}

// List lays out the built-in scenarios for a terminal, by lesson.
func List(width int, color bool) string {
	entries, nameWidth := scenarios.Catalogue(), 0
	for _, entry := range entries {
		nameWidth = max(nameWidth, len(entry.Name))
	}
	var b strings.Builder
	for i, entry := range entries {
		if i == 0 || entry.Group != entries[i-1].Group {
			heading := entry.Group
			if color {
				heading = "\x1b[1m" + heading + "\x1b[0m"
			}
			b.WriteString("\n" + heading + "\n")
		}
		name := entry.Name
		for _, line := range text.Wrap(entry.Title, width-nameWidth-4) {
			b.WriteString("  " + text.PadRight(name, nameWidth+2) + line + "\n")
			name = ""
		}
	}
	b.WriteString("\n" + strings.Join(text.Wrap(listNote(entries), width), "\n") + "\n")
	fmt.Fprintf(&b, "  quiz learn %d\n  simulate run %s\n", course.ByTopic(entries[0].Name).Number, entries[0].Name)
	return strings.TrimPrefix(b.String(), "\n")
}

// listNote says how the list fits the course, and why its numbers have gaps.
func listNote(entries []scenarios.Entry) string {
	var without []string
	for _, lesson := range course.Lessons() {
		if !slices.ContainsFunc(entries, func(e scenarios.Entry) bool { return slices.Contains(lesson.Topics, e.Name) }) {
			without = append(without, strconv.Itoa(lesson.Number))
		}
	}
	return "Study lesson N with quiz learn N, then run its scenarios with simulate run NAME. Lessons " +
		text.List(without, "and") + " have no scenario. To start:"
}

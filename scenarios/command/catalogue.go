package command

import (
	"slices"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/text"
)

// builtInGroup is the catalogue's group for a scenario, or "" if it is not built in.
func builtInGroup(name string) string {
	entries := scenarios.Catalogue()
	if i := slices.IndexFunc(entries, func(e scenarios.Entry) bool { return e.Name == name }); i >= 0 {
		return entries[i].Group
	}
	return ""
}

// List lays out the built-in scenarios for a terminal, by group.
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
	return strings.TrimPrefix(b.String(), "\n") + "\nRun one with: simulate run NAME\n"
}

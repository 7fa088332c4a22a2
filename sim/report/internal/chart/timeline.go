package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// Timeline shows a figure of each variant over time, on one scale.
type Timeline struct {
	Y      Axis
	End    float64 // seconds
	Clock  string  // the title of the X axis; "": simulated time
	Tracks []Track
}

// Track is one variant's part of a [Timeline].
type Track struct {
	Series
	Reference *Series
	Marks     []Mark
}

func (t Timeline) peak() (peak float64) {
	for _, track := range t.Tracks {
		peak = max(peak, track.peak())
		if track.Reference != nil {
			peak = max(peak, track.Reference.peak())
		}
	}
	return peak
}

func (s Series) peak() (peak float64) {
	for _, p := range s.Points {
		peak = max(peak, p.Y)
	}
	return peak
}

func (t Timeline) emptyChart() Lines {
	t.Y.Include = t.peak()
	return Lines{X: Axis{Title: cmp.Or(t.Clock, "Simulated time"), Format: text.Seconds, Time: true, Max: t.End}, Y: t.Y}
}

func (t Timeline) sameMarks() bool {
	return !slices.ContainsFunc(t.Tracks, func(track Track) bool { return !slices.Equal(track.Marks, t.Tracks[0].Marks) })
}

// HTML overlays a few tracks that share their faults. Others get a small chart each.
func (t Timeline) HTML(title string) string {
	const maxOverlaid = 4
	all := t.emptyChart()
	if len(t.Tracks) == 1 || len(t.Tracks) <= maxOverlaid && t.sameMarks() && t.Tracks[0].Reference == nil {
		all.Marks = t.Tracks[0].Marks
		for _, track := range t.Tracks {
			all.Series = append(all.Series, track.lines()...)
		}
		return all.HTML(title)
	}
	var b strings.Builder
	panel := all
	for _, track := range t.Tracks {
		panel.Series, panel.Marks = track.lines(), track.Marks
		all.Series, all.Marks = panel.Series, append(all.Marks, track.Marks...)
		b.WriteString(`<div><div class="name">` + Key(track.Style) + escape(track.Name) + "</div>")
		b.WriteString(panel.plot(title+": "+track.Name, 110, 3) + "</div>")
	}
	return legend(all.legend(func(s Series) bool { return s.Style == Reference })) + `<div class="panels">` + b.String() + "</div>"
}

func (t Track) lines() []Series {
	if t.Reference == nil {
		return []Series{t.Series}
	}
	return []Series{*t.Reference, t.Series}
}

// Text draws a row of bars for each track, with its peak beside it.
func (t Timeline) Text(width int, color bool) (lines []string) {
	names, peaks := len("faults"), 0
	for _, track := range t.Tracks {
		names = max(names, text.Width(shorten(track.Name, width/4)))
		peaks = max(peaks, text.Width(t.Y.Format(track.peak())))
	}
	columns, highest := width-names-peaks-len("   peak "), t.peak()
	columnOf := t.columnOf(columns)
	shared := t.sameMarks()
	for i, track := range t.Tracks {
		bars := paint(track.bars(columns, columnOf, highest), track.Style, color)
		peak := text.PadLeft(t.Y.Format(track.peak()), peaks)
		lines = append(lines, text.PadRight(shorten(track.Name, names), names)+"  "+bars+" peak "+peak)
		if len(track.Marks) > 0 && (!shared || i == len(t.Tracks)-1) {
			row := slices.Repeat([]rune{' '}, columns)
			for _, m := range track.Marks {
				for c := columnOf(m.From); c <= columnOf(m.To); c++ {
					if row[c] == ' ' {
						row[c] = '─'
					}
				}
				row[columnOf(m.From)] = '^'
			}
			lines = append(lines, text.PadRight("faults", names+2)+string(row))
		}
	}
	return append(lines, text.PadLeft("0", names+3)+text.PadLeft(text.Seconds(t.End), columns-1))
}

func (t Timeline) columnOf(columns int) func(at float64) int {
	return func(at float64) int { return min(int(at/t.End*float64(columns)), columns-1) }
}

// Sparklines draws only each track's bars, all of one length, for the rows of a table.
func (t Timeline) Sparklines(columns int) (rows []string) {
	highest := t.peak()
	for _, track := range t.Tracks {
		rows = append(rows, strings.ReplaceAll(track.bars(columns, t.columnOf(columns), highest), " ", "·"))
	}
	return rows
}

// bars gives each column the highest value during its time. Only 0 is drawn as a dot.
func (s Series) bars(columns int, columnOf func(float64) int, highest float64) string {
	levels := []rune("·▁▂▃▄▅▆▇█")
	heights := slices.Repeat([]int{-1}, columns)
	for i, p := range s.Points {
		from, level := columnOf(p.X), 0
		to := from
		if i+1 < len(s.Points) {
			to = max(columnOf(s.Points[i+1].X)-1, from)
		}
		if p.Y > 0 {
			level = int(math.Ceil(p.Y / highest * float64(len(levels)-1)))
		}
		for c := from; c <= to; c++ {
			heights[c] = max(heights[c], level)
		}
	}
	row := slices.Repeat([]rune{' '}, columns)
	for c, level := range heights {
		if level >= 0 {
			row[c] = levels[level]
		}
	}
	return string(row)
}

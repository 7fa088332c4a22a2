package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/internal/ordered"
)

// Lines is a line chart.
type Lines struct {
	X, Y   Axis
	Series []Series
	Marks  []Mark
	Limits []Tick // dashed lines across, such as a requirement
	Dots   bool   // each point gets a dot, as it is a separate measurement
}

// Series is one line.
type Series struct {
	Name   string
	Style  int // the variant's number, or Reference
	Points []Point
}

// Point is a place on a line. A Y that is NaN leaves a gap.
type Point struct {
	X, Y       float64
	Margin     float64 // half the interval's width
	Label      string  // shown on hovering
	Best       bool
	PassedOver bool // it meets the requirements, but cannot be the answer
}

// Mark shades a stretch of the X axis.
type Mark struct {
	From, To float64
	Label    string
}

func (l Lines) scales(xTicks, yTicks int) (x, y scale) {
	var xs, ys []float64
	for _, s := range l.Series {
		for _, p := range s.Points {
			if !math.IsNaN(p.Y) {
				xs, ys = append(xs, p.X), append(ys, p.Y, p.Y+p.Margin)
			}
		}
	}
	for _, limit := range l.Limits {
		ys = append(ys, limit.Value)
	}
	return l.X.fit(xs, xTicks), l.Y.fit(ys, yTicks)
}

// HTML draws the chart under its legend.
func (l Lines) HTML(title string) string {
	return legend(l.legend(func(Series) bool { return true })) + l.plot(title, 220, 5)
}

func (l Lines) legend(listed func(Series) bool) (entries []string) {
	for _, s := range l.Series {
		if listed(s) {
			entries = append(entries, Key(s.Style)+escape(s.Name))
		}
	}
	var labels ordered.Set[string]
	for _, m := range l.Marks {
		labels.Add(m.Label)
	}
	if labels.Items() != nil {
		icon := keyIcon(14, 14, `<rect class="fault" x="4" width="10" height="14"/><path class="onset" d="M0 0h8L4 6z"/>`)
		entries = append(entries, icon+escape(shorten(strings.Join(labels.Items(), "; "), 120)))
	}
	for _, limit := range l.Limits {
		entries = append(entries, keyIcon(28, 14, `<path class="limit" d="M0 7H28"/>`)+escape(limit.Label))
	}
	if l.hasPoint(func(p Point) bool { return p.Best }) {
		entries = append(entries, keyIcon(14, 14, `<circle class="best" cx="7" cy="7" r="6"/>`)+"the answer")
	}
	if l.hasPoint(func(p Point) bool { return p.PassedOver }) {
		entries = append(entries, keyIcon(14, 14, `<circle class="passed" cx="7" cy="7" r="6"/>`)+"overloaded, or fails more")
	}
	return entries
}

func (l Lines) hasPoint(wanted func(Point) bool) bool {
	return slices.ContainsFunc(l.Series, func(s Series) bool { return slices.ContainsFunc(s.Points, wanted) })
}

func (l Lines) plot(title string, height, ticks int) string {
	x, y := l.scales(5, ticks)
	var b strings.Builder
	margin := 44
	for _, m := range l.Marks {
		from := x.fraction(m.From)
		fmt.Fprintf(&b, `<rect class="fault" x="%s" width="%s" height="100%%"><title>%s</title></rect>`+
			`<svg x="%[1]s"><path class="onset" d="M-4-7h8L0 0z"/></svg>`,
			percent(from), percent(max(x.fraction(m.To)-from, 0.002)), escape(m.Label))
	}
	for _, t := range y.ticks {
		margin = max(margin, labelMargin(t.Label))
		fmt.Fprintf(&b, `<line class="grid" x2="100%%" y1="%s" y2="%[1]s"/><text x="-6" y="%[1]s" dy="4" text-anchor="end">%s</text>`,
			percent(1-y.fraction(t.Value)), escape(t.Label))
	}
	labelWidth := 9
	if l.X.Time {
		labelWidth = len("59 min 30 s") // A time that is cut short reads as another time.
	}
	widest := 0
	for _, t := range x.ticks {
		widest = max(widest, text.Width(t.Label))
	}
	for i, t := range x.ticks {
		// A phone has room for every other label when they are many or long.
		crowded := ""
		if i%2 == 1 && len(x.ticks)*min(widest, labelWidth) > 30 {
			crowded = ` class="roomy"`
		}
		fmt.Fprintf(&b, `<svg x="%s" y="100%%"><path class="tick" d="M0 0v4"/><text%s y="17" text-anchor="middle">%s</text></svg>`,
			percent(x.fraction(t.Value)), crowded, escape(shorten(t.Label, labelWidth)))
	}
	b.WriteString(`<line class="tick" x2="100%" y1="100%" y2="100%"/>`)
	for _, limit := range l.Limits {
		fmt.Fprintf(&b, `<line class="limit" x2="100%%" y1="%s" y2="%[1]s"/>`, percent(1-y.fraction(limit.Value)))
	}
	b.WriteString(`<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">`)
	for _, s := range l.Series {
		b.WriteString(s.path(x, y))
	}
	b.WriteString("</svg>")
	for _, s := range l.Series {
		if l.Dots {
			b.WriteString(s.dots(x, y))
		}
	}
	return plotFrame(title, l.X.Title, l.Y.Title, margin, height, b.String())
}

func (s Series) path(x, y scale) string {
	var d strings.Builder
	command := "M"
	for _, p := range s.Points {
		if math.IsNaN(p.Y) {
			command = "M"
			continue
		}
		fmt.Fprintf(&d, "%s%.0f %.0f", command, 1000*x.fraction(p.X), 1000*(1-y.fraction(p.Y)))
		command = "L"
	}
	switch {
	case d.Len() == 0:
		return ""
	case s.Style == Reference:
		return fmt.Sprintf(`<path class="reference" d="%sV1000H%.0fz"/>`, &d, 1000*x.fraction(s.Points[0].X))
	}
	return fmt.Sprintf(`<path class="line %s" d="%s"><title>%s</title></path>`, class(s.Style), &d, escape(s.Name))
}

func (s Series) dots(x, y scale) string {
	const maxDots = 100 // more would hide the line
	var b strings.Builder
	for _, p := range s.Points {
		if math.IsNaN(p.Y) || len(s.Points) > maxDots && !p.Best {
			continue
		}
		across, down := percent(x.fraction(p.X)), percent(1-y.fraction(p.Y))
		if p.Margin > 0 {
			fmt.Fprintf(&b, `<line class="whisker %s" x1="%s" x2="%[2]s" y1="%s" y2="%s"/>`,
				class(s.Style), across, percent(1-y.fraction(p.Y-p.Margin)), percent(1-y.fraction(p.Y+p.Margin)))
		}
		fmt.Fprintf(&b, `<circle class="dot %s" cx="%s" cy="%s" r="3"><title>%s</title></circle>`,
			class(s.Style), across, down, escape(p.Label))
		if p.Best {
			fmt.Fprintf(&b, `<circle class="best" cx="%s" cy="%s" r="8"/>`, across, down)
		}
		if p.PassedOver {
			fmt.Fprintf(&b, `<circle class="passed" cx="%s" cy="%s" r="7"/>`, across, down)
		}
	}
	return b.String()
}

// Text plots each series in a character of its own.
func (l Lines) Text(width int, color bool) []string {
	const rows = 9
	x, y := l.scales(width/14, 4)
	labels, margin := make([]string, rows), 0
	rowOf := func(v float64) int { return int(math.Round((1 - y.fraction(v)) * (rows - 1))) }
	for _, t := range y.ticks {
		labels[rowOf(t.Value)], margin = t.Label, max(margin, text.Width(t.Label))
	}
	columns := width - margin - 2
	columnOf := func(v float64) int { return int(math.Round(x.fraction(v) * float64(columns-1))) }
	grid := make([][]string, rows)
	for r := range grid {
		grid[r] = slices.Repeat([]string{" "}, columns)
	}
	var keys []string
	for _, limit := range l.Limits {
		grid[rowOf(limit.Value)] = slices.Repeat([]string{"╌"}, columns)
	}
	// The first series is drawn last, so that it is the one seen where they meet.
	for _, s := range slices.Backward(l.Series) {
		symbol := paint(string([]rune("●×○+◇#△*")[max(s.Style, 0)%styleCount]), s.Style, color)
		keys = slices.Insert(keys, 0, symbol+" "+shorten(s.Name, width-2))
		for _, p := range s.Points {
			if !math.IsNaN(p.Y) {
				grid[rowOf(p.Y)][columnOf(p.X)] = symbol
			}
		}
	}
	for _, limit := range l.Limits {
		keys = append(keys, "╌ "+shorten(limit.Label, width-2))
	}
	var lines []string
	for r, cells := range grid {
		lines = append(lines, text.PadLeft(labels[r], margin)+" │"+strings.Join(cells, ""))
	}
	var ticks labelRow
	for _, t := range x.ticks {
		label := shorten(t.Label, 12)
		ticks.put(min(max(margin+2+columnOf(t.Value)-text.Width(label)/2, 0), width-text.Width(label)), label)
	}
	indent := strings.Repeat(" ", margin)
	lines = append(lines, indent+" └"+strings.Repeat("─", columns), ticks.text, indent+"  "+shorten(l.X.Title, columns))
	if len(l.Series) == 1 {
		keys = keys[1:]
	}
	return append(lines, keys...)
}

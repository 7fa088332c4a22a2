package watch

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// layout divides a pane's rows among its parts. It is the same for both panes, so that their rows can be compared.
type layout struct {
	player  *player
	width   int
	detail  detail
	figures []model.FocusFigure
	results []*model.Result // of the panes, and then of their previews

	about, diagram, chart, counters, notes int // heights
}

const (
	// tallPane is the height from which a pane says what its variant is, and has all its figures.
	tallPane = 26
	// minChart is a row of bars and the axis.
	minChart = 2
	// notableBacklog is the lowest peak for which the chart is worth rows of the diagram.
	notableBacklog = 30
)

func (p *player) layOut(panes []pane, width, height int) *layout {
	l := &layout{player: p, width: width, figures: p.figures}
	for _, pane := range panes {
		l.results = append(l.results, pane.result())
	}
	for _, pane := range panes {
		l.results = append(l.results, pane.preview.result)
	}
	if height < tallPane {
		l.figures = l.figures[:min(len(l.figures), 2, max(height/6, 1))]
	} else {
		for _, source := range p.shown[:len(panes)] {
			l.about = max(l.about, len(shorten(text.Faint, p.variantAbout(source), width, 3)))
		}
	}
	left := height - 2 - l.about - len(l.figures) // less the heading and the rule under the diagram
	l.notes = min(left/3, 5)
	l.counters = len(counterRows(l.results[0], l.results, l.figures, width))
	if left >= 13 && (height >= tallPane || l.peakBacklog() >= notableBacklog) {
		l.chart = minChart
	}
	room := func() int { return left - l.notes - l.counters - l.chart }
	// The counters and then the chart give way to the diagram, unless the counters are the only figures.
	if !l.fitDiagram(panes, room()) && len(l.figures) > 0 {
		l.counters = 0
	}
	if !l.fitDiagram(panes, room()) {
		l.chart = 0
		l.fitDiagram(panes, room())
	}
	p.scroll = max(min(p.scroll, l.diagram-room()), 0)
	l.diagram = max(min(l.diagram, room()), 0)
	unused := room() - l.diagram
	if l.chart > 0 {
		taller := min((unused+1)/2, 7)
		l.chart, unused = l.chart+taller, unused-taller
	}
	l.notes += unused
	if p.isFollowing() && height < tallPane {
		l.notes, l.counters = l.notes+l.counters, 0
	}
	return l
}

// fitDiagram takes the most detail that fits in some rows. It reports false if even the least does not.
func (l *layout) fitDiagram(panes []pane, room int) bool {
	for l.detail = range detailLevels {
		l.diagram = 0
		for i, pane := range panes {
			l.diagram = max(l.diagram, len(l.diagramRows(i, pane, max(room, 0)+l.player.scroll+1)))
		}
		if l.diagram <= room && (l.detail != spaced || l.diagram <= room-3) {
			return true
		}
	}
	return false
}

func (l *layout) peakBacklog() (peak float64) {
	for _, r := range l.results {
		peak = max(peak, r.Metrics.Get(model.PeakBacklog).Value)
	}
	return peak
}

func (l *layout) diagramRows(i int, pane pane, maxRows int) []text.Line {
	p := l.player
	d := diagram{
		runView: pane.runView, panes: p.panes, now: p.clock, travelTime: max(p.runTime(travelTime), 1),
		width: l.width, detail: l.detail, maxRows: maxRows, length: p.length(),
		consumers: l.results[i].Consumers,
	}
	if pane.ended() {
		d.now, d.travelTime = pane.now(), 0
	}
	if len(pane.workers) > 1 && pane.canCrash() {
		d.crashTarget, _ = p.crashTarget()
	}
	if p.isFollowing() {
		d.subject = p.tour.subject
	}
	return d.build()
}

// exactly cuts or pads rows to a height.
func exactly(rows []text.Line, height int) []text.Line {
	shown := make([]text.Line, height)
	copy(shown, rows)
	return shown
}

func (l *layout) paneRows(i int) []text.Line {
	p := l.player
	pane, result := p.panes[i], l.results[i]
	diagram := l.diagramRows(i, pane, l.diagram+p.scroll+1)
	rows := slices.Concat(
		[]text.Line{l.paneHeading(i)},
		exactly(shorten(text.Faint, p.variantAbout(p.shown[i]), l.width, l.about), l.about),
		figureRows(l.figures, result, pane.ended(), l.width),
		exactly(diagram[min(p.scroll, len(diagram)):], l.diagram),
	)
	label := ""
	if l.chart > 0 {
		peak := model.PeakBacklog.Format(result.Metrics.Get(model.PeakBacklog))
		label = "backlog " + text.Count(pane.backlog()) + ", peak " + peak
	}
	more := ""
	if p.scroll > 0 {
		more = "↑"
	}
	if len(diagram) > p.scroll+l.diagram {
		more += "↓"
	}
	if more != "" {
		more += " more"
	}
	rows = append(rows, rule(text.NewLine(text.Faint, label), text.NewLine(text.Accent, more), l.width))
	if l.chart > 0 {
		ch := chart{length: p.length(), peak: l.peakBacklog(), width: l.width, height: l.chart - 1}
		rows = append(rows, ch.rows(result, min(p.clock, pane.now()))...)
	}
	rows = append(rows, exactly(counterRows(result, l.results, l.figures, l.width), l.counters)...)
	return append(rows, l.narration(i)...)
}

func (l *layout) paneHeading(i int) text.Line {
	p, pane := l.player, l.player.panes[i]
	var about []string
	if pane.ended() && !p.ended() {
		about = append(about, "ended")
	}
	if len(p.crashes) > 0 {
		about = append(about, "+"+text.Count(len(p.crashes))+" by you")
	}
	if len(p.sources) > len(p.panes) {
		about = append(about, strconv.Itoa(p.shown[i]+1)+" of "+strconv.Itoa(len(p.sources)))
	}
	name := text.NewLine(text.Strong, pane.Variant)
	if len(p.sources) == 1 && pane.Variant == "default" {
		name = nil
	}
	switch p.role(p.shown[i]) {
	case problemRole:
		name = text.NewLine(text.Bad, "Problem: ").Join(name)
	case fixRole:
		name = text.NewLine(text.Good, "Fix: ").Join(name)
	case noRole:
	}
	return rule(name, text.NewLine(text.Faint, strings.Join(about, ", ")), l.width)
}

// narration has the steps of the message that is being followed, or else the notes. Until there are any, it says what
// the variant is.
func (l *layout) narration(i int) []text.Line {
	p, pane := l.player, l.player.panes[i]
	var entries [][]text.Line
	if p.isFollowing() || len(pane.notes) == 0 {
		steps, fresh := p.stepsOf(p.shown[i])
		for k, s := range steps {
			entries = append(entries, stepRows(s, k >= len(steps)-fresh, l.width))
		}
	} else {
		for _, n := range pane.notes[max(len(pane.notes)-l.notes, 0):] {
			entries = append(entries, noteRows(n, p.length(), l.width))
		}
	}
	if pane.err != nil {
		stop := &note{at: pane.now(), text: "The run stops: " + text.Safe(pane.err.Error()), tone: text.Bad}
		entries = append(entries, noteRows(stop, p.length(), l.width))
	}
	if about := p.variantAbout(p.shown[i]); about != "" && l.about == 0 {
		tone := text.Normal
		if len(entries) > 0 {
			tone = text.Faint
		}
		entries = slices.Insert(entries, 0, shorten(tone, about, l.width, l.notes))
	}
	if len(entries) == 0 && !pane.ended() && !p.isFollowing() {
		return []text.Line{text.NewLine(text.Faint, "Notable events will be told here.")}
	}
	return latestRows(entries, l.notes)
}

// latestRows shows the last entries that fit whole, and at least a part of the very last.
func latestRows(entries [][]text.Line, height int) (rows []text.Line) {
	for _, entry := range slices.Backward(entries) {
		if len(rows) > 0 && len(rows)+len(entry) > height {
			break
		}
		rows = slices.Concat(entry, rows)
	}
	return rows[:min(len(rows), max(height, 0))]
}

func noteRows(n *note, length time.Duration, width int) []text.Line {
	stamp, sentence := shortClock(n.at, length)+" ", n.text
	if n.repeats > 0 {
		sentence += " (+" + text.Count(n.repeats) + " more)"
	}
	return withMargin(stamp, wrap(n.tone, sentence, width-len(stamp)))
}

// stepRows marks a new step. It has no time, as the clock shows that.
func stepRows(s step, isNew bool, width int) []text.Line {
	mark, tone := "· ", text.Faint
	if isNew {
		mark, tone = "▶ ", s.tone
	}
	if tone == text.Normal {
		tone = text.Strong
	}
	rows := wrap(tone, s.text, width-2)
	for i, row := range rows {
		rows[i], mark = text.NewLine(tone, mark).Join(row), "  "
	}
	return rows
}

package watch

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

const (
	// wideWindow is the width from which the command's output stands beside the events.
	wideWindow = 110
	// tallWindow is the height from which there is a chart.
	tallWindow = 32
	// noticeTime is how long a notice hides the keys.
	noticeTime = 6 * time.Second
)

// liveFrame is what the screen has read of the picture.
type liveFrame struct {
	ending       string
	now          time.Duration
	rows         []text.Line
	troubles     []string
	hasWorkers   bool // simulated ones
	showsConnect bool // below the rows, in place of the events
}

func (p *livePlayer) draw(term *tui.Terminal) {
	width, height := term.NewFrame()
	defer term.Show()
	if width < minPaneWidth || height < minHeight {
		term.PutLines(0, 0, width, wrap(text.Normal, "The window is too small. The services go on. q quits.", width)...)
		return
	}
	p.readFrame(width-2, height-3)
	status := "live  "
	switch {
	case p.frame.ending != "":
		status = "ended  "
	case p.paused:
		status = "paused  "
	}
	term.PutTitleBar(p.options.Title, status+shortClock(p.frame.now, time.Minute), width*2/3)
	footer := p.footer(width - 1)
	if p.overlay != nil {
		footer = p.overlay.draw(term, width, height-2)
	} else {
		term.PutLines(1, 1, width-2, p.frame.rows[:min(len(p.frame.rows), height-3)]...)
		if p.frame.showsConnect {
			p.drawVariables(term, 1+len(p.frame.rows), width, height-2)
		}
		term.PutLines(0, height-2, width, p.statusLine())
	}
	term.PutLines(1, height-1, width-1, footer)
}

// readFrame keeps the last frame while the picture is paused.
func (p *livePlayer) readFrame(width, height int) {
	var output []string
	if p.options.Output != nil {
		output = p.options.Output.lastLines(height)
	}
	p.with(func(run *liveRun) {
		if p.ending != "" {
			p.paused, p.typed = false, nil
		}
		if p.paused && p.frame.rows != nil {
			return
		}
		p.frame = liveFrame{ending: p.ending, now: run.now, troubles: run.troubles(), hasWorkers: len(run.Consumers) > 0}
		p.frame.showsConnect = p.options.Command == "" && !run.sawRealClient && len(run.notes) == 0 && p.ending == ""
		if p.overlay == nil {
			p.frame.rows = p.paneRows(run, output, width, height)
		}
	})
}

func (p *livePlayer) paneRows(run *liveRun, output []string, width, height int) []text.Line {
	if size := [3]int{run.number, width, height}; size != p.laidOutFor {
		p.laidOutFor, p.diagramHeight = size, 0
	}
	hasOutput, isWide := p.options.Output != nil, width+2 >= wideWindow
	logs := max(height/4, 2) + 1
	switch {
	case p.frame.showsConnect:
		logs = min(p.variablesHeight(width+2)+1, height-2)
	case hasOutput && !isWide:
		logs = max(height*2/5, 4)
	}
	var figures []text.Line
	if height+3 >= tallWindow && !p.frame.showsConnect {
		label := "backlog " + text.Count(run.history.backlog) + ", peak " + text.Count(run.history.peak)
		figures = append([]text.Line{rule(text.NewLine(text.Faint, label), text.NewLine(text.Faint, "a column is 1s"), width)},
			run.history.rows(width, 3)...)
	}
	counts := run.countRows(width)
	figures = append(figures, counts[:min(len(counts), max(height/8, 1))]...)
	if p.frame.showsConnect {
		figures = nil
	}
	rows, more := p.diagramRows(run, width, max(height-logs-len(figures), 1))
	rows = append(rows, figures...)
	heading := func(title string, width int) text.Line { return rule(text.NewLine(text.Faint, title), more, width) }
	if p.frame.showsConnect {
		return append(rows, heading("To connect, set these variables for your program", width))
	}
	events := func(width, height int) []text.Line {
		notes := run.latestNotes(width, height-1)
		if len(notes) == 0 {
			notes = []text.Line{text.NewLine(text.Faint, "What happens will be told here.")}
		}
		return exactly(append([]text.Line{heading("Events", width)}, notes...), max(height, 1))
	}
	switch left := height - len(rows); {
	case !hasOutput:
		return append(rows, events(width, left)...)
	case isWide:
		half := (width - dividerWidth) * 11 / 20
		right := exactly(p.outputRows(output, width-dividerWidth-half, left), max(left, 1))
		for i, row := range events(half, left) {
			rows = append(rows, row.Fit(half).Add(text.Faint, " │ ").Join(right[i]))
		}
		return rows
	default:
		forOutput := max(min(left*2/5, len(output)+1), 2)
		return slices.Concat(rows, events(width, left-forOutput), p.outputRows(output, width, forOutput))
	}
}

// diagramRows never gives back a row that it once needed, so that the parts below it stand still.
func (p *livePlayer) diagramRows(run *liveRun, width, room int) (rows []text.Line, more text.Line) {
	d := newLiveDiagram(run, width)
	if p.ending != "" { // Nothing is on its way.
		d.travelTime = 0
	}
	if len(run.Consumers) > 0 {
		d.crashTarget = run.faultTarget(p.targetIndex)
	}
	rows = d.fit(room, room+p.scroll+1)
	p.scroll = max(min(p.scroll, len(rows)-room), 0)
	p.diagramHeight = min(max(p.diagramHeight, len(rows)), room)
	arrows := ""
	if p.scroll > 0 {
		arrows = "↑"
	}
	if len(rows) > p.scroll+room {
		arrows += "↓"
	}
	if arrows != "" {
		more = text.NewLine(text.Accent, arrows+" more queues")
	}
	return exactly(rows[p.scroll:], p.diagramHeight), more
}

func (p *livePlayer) outputRows(lines []string, width, height int) []text.Line {
	var rows []text.Line
	for _, line := range slices.Backward(lines) {
		if len(rows) >= height-1 {
			break
		}
		rows = append(outputLineRows(line, width), rows...)
	}
	if len(lines) == 0 {
		rows = []text.Line{text.NewLine(text.Faint, "Nothing yet.")}
	}
	heading := rule(text.NewLine(text.Faint, "Output of "+p.options.Command), nil, width)
	return append([]text.Line{heading}, rows[max(len(rows)-max(height-1, 0), 0):]...)
}

// outputLineRows gives an empty line its row.
func outputLineRows(line string, width int) []text.Line {
	if line == "" {
		return []text.Line{nil}
	}
	return text.NewLine(text.Normal, line).Fold(width)
}

func (p *livePlayer) variablesHeight(width int) (height int) {
	for _, variable := range p.options.Variables {
		height += 1 + len(tui.CopyableRows(variable[1], width))
	}
	return height
}

func (p *livePlayer) drawVariables(term *tui.Terminal, top, width, bottom int) {
	y := top
	for _, variable := range p.options.Variables {
		rows := len(tui.CopyableRows(variable[1], width))
		if y+1+rows > bottom { // A part of a connection string is of no use.
			if y < bottom {
				term.PutLines(1, y, width-2, text.NewLine(text.Faint, "Press i for the rest."))
			}
			return
		}
		term.PutLines(1, y, width-2, text.NewLine(text.Strong, variable[0]))
		term.PutCopyable(y+1, variable[1], top, bottom)
		y += 1 + rows
	}
}

func (r *liveRun) countRows(width int) (rows []text.Line) {
	c := &r.counts
	for i, figure := range []struct {
		label string
		count int
		tone  text.Tone
	}{
		{"sent", c.sent, text.Strong}, {"completed", c.completed, text.Good}, {"reported done", c.workDone, text.Good},
		{"lost", c.lost, text.Bad}, {"done twice", c.doneTwice, text.Bad}, {"dead-lettered", c.deadLettered, text.Bad},
		{"expired", c.expired, text.Bad}, {"lock lost", c.lockLost, text.Warning}, {"throttled", c.throttled, text.Warning},
		{"refused", c.refused, text.Warning},
	} {
		if figure.count == 0 && i > 1 {
			continue
		}
		cell := text.NewLine(text.Normal, figure.label+" ").Add(figure.tone, text.Count(figure.count))
		rows = addCell(rows, cell, width)
	}
	return rows
}

// troubles says which faults are in force.
func (r *liveRun) troubles() (troubles []string) {
	if command := r.State(topology.Worker{Consumer: model.RealClients, Instance: 1}); command.DownUntil > r.now {
		troubles = append(troubles, "The command is DOWN for "+countdown(command.DownUntil-r.now)+".")
	}
	for _, service := range []model.Service{model.ServiceBus, model.Storage} {
		if left := r.OutageEnd(service.String()) - r.now; left > 0 {
			troubles = append(troubles, service.Title()+" is DOWN for "+countdown(left)+".")
		}
	}
	if i := slices.IndexFunc(r.replyLosses, func(f model.Fault) bool { return f.During.Contains(r.now) }); i >= 0 {
		loss := r.replyLosses[i]
		sentence := text.Percent(loss.Chance) + " of replies are lost"
		if loss.During.To != model.Never {
			sentence += " for " + countdown(loss.During.To-r.now)
		}
		troubles = append(troubles, sentence+".")
	} else if r.isRecent(r.replyLostAt) { // No event announces a fault of this kind that the API adds.
		troubles = append(troubles, "A reply was just lost.")
	}
	if r.isRecent(r.throttledAt) {
		troubles = append(troubles, "Calls are being throttled.")
	}
	return troubles
}

func (r *liveRun) isRecent(at time.Duration) bool { return at >= 0 && r.now-at < notableGap }

func (p *livePlayer) statusLine() text.Line {
	line := func(label string, tone text.Tone, why string) text.Line {
		return text.NewLine(text.Selected, " "+label+" ").Add(tone, " "+why)
	}
	switch f := &p.frame; {
	case f.ending != "":
		return line("End", text.Strong, f.ending+" Press q for the summary.")
	case p.paused:
		return line("Paused", text.Strong, "Only the picture stands still: the services go on. Press space.")
	case len(f.troubles) > 0:
		return line("Fault", text.Bad, strings.Join(f.troubles, " "))
	case f.showsConnect:
		return line("Live", text.Strong, "Waiting for a client.")
	case p.options.Input != nil && p.typed == nil:
		return line("Live", text.Normal, p.options.Command+" is running.").Add(text.Faint, " v shows its output; s types to it.")
	case p.options.Command != "":
		return line("Live", text.Normal, p.options.Command+" is running.")
	}
	return line("Live", text.Normal, "The services are running. Press i for the connection strings.")
}

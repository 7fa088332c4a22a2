package watch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// firstParagraph gives the words of some Markdown's first paragraph.
func firstParagraph(markdown string) string {
	tree := text.ParseTree(markdown, text.ScenarioDialect)
	for block := range text.Children(tree.Root) {
		if block.Kind() == ast.KindParagraph {
			return text.Safe(tree.Plain(block))
		}
	}
	return ""
}

// shorten wraps as many whole sentences as fit in some rows. If the first does not, it is cut.
func shorten(tone text.Tone, paragraph string, width, height int) []text.Line {
	for kept := paragraph; height > 0; {
		rows := wrap(tone, kept, width)
		end := strings.LastIndex(kept, ". ")
		switch {
		case len(rows) <= height:
			return rows
		case end < 0:
			rows[height-1] = rows[height-1].Add(tone, " ").Join(rows[height]).Truncate(width)
			return rows[:height]
		}
		kept = kept[:end+1]
	}
	return nil
}

// describe says who sends and who receives, for a scenario that has no about.
func describe(t *topology.Topology) string {
	const maxClients = 3
	if len(t.Producers) > maxClients || len(t.Consumers) > maxClients {
		return "This run has " + text.Plural(len(t.Producers), "sender") + " and " + text.Plural(len(t.Consumers), "receiver") + "."
	}
	var sends, receives []string
	for _, p := range t.Producers {
		what := "messages"
		if p.Count > 0 {
			what = text.Plural(p.Count, "message")
		}
		sends = append(sends, p.Name+" sends "+what+" to "+p.To)
	}
	for _, c := range t.Consumers {
		if c.From != "" {
			receives = append(receives, c.Name+" receives from "+c.From)
		}
	}
	var sentences []string
	for _, clauses := range [][]string{sends, receives} {
		if len(clauses) > 0 {
			sentences = append(sentences, text.List(clauses, "and")+".")
		}
	}
	return text.Safe(strings.Join(sentences, " "))
}

// situationRows stand above the panes.
func (p *player) situationRows(width, height int) []text.Line {
	situation := p.situation
	if situation == "" && len(p.panes) > 0 {
		situation = describe(p.panes[0].Topology)
	}
	if situation == "" {
		return nil
	}
	return shorten(text.Normal, situation, width, min(height/7, 4))
}

// variantAbout says what a source's variant is, or returns "".
func (p *player) variantAbout(source int) string {
	switch s := scenarioOf(p.sources[source]); {
	case s == nil:
	case s.VariantAbout != "":
		return text.Safe(s.Variant) + " " + firstParagraph(s.VariantAbout)
	case p.options.Settings[s.Variant] != "":
		return text.Safe(s.Variant + " " + p.options.Settings[s.Variant])
	}
	return ""
}

// aboutRows has the whole of what the scenario says of itself and of its variants.
func (p *player) aboutRows(width int) []text.Line {
	rows := wrap(text.Normal, describe(p.panes[0].Topology), width)
	if s := scenarioOf(p.sources[0]); s != nil && s.About != "" {
		rows = text.ParseTree(s.About, text.ScenarioDialect).Lines(text.Normal, width)
	}
	for source := range p.sources {
		if about := p.variantAbout(source); about != "" {
			tone := text.Normal
			if slices.Contains(p.shown, source) {
				tone = text.Strong
			}
			rows = slices.Concat(rows, []text.Line{nil}, wrap(tone, about, width))
		}
	}
	return rows
}

// paceLine says how the run is playing, and why.
func (p *player) paceLine(width int) text.Line {
	line := func(label, why string) text.Line {
		return text.NewLine(text.Selected, " "+label+" ").Add(text.Strong, " "+why)
	}
	l, isPaced := p.presentLeg()
	following := "" // It stays the same between steps, where there is no time to read another line.
	if isPaced {
		following = "Following " + cmp.Or(p.tour.subject, "the run") + ": slow at each step (▶), fast between steps."
	}
	switch {
	case p.isOver():
		return line("End", p.conclusion(width-len(" End  ")))
	case p.paused:
		return line("Paused", "Press space to play.")
	case p.speedChosen && p.seekable:
		return line("Your speed", "Press a for automatic speed.")
	case isPaced && l.pace == opening, p.isPaced && p.tour == nil && p.clock == 0:
		return line("Start", "Read the situation above. Press space to pause, or i to read more.")
	case len(p.figures) == 0:
		return line("Steady", "Press + or - to change the speed.")
	case !isPaced || l.pace == steady:
		return line("Steady", "Watch the figures at the top. Press + or - to change the speed.")
	case l.pace == slow:
		return line("Slow", following)
	case l.pace == fastUntil:
		return line("Fast", "Going ahead until “"+p.figures[0].Label()+"” changes.")
	case l.pace == fastAlone:
		return line("Fast", "One side has already finished. Going to the end of the other.")
	case l.pace == fastToEnd:
		return line("Fast", "Going to the end. The figures at the top do not change again.")
	case l.stops == 0:
		return line("Fast", "Going ahead to "+shortClock(l.until, p.length())+", to follow "+p.tour.subject+".")
	}
	return line("Fast", following)
}

// conclusion gives the first figure of each side.
func (p *player) conclusion(width int) string {
	if len(p.figures) == 0 || p.failure() != nil {
		return "The run is over."
	}
	f := p.figures[0]
	var named, placed []string
	for i, pane := range p.panes {
		value := figureText(f.Metric, figureOf(pane.result(), f))
		if len(p.panes) == 1 {
			return f.Label() + ": " + value + "."
		}
		named, placed = append(named, value+" in "+pane.Variant), append(placed, value+[]string{" on the left", " on the right"}[i])
	}
	if sentence := f.Label() + ": " + strings.Join(named, ", ") + "."; text.Width(sentence) <= width {
		return sentence
	}
	return f.Label() + ": " + strings.Join(placed, ", ") + "."
}

type role uint8

const (
	noRole role = iota
	problemRole
	fixRole
)

// role says whether a source is the scenario's problem or its fix. It is neither unless both are shown, and still differ.
func (p *player) role(source int) role {
	runs := p.shownPreviews()
	isShown := func(variant string) bool {
		return slices.ContainsFunc(runs, func(run *preview) bool { return run.variant == variant })
	}
	isSame := len(p.focus.Figures) > 0 && !runs[0].isPartial && !standsOut(p.focus.Figures[0], runs)
	switch {
	case p.focus.Problem == "" || !isShown(p.focus.Problem) || !isShown(p.focus.Fix) || isSame:
		return noRole
	case p.previews[source].variant == p.focus.Problem:
		return problemRole
	}
	return fixRole
}

// figureRows has a row for each of the figures that show the point.
func figureRows(figures []model.FocusFigure, result *model.Result, hasEnded bool, width int) (rows []text.Line) {
	for i, f := range figures {
		value := figureText(f.Metric, figureOf(result, f)) + " "
		if f.Metric == model.LastRunEnd && !hasEnded { // So far it is only the time on the clock.
			value = text.NoData + " "
		}
		left, right := text.NewLine(text.Normal, f.Label()), text.NewLine(text.Strong, value)
		if i == 0 {
			left, right = left.WithTone(text.Strong), text.NewLine(text.Selected, " "+value)
		}
		rows = append(rows, spread(left, right, width))
	}
	return rows
}

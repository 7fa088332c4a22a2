package main

import (
	"bytes"
	"fmt"
	"html"
)

// The chart's measures, in pixels.
const (
	chartWidth = 760
	margin     = 16
	barsLeft   = 230
	barsWidth  = 460
	lineHeight = 19
	barHeight  = 13
)

var panelNotes = map[string]string{
	roundTripsName: "The same eight events a message for all",
	twoEventsName:  "Calls take no time: QueueLab still plays eight events, the others two",
}

// chart draws a panel of bars for each workload, each panel to its own scale.
func (p *plan) chart() []byte {
	var svg bytes.Buffer
	text := func(x float64, y int, style, words string) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" %s>%s</text>`+"\n", x, y, style, html.EscapeString(words))
	}
	const title = "Millions of messages a second, or of events for hold, on one core"
	height := (4 + len(p.workloads)*(len(p.contenders)+2)) * lineHeight
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`+"\n", chartWidth, height)
	fmt.Fprintf(&svg, `<title>%s</title><rect width="100%%" height="100%%" fill="#fff"/>`+"\n", title)
	y := lineHeight + margin/2
	text(margin, y, `font-size="15" font-weight="600"`, title)
	y += lineHeight
	text(margin, y, `fill="#59636e"`,
		fmt.Sprintf("Median and range of %d rounds. For messages, QueueLab runs its whole broker and the others a bare model.",
			p.rounds))

	for _, w := range p.workloads {
		y += 2 * lineHeight
		text(margin, y, `font-weight="600"`, w.name)
		if note, ok := panelNotes[w.name]; ok {
			text(barsLeft, y, `fill="#59636e"`, note)
		}
		highest := 0.0
		for _, t := range w.trials {
			highest = max(highest, t.rate().high)
		}
		x := func(rate float64) float64 { return barsLeft + barsWidth*rate/highest }
		for i, t := range w.trials {
			y += lineHeight
			rate, color := t.rate(), "#afb8c1"
			if i == 0 {
				color = "#2f81f7"
			}
			text(barsLeft-8, y, `text-anchor="end"`, p.contenders[i].name)
			fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n",
				barsLeft, y+2-barHeight, x(rate.median)-barsLeft, barHeight, color)
			fmt.Fprintf(&svg, `<path d="M%.1f %.1fH%.1f" stroke="#1f2328"/>`+"\n", x(rate.low), float64(y)+2-barHeight/2.0,
				x(rate.high))
			text(x(rate.high)+6, y, "", figure(rate.median))
		}
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

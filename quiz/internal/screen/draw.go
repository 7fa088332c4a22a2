package screen

import (
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

const (
	margin = 1
	// bodyTop is the row under the title bar and the gap after it.
	bodyTop = 2
)

func (u *UI) draw(p *page) {
	width, height := u.term.NewFrame()
	status := ""
	if p.status != nil {
		status = p.status()
	}
	u.term.PutTitleBar(text.Clean(p.title), status, width)

	hints := tui.HintRows(p.keys(), width-2*margin)
	textWidth := min(width-2*margin, tui.MaxTextWidth)
	var footer []text.Line
	if err := u.learner.Log.SaveError(); err != nil {
		footer = text.Literal(text.Bad, "%s", view.Unsaved(err)).Wrap(width - 2*margin)
	}
	if p.footer != nil {
		footer = append(footer, p.footer(textWidth, height)...)
	}
	p.pager.Height = max(height-bodyTop-1-len(footer)-len(hints), 1)
	p.body = body{width: textWidth, cursor: p.cursor, links: map[int]string{}}
	p.build(&p.body)
	u.drawBody(p, width)

	y := bodyTop + p.pager.Height + 1
	for i, line := range footer {
		u.term.Put(margin, y+i, line)
	}
	for i, keys := range hints {
		u.term.PutHints(margin, y+len(footer)+i, text.Accent, keys)
	}
	u.term.Show()
}

// drawBody draws the rows in view and the line under them, and says where there is more to read.
func (u *UI) drawBody(p *page, width int) {
	first, end := p.rowsInView()
	for row := first; row < end; row++ {
		u.term.PutLink(margin, bodyTop+row-first, p.body.rows[row], p.body.links[row])
	}
	for choice, rows := range p.body.choices {
		for row := max(rows.first, first); row < min(rows.end, end); row++ {
			u.term.OnClick(bodyTop+row-first, 0, width, func() {
				p.cursor = choice
				p.onClick(choice)
			})
		}
	}
	bottom := bodyTop + p.pager.Height
	u.term.Put(0, bottom, text.NewLine(text.Faint, text.Repeat("─", width)))
	more := func(y int, label string, rows int) {
		left := max(width-text.Width(label)-margin, 0)
		right := u.term.Put(left, y, text.NewLine(text.Accent, label))
		u.term.OnClick(y, left, right, func() { p.pager.Scroll(rows) })
	}
	if first > 0 {
		more(bodyTop-1, " ↑ more (PgUp) ", -p.pager.Height)
	}
	if end < len(p.body.rows) {
		more(bottom, " ↓ more (PgDn) ", p.pager.Height)
	}
}

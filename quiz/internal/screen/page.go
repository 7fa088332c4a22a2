package screen

import (
	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// noCursor is the cursor of a page on which no choice is highlighted.
const noCursor = -1

// A page is one screen. Its functions are called again for every frame.
type page struct {
	title string
	// status, if set, gives the right end of the title bar.
	status func() string
	build  func(*body)
	keys   func() []tui.Key
	// footer, if set, gives rows that stay in view under the body, for a screen of that size.
	footer func(width, height int) []text.Line
	// onClick and onMove, if set, are called when a choice is clicked, and when an arrow key reaches one.
	onClick, onMove func(choice int)
	// onOtherKey, if set, gets the keys that are not among keys, and reports whether it used one.
	onOtherKey func(*tcell.EventKey) bool
	// update, if set, is called before each frame, to take what another goroutine has done.
	update func()
	// shouldClose, if set, can close the page without a key.
	shouldClose func() bool
	// hasClock redraws the page often enough for a status that counts seconds.
	hasClock bool

	cursor int
	closed bool
	pager  tui.Pager
	// These ask the next frame to scroll.
	scrollToAnchor, scrollToCursor bool
	// body is what the latest frame showed.
	body body
}

// newPage makes a page on which no choice is highlighted.
func newPage(title string, build func(*body)) *page {
	return &page{title: title, cursor: noCursor, build: build}
}

// readingPage makes a page of text alone.
func readingPage(title string, paras []text.Para) *page {
	p := newPage(title, func(b *body) { b.add(paras...) })
	p.keys = func() []tui.Key {
		return []tui.Key{tui.Hint("↑↓", "scroll"), tui.Enter("done", p.close), p.backKey().Hidden()}
	}
	return p
}

// listPage makes a page whose choices open on Enter or a click.
func listPage(title string, build func(*body), open func(choice int), keys func() []tui.Key) *page {
	p := &page{title: title, build: build, onClick: open, scrollToCursor: true}
	p.keys = func() []tui.Key {
		return append([]tui.Key{tui.Hint("↑↓", "move"), tui.Enter("open", func() { open(p.cursor) })}, keys()...)
	}
	return p
}

func (p *page) close() { p.closed = true }

// hasMoreBelow reports whether the latest frame left rows out at the bottom.
func (p *page) hasMoreBelow() bool { return p.pager.Top+p.pager.Height < len(p.body.rows) }

// backKey closes the page on Esc, and on q too.
func (p *page) backKey() tui.Key {
	key := tui.Escape("back", p.close)
	key.Runes = "qQ"
	return key
}

func (p *page) press(event *tcell.EventKey) {
	handled := tui.Dispatch(p.keys(), event)
	if !handled && p.onOtherKey != nil {
		handled = p.onOtherKey(event)
	}
	switch {
	case handled:
	case event.Key() == tcell.KeyUp:
		p.moveCursor(-1)
	case event.Key() == tcell.KeyDown:
		p.moveCursor(1)
	default:
		p.pager.Press(event.Key())
	}
}

// choiceKeys binds each of n choices to its letter and, for keyboards in another script, to its number.
func choiceKeys(n int, run func(choice int)) []tui.Key {
	var keys []tui.Key
	for i := range n {
		keys = append(keys, tui.Letter(rune('a'+i), "", func() { run(i) }).Hidden())
		if i < 9 {
			keys = append(keys, tui.Letter(rune('1'+i), "", func() { run(i) }).Hidden())
		}
	}
	return keys
}

// A body is a page's text, laid out for one width.
type body struct {
	width, cursor int
	rows          []text.Line
	choices       []rowRange
	// links holds the address of each row that has one.
	links map[int]string
	// anchor is the row at which the page opens.
	anchor int
}

// A rowRange is from first up to, but not including, end.
type rowRange struct{ first, end int }

func (b *body) add(paras ...text.Para) {
	for _, para := range paras {
		first := len(b.rows)
		b.rows = append(b.rows, para.Wrap(b.width)...)
		for row := first; para.Link != "" && row < len(b.rows); row++ {
			b.links[row] = text.Clean(para.Link)
		}
	}
}

// anchorHere makes a page that does not fit open at the next row.
func (b *body) anchorHere() { b.anchor = len(b.rows) }

// addChoice adds a paragraph that the cursor and the mouse can reach, and any notes that go under it.
func (b *body) addChoice(para text.Para, notes ...text.Para) {
	pointer := "  "
	if len(b.choices) == b.cursor {
		pointer, para.Lead.Tone = "> ", text.Accent
		if para.Tone == text.Normal {
			para.Tone = text.Strong
		}
	}
	para.Lead.Text = pointer + para.Lead.Text
	first := len(b.rows)
	b.add(para)
	for _, note := range notes {
		note.Lead.Text = "  " + note.Lead.Text
		b.add(note)
	}
	b.choices = append(b.choices, rowRange{first, len(b.rows)})
}

// moveCursor handles an arrow key. It moves to the next choice if that is in view or next to it, and otherwise scrolls.
// So the arrows alone reach every line of a long page.
func (p *page) moveCursor(by int) {
	next := p.cursor + by
	if next >= 0 && next < len(p.body.choices) {
		rows := p.body.choices[next]
		if by > 0 && rows.first <= p.pager.Top+p.pager.Height || by < 0 && rows.end >= p.pager.Top {
			p.cursor, p.scrollToCursor = next, true
			if p.onMove != nil {
				p.onMove(next)
			}
			return
		}
	}
	p.pager.Scroll(by)
}

// rowsInView scrolls as the page has asked, and returns the rows of the body to draw.
func (p *page) rowsInView() (first, end int) {
	if p.scrollToAnchor {
		p.pager.Top = p.body.anchor
	}
	if p.scrollToCursor && p.cursor >= 0 && p.cursor < len(p.body.choices) {
		rows := p.body.choices[p.cursor]
		p.pager.Reveal(rows.first, rows.end)
	}
	p.scrollToAnchor, p.scrollToCursor = false, false
	return p.pager.Fit(len(p.body.rows))
}

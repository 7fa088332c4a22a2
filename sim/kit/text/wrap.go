package text

import (
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// minWidth is the least width that Unicode's rules, code and lists are laid out for. A narrower window clips the lines.
const minWidth = 8

// breakRule says where a line may end.
type breakRule uint8

const (
	// atUnicodeBreaks follows Unicode's line-breaking rules, and keeps the text's own spaces and newlines.
	// A word that is longer than a line starts on the current line, unless it is Thai, which is best broken at a space.
	atUnicodeBreaks breakRule = iota
	// atSpaces keeps names such as dead-letter whole, and a number with its unit. Any run of white space counts as one
	// space. A word that is longer than a line starts a new line, and is broken after a hyphen, slash or dot if it has one.
	atSpaces
)

// Wrap breaks one paragraph at its spaces into lines of at most width columns.
func Wrap(text string, width int) (lines []string) {
	for _, line := range (Line{{Text: text}}).wrap(width, atSpaces) {
		lines = append(lines, line.String())
	}
	return lines
}

// wrap fills lines with words. All wrapping goes through it.
func (l Line) wrap(width int, rule breakRule) (lines []Line) {
	if rule == atSpaces {
		l, width = l.collapseSpaces(), max(width, 2) // A wide character takes two columns.
	} else {
		width = max(width, minWidth)
	}
	unread := spanReader{spans: l}
	bytes, used := 0, 0 // The size of the line being filled, in bytes and in columns.
	endLine := func() {
		lines = append(lines, unread.take(bytes).trimRight())
		bytes, used = 0, 0
	}
	for word := range words(l.String(), width, rule) {
		visible := strings.TrimRight(word, " \n")
		columns := Width(visible)
		startsHere := rule == atUnicodeBreaks && columns > width && width-used >= minWidth && !startsWithThai(word)
		if used > 0 && used+columns > width && !startsHere {
			endLine()
		}
		for used+columns > width {
			head := nonEmptyPrefix(visible, width-used)
			if i := strings.LastIndexAny(head, "-/."); rule == atSpaces && i > 0 {
				head = head[:i+1]
			}
			word, visible = word[len(head):], visible[len(head):]
			bytes, columns = bytes+len(head), columns-Width(head)
			endLine()
		}
		bytes, used = bytes+len(word), used+Width(word)
		if strings.HasSuffix(word, "\n") {
			endLine()
		}
	}
	if bytes > 0 {
		endLine()
	}
	return lines
}

// words splits text wherever a line may end. Each word keeps the white space after it.
// Neither rule finds the words of Thai, which has no spaces between them, so a Thai phrase is one word.
func words(text string, width int, rule breakRule) iter.Seq[string] {
	return func(yield func(string) bool) {
		for state := -1; text != ""; {
			var word string
			if rule == atSpaces {
				word = wordWithUnit(text, width)
			} else {
				word, _, _, state = uniseg.FirstLineSegmentInString(text, state)
			}
			if suffix := thaiSuffix(text[len(word):]); suffix != "" && strings.HasSuffix(word, " ") {
				word, state = word+suffix, -1
			}
			if !yield(word) {
				return
			}
			text = text[len(word):]
		}
	}
}

var unitNames = []string{"ns", "µs", "ms", "s", "min", "h", "d", "B", "KB", "MB", "GB", "TB", "TiB"}

// wordWithUnit returns the first word, and the second too if they are a number and a unit that fit on a line.
func wordWithUnit(text string, width int) string {
	word, rest, _ := strings.Cut(text, " ")
	next, _, _ := strings.Cut(rest, " ")
	endsInDigit := strings.TrimRight(word, "0123456789") != word
	if endsInDigit && slices.Contains(unitNames, strings.TrimRight(next, ".,;:)")) && Width(word+" "+next) <= width {
		word += " " + next
	}
	return text[:min(len(word)+1, len(text))]
}

// Fold breaks a line at the width, wherever that falls, and keeps every space.
func (l Line) Fold(width int) (lines []Line) {
	unread := spanReader{spans: l}
	for rest := l.String(); rest != ""; {
		head := nonEmptyPrefix(rest, max(width, minWidth))
		lines, rest = append(lines, unread.take(len(head))), rest[len(head):]
	}
	return lines
}

// nonEmptyPrefix returns as many characters as fit, but at least one, so that wrapping always ends.
func nonEmptyPrefix(text string, width int) string {
	_, _, first, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return thaiBreak(text, prefix(text, max(width, first)))
}

// A spanReader reads a line by bytes, across the boundaries of its spans.
type spanReader struct {
	spans  Line
	offset int // in the first span
}

func (r *spanReader) take(bytes int) (line Line) {
	for bytes > 0 {
		left := r.spans[0].Text[r.offset:]
		n := min(bytes, len(left))
		line = append(line, Span{left[:n], r.spans[0].Tone})
		bytes, r.offset = bytes-n, r.offset+n
		if n == len(left) {
			r.spans, r.offset = r.spans[1:], 0
		}
	}
	return line
}

// collapseSpaces makes one space of each run of white space, and drops one that starts the line.
func (l Line) collapseSpaces() (collapsed Line) {
	afterSpace := true
	for _, span := range l {
		var kept []byte
		for _, char := range []byte(span.Text) {
			isSpace := char == ' ' || char == '\n' || char == '\t'
			if !isSpace {
				kept = append(kept, char)
			} else if !afterSpace {
				kept = append(kept, ' ')
			}
			afterSpace = isSpace
		}
		collapsed = append(collapsed, Span{string(kept), span.Tone})
	}
	return collapsed
}

func (l Line) trimRight() Line {
	for ; len(l) > 0; l = l[:len(l)-1] {
		last := &l[len(l)-1]
		last.Text = strings.TrimRight(last.Text, " \n")
		if last.Text != "" {
			break
		}
	}
	return l
}

package text

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func rows(lines []Line) []string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, line.String())
	}
	return rows
}

func TestMarkdownIsLaidOut(t *testing.T) {
	for source, want := range map[string][]string{
		"one two\nthree four five six":               {"one two three four", "five six"},
		"A `List<T>` is **not** a <b>tag":            {"A List<T> is not a", "<b>tag"},
		"- first item that wraps\n- next":            {"• first item that", "  wraps", "• next"},
		"3. three\n4. four":                          {"3. three", "4. four"},
		"```cs\nif (a)\n\tgo(everywhere, now);\n```": {"│ if (a)", "│     go(everywhere,", "│ »  now);"},
		"[docs](https://a.b)":                        {"docs (https://a.b)"},
		"max_lock_time * 2 * 3":                      {"max_lock_time * 2 *", "3"},
		"&#27;[31m red":                              {`\x1b[31m red`},
		`\&lt; &#38;lt; &lt;`:                        {"&lt; &lt; <"},
		`List<string> \(x\)`:                         {`List<string> \(x\)`},
		"#":                                          {"#"},
		"[https://a.b](https://a.b)":                 {"https://a.b"},
		"### A title\nText":                          {"A title", "", "Text"},
		"| a   | b |\n|-----|---|\n| `c` | d |":      {"| a   | b |", "|-----|---|", "| `c` | d |"},
		"| Mode | Means |\n|:-----|---------------------|\n| a | one two three four |": {
			"| Mode | Means     |", "| ---- | --------- |", "| a    | one two   |", "|      | three     |", "|      | four      |",
		},
	} {
		assert.Equal(t, want, rows(Markdown(source).Wrap(20)), source)
	}
}

func TestCodeInBoldIsBold(t *testing.T) {
	assert.Equal(t, []Line{{{"", Normal}, {"a", Strong}, {" ", Normal}, {"b", Code}}}, Markdown("**`a`** `b`").Wrap(20))
}

func TestLinesHangUnderTheLead(t *testing.T) {
	para := Literal(Normal, "one two three\nfour").After("a) ", Normal)
	assert.Equal(t, []string{"a) one two", "   three", "   four"}, rows(para.Wrap(12)))
	assert.Equal(t, "a) one two three\n   four", para.String())
}

func TestTheTwoRulesForBreaks(t *testing.T) {
	const source = "a  dead-letter in 30 s"
	assert.Equal(t, []string{"a  dead-", "letter in 30", "s"}, rows(Literal(Normal, source).Wrap(12)))
	assert.Equal(t, []string{"a", "dead-letter", "in 30 s"}, Wrap(source, 12))
	assert.Equal(t, []string{"in", "30 s"}, Wrap("in 30 s", 6))
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "word", " ", "  ", "\n", "-", "1", " s", "น้ำ", "เ", "ๆ", "漢字", "é", "👍🏽", "https://a.b/c-d", strings.Repeat("x", 30),
	})
	withoutSpaces := func(s string) string { return strings.Join(strings.Fields(s), "") }
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		width := rapid.IntRange(minWidth, 40).Draw(t, "width")
		for _, rule := range []breakRule{atUnicodeBreaks, atSpaces} {
			lines := rows(Line{{Text: source}}.wrap(width, rule))
			assert.Equal(t, withoutSpaces(source), withoutSpaces(strings.Join(lines, "")))
			for _, line := range lines {
				assert.LessOrEqual(t, Width(line), width, "%q", line)
			}
		}
	})
}

func TestAScenariosMarkdownIsLaidOut(t *testing.T) {
	for source, want := range map[string][]string{
		"- **a** uses `b` *here* and there": {"- a uses `b` here", "  and there"},
		"> quoted\n\n    code":              {"quoted", "", "  code"},
		"| a | b |\n|-|-|\n| 1 | 2 |":       {"a | b", "1 | 2"},
		"[a](https://b.c) [d](e)":           {"a (https://b.c) d", "(e)"},
		"&#27;[31m <b>":                     {`\x1b[31m <b>`},
		"9. nine\n10. ten":                  {"9. nine", "10. ten"},
		"<https://b.c> <a@b.c>":             {"https://b.c a@b.c"},
		"[a](http://b.c)":                   {"a (http://b.c)"},
		"*[a](http://b.c)*":                 {"a (http://b.c)"},
		"# [a](http://b.c)":                 {"a (http://b.c)"},
		"| [a](http://b.c) |\n|-|":          {"a (http://b.c)"},
		"[a](b?c&amp;d)":                    {"a (b?c&d)"},
		`&amp;#60; \&lt; &lt;`:              {"&#60; &lt; <"},
		"&#92;*":                            {`\*`},
	} {
		assert.Equal(t, want, rows(ParseTree(source, ScenarioDialect).Lines(Normal, 20)), source)
	}
	term := ParseTree("**a** **b**", ScenarioDialect).Lines(Normal, 20)
	assert.Equal(t, []Line{{{"a", Strong}, {" ", Normal}, {"b", Normal}}}, term)
}

func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"- a\n  - `b\x1b`\n\n```\n\tc", "| a |\n|---|", "[a](b\x07) ![c](d) &#7;", strings.Repeat("- ", 200) + "x",
	} {
		f.Add(seed, 20)
	}
	f.Fuzz(func(t *testing.T, source string, width int) {
		for _, row := range rows(Markdown(source).Wrap(width % 200)) {
			assert.False(t, strings.ContainsFunc(row, unicode.IsControl), "%q", row)
		}
	})
}

// The longest text that a bank allows, in the shapes that cost a Markdown parser most.
func BenchmarkAwkwardMarkdown(b *testing.B) {
	for _, piece := range []string{"word ", "- ", "[", "[a](", "*a ", "a_ *", "`a``", "น้"} {
		para := Markdown(strings.Repeat(piece, 32<<10/len(piece)) + "x")
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				para.Wrap(78)
			}
		})
	}
}

func TestALinkStaysOnOneRowWhereItFits(t *testing.T) {
	const link = "https://example.com/dead-letter-queues"
	source := []Para{{Text: "Source: " + link, Link: link}}
	assert.Equal(t, []Para{{Text: "Source:"}, {Text: link}}, Wrapped(source, 40))
	assert.Equal(t, []Para{{Text: "Source: " + link}}, Wrapped(source, 46))
}

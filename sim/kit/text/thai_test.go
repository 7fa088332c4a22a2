package text

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The widths are those of wcwidth(3) in glibc.
func TestThaiTakesTheColumnsThatATerminalGivesIt(t *testing.T) {
	for word, want := range map[string]int{"ที่": 1, "ทำ": 2, "น้ำ": 2, "ซ้ำ ๆ": 4, "เครื่อง": 5, "สิทธิ์": 3, "ฟีเจอร์": 5} {
		assert.Equal(t, want, Width(word), word)
	}
}

// thaiLayouts returns the lines of a paragraph in each way that it can be wrapped.
func thaiLayouts(paragraph string, width int) [][]string {
	return [][]string{
		Wrap(paragraph, width), rows(Literal(Normal, "%s", paragraph).Wrap(width)), rows(Markdown(paragraph).Wrap(width)),
		rows(ParseTree(paragraph, ScenarioDialect).Lines(Normal, width)),
	}
}

func TestThaiBreaksAtItsSpaces(t *testing.T) {
	for _, lines := range thaiLayouts("lock หมดอายุแล้ว จึงส่งใหม่", 12) {
		assert.Equal(t, []string{"lock", "หมดอายุแล้ว", "จึงส่งใหม่"}, lines)
	}
	for _, lines := range thaiLayouts("จะส่งซ้ำ ไปเรื่อย ๆ จนครบ", 13) {
		assert.Equal(t, []string{"จะส่งซ้ำ", "ไปเรื่อย ๆ", "จนครบ"}, lines)
	}
}

func TestALongThaiPhraseBreaksBetweenSyllablesWhereTheSpellingShowsThem(t *testing.T) {
	syllables := strings.Fields("ข้อ ความ จะ ถูก เก็บ ไว้ ใน คิว และ ส่ง ใหม่ เมื่อ ผู้ รับ ทำ งาน " +
		"ไม่ เสร็จ ให้ วิ เคราะห์ ซ้ำ ไป เรื่อยๆ")
	ends := map[int]bool{}
	for i := range syllables {
		ends[len(strings.Join(syllables[:i+1], ""))] = true
	}
	for width := 10; width <= 60; width++ {
		for _, lines := range thaiLayouts(strings.Join(syllables, ""), width) {
			assert.Equal(t, strings.Join(syllables, ""), strings.Join(lines, ""))
			for i, line := range lines {
				assert.True(t, ends[len(strings.Join(lines[:i+1], ""))], "%q", lines)
				assert.LessOrEqual(t, Width(line), width)
			}
		}
	}
}

func TestOtherwiseEachThaiVowelAndMarkStaysWithItsConsonant(t *testing.T) {
	phrase := strings.Repeat("ผู้รับตั้งค่าสิทธิ์มากๆคือการล็อก", 3)
	for width := minWidth; width <= 40; width++ {
		for _, lines := range append(thaiLayouts(phrase, width), rows(NewLine(Normal, phrase).Fold(width))) {
			assert.Equal(t, phrase, strings.Join(lines, ""))
			for _, line := range lines {
				assert.NotRegexp(t, `^(\pM|[ะาำๆ]|ธิ์)|([เ-ไ]|[ัื็]้?)$`, line)
			}
		}
	}
}

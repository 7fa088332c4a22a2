package watch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACommandsOutputIsShownAsPlainTextOnTheScreenAndAfterIt(t *testing.T) {
	const written = "\x1b[31mred\x1b[0m\r\n\n10%\r99%\r\n\ttab \x1b[2J \xff\nunfinished"
	output := new(Output)
	for _, b := range []byte(written) {
		_, _ = output.Write([]byte{b})
	}
	assert.Equal(t, []string{"red", "", "99%", `    tab \x1b[2J �`, "unfinished"}, output.lastLines(10))
	assert.Equal(t, "red\n\n99%\n    tab \\x1b[2J �\nunfinished\n", output.Text())

	v, _ := viewByHand(t, LiveOptions{Command: "app", Output: output}, queue("orders"))
	assertShows(t, v.whole(), `(?s)Output of app.*99%.*unfinished`)
	assertShows(t, v.after("v"), `(?s)red.*unfinished`)
}

func TestLongOutputKeepsItsStartAndItsEndAndSaysWhatIsMissing(t *testing.T) {
	output, line := new(Output), strings.Repeat("x", 1023)+"\n"
	const megabytes = 25
	fmt.Fprint(output, "first"+line[len("first"):])
	for range megabytes<<10 - 2 {
		fmt.Fprint(output, line)
		assert.LessOrEqual(t, len(output.kept), 10<<20)
	}
	fmt.Fprint(output, line[len("last"):len(line)-1]+"last\n")
	all := output.Text()
	assert.True(t, strings.HasPrefix(all, "first") && strings.HasSuffix(all, "last\n"))
	assert.Equal(t, 1, strings.Count(all, "20 MB of output is left out"))
}

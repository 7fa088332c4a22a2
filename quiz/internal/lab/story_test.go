package lab

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/showme"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/report/story"
)

// ourWords are not Microsoft's, so a learner would not meet them in the exam.
const ourWords = `(?i)\b(runs? out|ran out|offered|refused|hand(s|ed) (it )?out)\b`

func TestAStoryGivesTheCauseOfWhatIsMissedAndNothingElse(t *testing.T) {
	src, err := os.ReadFile("testdata/stories.yaml")
	require.NoError(t, err)
	cases := parse(t, string(src))
	eachLab(t, func(t *testing.T, d *definition, _ *yf.Node) {
		t.Parallel()
		require.GreaterOrEqual(t, len(cases.Get(d.ID).Items), 3)
		for _, c := range cases.Get(d.ID).Items {
			verdict, err := d.Judge(t.Context(), withFullPaths(t, d, c.Get("set")))
			require.NoError(t, err)
			show, err := showme.Lab(d.ID, verdict)
			require.NoError(t, err)
			outcome, err := show.Run(t.Context())
			require.NoError(t, err)
			if intro := c.Get("intro"); intro != nil {
				assert.Contains(t, outcome.Intro, intro.Text)
			}
			require.Len(t, outcome.Chapters, len(c.Get("tells").Items), c)
			for i, chapter := range outcome.Chapters {
				var told strings.Builder
				require.NoError(t, story.Write(&told, []story.Chapter{chapter}, story.Style{}))
				var phrases []string
				for _, phrase := range c.Get("tells").Items[i].Items {
					phrases = append(phrases, regexp.QuoteMeta(phrase.Text))
				}
				assert.Regexp(t, "(?s)"+strings.Join(phrases, ".*"), told.String(), c)
				assert.NotRegexp(t, ourWords, told.String())
				assert.Empty(t, chapter.Stories[0].Cures, "a cure may break another goal")
				if never := c.Get("never"); never != nil {
					assert.NotContains(t, told.String(), never.Text, c)
				}
				if !slices.Contains(missed(verdict), "Out of order") {
					assert.NotRegexp(t, `(?i)out of order|sent later`, told.String(), c)
				}
			}
		}
	})
}

func TestLabsUseMicrosoftsWords(t *testing.T) {
	eachLab(t, func(t *testing.T, d *definition, _ *yf.Node) {
		texts := strings.Join(append([]string{d.Title, d.Symptom, d.Goal, d.Debrief}, d.Hints...), " ")
		assert.NotRegexp(t, ourWords, strings.Join(strings.Fields(texts), " "))
	})
}

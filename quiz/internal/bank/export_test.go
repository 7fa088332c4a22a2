package bank

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/kit/text"
)

func export(t testing.TB, format string, questions []*Question) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Export(&out, format, questions))
	return out.String()
}

func awkward(t *testing.T) []*Question {
	t.Helper()
	b, err := Load("testdata/awkward.yaml")
	require.NoError(t, err)
	return b.Questions
}

func TestJSONHasThePromisedFields(t *testing.T) {
	assert.JSONEq(t, `[{
		"id": "crash-mid-order", "topic": "receive-modes", "type": "single", "exams": ["az-204", "ai-200"],
		"prompt": "A worker may crash while it handles an order. Which receive mode keeps the order?",
		"options": [
			{"text": "Peek-lock", "correct": true, "why": "The broker keeps the message until it is completed."},
			{"text": "Receive-and-delete", "correct": false,
				"why": "The message is removed on delivery, so a crash loses it."}],
		"sources": ["https://learn.microsoft.com/azure/service-bus-messaging/message-transfers-locks-settlement"],
		"proven": false}]`, export(t, "json", []*Question{example(t, "crash-mid-order")}))
}

func TestAnkiNotesAreOneRecordOfEscapedHTML(t *testing.T) {
	notes := ankiNotes(t, awkward(t)...)
	front, back := notes[0][0], notes[0][1]
	assert.Contains(t, front, "List&lt;T&gt; x = a -&gt; b;<br><br>&#9;// tab")
	assert.NotContains(t, front+back, "<script>")
	assert.NotContains(t, front, "because")
	assert.Contains(t, back, "<strong>Right:</strong> =right: &#123;yes}")
	assert.Equal(t, []string{"queuelab Awkward-/-text az-204 ai-200", "queuelab:signs"}, notes[0][2:])
}

func TestAnEntityCannotPutAnEscapeInAnExport(t *testing.T) {
	questions := parse(t, "t.md", "Question: <b>&#27;[2J\nAnswer: A")
	for _, format := range ExportFormats() {
		assert.NotContains(t, export(t, format, questions), "\x1b", format)
	}
}

func TestGIFTEscapesItsSigns(t *testing.T) {
	gift := export(t, "gift", awkward(t))
	assert.Contains(t, gift, `=[html]<p>\=right\: \{yes\}</p> #[html]<p>\#because \~ \=</p>`+"\n")
	assert.Equal(t, 3, strings.Count(gift, "~%33.33333%"))
	assert.Contains(t, gift, `=[html]<p>a -&gt; b</p> -> c -&gt; d`)
	assert.Len(t, strings.Split(strings.TrimSpace(gift), "\n\n"), 5, "an empty line ends a question")
}

func TestAListInAPromptIsAListInGIFT(t *testing.T) {
	questions := parse(t, "t.md", "Question: How many?\n- Post\n- Freight\n\nAnswer: Two")
	assert.Contains(t, export(t, "gift", questions), "[html]<p>How many?</p><ul><li>Post</li><li>Freight</li></ul> {")
}

func TestMatchesThatFitNoDropDownAreAskedAnItemAtATime(t *testing.T) {
	for _, match := range []string{strings.Repeat("x", 256), `one\n\ntwo`, "**b**"} {
		questions := parse(t, "t.yaml", `questions: [{id: q, prompt: P, pairs: [{item: A, right: "`+match+`"}, {item: B, right: b}]}]`)
		gift := export(t, "gift", questions)
		assert.Contains(t, gift, "::q/2::", match)
		assert.NotContains(t, gift, "->", match)
	}
}

func TestElevenRightOptionsAreAskedOneAtATime(t *testing.T) {
	gift := export(t, "gift", parse(t, "t.md", "Question: Q\n- [ ] no"+strings.Repeat("\n- [x] yes", 11)))
	assert.Equal(t, 11, strings.Count(gift, "=[html]<p>Yes</p>"))
	assert.Equal(t, 1, strings.Count(gift, "=[html]<p>No</p>"))
}

func TestCodeThatLooksLikeAQuestionReadsBack(t *testing.T) {
	const prompt = "```\nQuestion: a\n  b\n```"
	written := parse(t, "t.yaml", fmt.Sprintf("questions: [{id: q, prompt: %q, answer: A}]", prompt))
	read := parse(t, "t.md", export(t, "md", written))
	require.Len(t, read, 1)
	assert.Equal(t, "<pre><code>Question: a<br>  b</code></pre>", text.Parse(read[0].Prompt).HTML())
}

func TestExportedMarkdownReadsBackWithTheSameKey(t *testing.T) {
	questions := append(awkward(t), builtin(t)...)
	b, err := Parse("all.md", []byte(export(t, "md", questions)))
	require.NoError(t, err)
	assert.Empty(t, b.Warnings)
	require.Len(t, b.Questions, len(questions))
	marks := func(q *Question) map[string]bool {
		marks := map[string]bool{}
		for _, option := range q.Parts[0].Options {
			marks[oneLine(option.Text)] = option.Correct
		}
		return marks
	}
	for i, q := range questions {
		if q.isChoice() {
			assert.Equal(t, marks(q), marks(b.Questions[i]), q.ID)
		} else {
			assert.Equal(t, Open, b.Questions[i].Type, q.ID)
		}
	}
}

func TestTheManualNamesEveryKeyOfTheSchema(t *testing.T) {
	var schema struct {
		Properties struct {
			Questions struct {
				Items struct {
					Properties map[string]json.RawMessage
					Required   []string
				}
			}
		}
	}
	require.NoError(t, json.Unmarshal(Schema(), &schema))
	question := schema.Properties.Questions.Items
	assert.ElementsMatch(t, []string{"id", "prompt"}, question.Required)
	require.Contains(t, question.Properties, "options")
	for key := range question.Properties {
		assert.Regexp(t, "`"+key+"s?`", manual(t))
	}
}

package quiz

import (
	"slices"
	"sync"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/lab"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/predict"
)

// The exercises that go with the built-in bank.
var (
	builtinTemplates = predict.Templates
	builtinLabs      = sync.OnceValues(lab.All)
	judgeCode        = code.Judge
)

// addExercises gives a learner the code exercises, and the templates and labs for the chosen topics and exam.
// Only the built-in bank has any.
func addExercises(learner *learning.Learner, options Options) {
	if len(options.Banks) > 0 {
		return
	}
	topics := collect(learner.Pool, func(q *bank.Question) string { return q.Topic })
	learner.Templates = slices.DeleteFunc(builtinTemplates(), func(t exercise.Template) bool {
		return !slices.Contains(topics, t.Topic) || options.Exam != "" && !slices.Contains(t.Exams, options.Exam)
	})
	learner.Judge = judgeCode
	learner.LoadLabs = func() ([]exercise.Lab, error) {
		labs, err := builtinLabs()
		return slices.DeleteFunc(slices.Clone(labs), func(lab exercise.Lab) bool {
			return len(options.Topics) > 0 && !slices.Contains(topics, lab.Topic)
		}), err
	}
}

// Labs lists the ids of the labs, easiest first.
func Labs() []string {
	labs, _ := builtinLabs() // Opening one reports the error.
	return collect(labs, func(lab exercise.Lab) string { return lab.ID })
}

func collect[T any](items []T, field func(T) string) (values []string) {
	for _, item := range items {
		values = append(values, field(item))
	}
	return values
}

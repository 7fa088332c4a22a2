package progress

import "slices"

// state is everything that is derived from the records.
type state struct {
	cards   map[string]Card
	labs    map[string]Lab
	lessons map[string]Lesson
	code    map[codeKey]Code
	exams   []*Exam
	ended   map[string]bool

	// codeFolders has the latest first.
	codeFolders            []string
	latestLesson, language string
	examDay                Day
	examsFinished          int
	// work is what was done on workDay, the day of the latest record.
	work    Work
	workDay Day
}

type codeKey struct{ exercise, language string }

// maxCodeFolders is how many folders of exercises are remembered.
const maxCodeFolders = 8

func newState() state {
	return state{
		cards: map[string]Card{}, labs: map[string]Lab{}, lessons: map[string]Lesson{}, code: map[codeKey]Code{}, ended: map[string]bool{},
	}
}

func (s *state) apply(r *record) {
	if day := DayOf(r.At); day != s.workDay {
		s.work, s.workDay = Work{}, day
	}
	switch {
	case r.Answer != nil:
		s.count(*r.Answer)
	case r.Lab != nil:
		if r.Lab.Passed && !s.labs[r.Lab.Lab].Solved {
			s.work.Labs++
		}
		s.labs[r.Lab.Lab] = s.labs[r.Lab.Lab].after(*r.Lab)
	case r.Lesson != nil:
		s.applyLesson(*r.Lesson)
	case r.Code != nil:
		key := codeKey{r.Code.Exercise, r.Code.Language}
		if r.Code.Passed && !s.code[key].Solved {
			s.work.Exercises++
		}
		s.code[key] = s.code[key].after(*r.Code)
	case r.CodeFolder != "":
		others := slices.DeleteFunc(s.codeFolders, func(folder string) bool { return folder == r.CodeFolder })
		s.codeFolders = slices.Insert(others[:min(len(others), maxCodeFolders-1)], 0, r.CodeFolder)
	case r.Language != "":
		s.language = r.Language
	case r.ExamDay != nil:
		s.examDay = *r.ExamDay
	case r.ExamStart != nil:
		s.exams = append(s.exams, &Exam{ExamStart: *r.ExamStart, Steps: map[string]ExamStep{}})
	case r.ExamStep != nil:
		for _, exam := range s.exams {
			if exam.Exam == r.ExamStep.Exam {
				exam.Steps[r.ExamStep.Question], exam.Latest = *r.ExamStep, *r.ExamStep
			}
		}
	case r.ExamEnd != nil && !s.ended[r.ExamEnd.Exam]: // Two windows may finish the same exam.
		s.endExam(r.ExamEnd)
	}
}

func (s *state) applyLesson(step LessonStep) {
	wasDone := s.lessons[step.Lesson].Done
	s.lessons[step.Lesson] = Lesson{Step: max(step.Step, 0), Done: wasDone || step.Done}
	if wasDone { // Looking back at a lesson does not move the learner's place in the course.
		return
	}
	s.latestLesson = step.Lesson
	if step.Done {
		s.work.Lessons++
	}
}

func (s *state) endExam(end *ExamEnd) {
	s.ended[end.Exam] = true
	s.exams = slices.DeleteFunc(s.exams, func(exam *Exam) bool { return exam.Exam == end.Exam })
	for _, answer := range end.Answers {
		s.count(answer)
	}
	if len(end.Answers) > 0 {
		s.examsFinished++
	}
}

func (s *state) count(answer Answer) {
	s.cards[answer.Question] = s.cards[answer.Question].after(s.workDay, answer.Points == answer.Of)
	s.work.Answers++
}

// Card returns what is known of a question; the zero Card if it was never answered.
func (l *Log) Card(question string) Card { return l.state.cards[question] }

// Lab returns how far the learner has come in a lab.
func (l *Log) Lab(id string) Lab { return l.state.labs[id] }

// Code returns how far the learner has come in a code exercise, in one language.
func (l *Log) Code(exercise, language string) Code { return l.state.code[codeKey{exercise, language}] }

// CodeFolders returns the folders of code exercises that the learner has opened, the latest first.
func (l *Log) CodeFolders() []string { return slices.Clone(l.state.codeFolders) }

// Lesson returns how far the learner has come in a lesson.
func (l *Log) Lesson(id string) Lesson { return l.state.lessons[id] }

// LatestLesson returns the id of the lesson that the learner last took for the first time, or "".
func (l *Log) LatestLesson() string { return l.state.latestLesson }

// Language returns the language that the learner last chose for code, or "".
func (l *Log) Language() string { return l.state.language }

// ExamDay returns the day that the learner last gave for the real exam, or 0.
func (l *Log) ExamDay() Day { return l.state.examDay }

// Unfinished returns the exams that can be resumed, oldest first.
func (l *Log) Unfinished() []*Exam { return slices.Clone(l.state.exams) }

// ExamsFinished counts the mock exams that ended with at least one answer.
func (l *Log) ExamsFinished() int { return l.state.examsFinished }

// WorkToday returns what the learner has done today.
func (l *Log) WorkToday(today Day) Work {
	if l.state.workDay != today {
		return Work{}
	}
	return l.state.work
}

package lesson

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/course"
	"example.com/queuelab/sim/kit/text"
)

// A Link names the scenarios or the labs that follow a lesson.
type Link struct{ Label, Markdown string }

// Scenarios returns the built-in scenarios that show a lesson's topics.
func Scenarios(place course.Lesson) []string {
	return slices.DeleteFunc(slices.Clone(place.Topics), func(topic string) bool { return !scenarios.IsBuiltIn(topic) })
}

// Related names the lesson's scenarios and labs or, where it has none, the next one in the course.
// The labs are in the course's order.
func (l *Lesson) Related(labs []exercise.Lab) (links []Link) {
	for _, place := range course.Lessons()[l.Number-1:] {
		if names := Scenarios(place); len(names) > 0 {
			links = append(links, Link{"Scenario", l.scenarioText(place, names)})
			break
		}
	}
	const maxTitles = 3 // The last screen of a lesson has room for no more.
	own, further := 0, []string(nil)
	for _, lab := range labs {
		switch number := course.ByID(lab.Lesson).Number; {
		case number == l.Number && own == maxTitles:
			further = append(further, strconv.Itoa(lab.Number))
		case number == l.Number:
			links, own = append(links, Link{"Lab", fmt.Sprintf("%s (`quiz lab %d`)", lab.Title, lab.Number)}), own+1
		case number > l.Number && own == 0:
			return append(links, Link{"Lab", fmt.Sprintf("the next one, `%s`, follows lesson %d", lab.ID, number)})
		}
	}
	if further != nil {
		links = append(links, Link{"Lab", "and then " + text.List(further, "and")})
	}
	return links
}

func (l *Lesson) scenarioText(place course.Lesson, names []string) string {
	if place.Number != l.Number {
		return fmt.Sprintf("the next one, `%s`, follows lesson %d", names[0], place.Number)
	}
	var others []string
	for _, name := range names[1:] {
		others = append(others, "`"+name+"`")
	}
	if len(others) == 0 {
		return "`simulate run " + names[0] + "`"
	}
	return "`simulate run " + names[0] + "`, then " + text.List(others, "and")
}

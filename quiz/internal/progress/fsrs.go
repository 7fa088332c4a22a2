package progress

import (
	"math"
)

// weights are the default parameters of FSRS-6, the Free Spaced Repetition Scheduler:
// https://github.com/open-spaced-repetition/fsrs4anki/wiki/The-Algorithm
var weights = [21]float64{
	0.212, 1.2931, 2.3065, 8.2956, 6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796,
	1.4835, 0.0614, 0.2629, 1.6483, 0.6014, 1.8729, 0.5425, 0.0912, 0.0658, 0.1542,
}

const (
	// retention is the chance of recall at which a question falls due. Stability is defined
	// as the days that recall takes to fall to 90%, so an interval is the stability, rounded.
	retention    = 0.9
	minStability = 0.001
	maxDays      = 36500
)

// curveFactor makes the forgetting curve pass through retention after one stability.
var curveFactor = math.Pow(retention, -1/weights[20]) - 1

// rating is FSRS's grade. An answer is either again or good; the formulas refer to the other two.
type rating float64

const (
	again rating = iota + 1
	hard
	good
	easy
)

// A Card is what the answers to one question say about the learner's memory of it.
type Card struct {
	// Answers is 0 for a question that was never answered.
	Answers int
	// Missed reports whether the latest answer lost a point.
	Missed bool
	// Last is the day of the latest answer, and Due the day from which to ask again.
	Last, Due Day

	stability, difficulty float64
}

// IsDue reports whether the question should be reviewed today.
func (c Card) IsDue(today Day) bool { return c.Answers > 0 && (c.Missed || c.Due <= today) }

// Recall estimates the chance of answering rightly today. It is 0 for a question that is new or was last missed.
func (c Card) Recall(today Day) float64 {
	if c.Answers == 0 || c.Missed {
		return 0
	}
	return c.retrievability(today)
}

func (c Card) retrievability(today Day) float64 {
	elapsed := float64(max(today-c.Last, 0))
	return math.Pow(1+curveFactor*elapsed/c.stability, -weights[20])
}

// after returns the card as it is after one more answer. A miss is due at once,
// which takes the place of FSRS's relearning steps of a few minutes.
func (c Card) after(day Day, right bool) Card {
	grade := again
	if right {
		grade = good
	}
	next := Card{Answers: c.Answers + 1, Missed: !right, Last: day, Due: day}
	soonest := Day(1)
	if c.Answers == 0 {
		next.stability, next.difficulty = weights[int(grade)-1], firstDifficulty(grade)
	} else {
		next.stability, next.difficulty = c.nextStability(day, grade), c.nextDifficulty(grade)
		// As in Anki and ts-fsrs, a good answer always waits longer than a hard one would have.
		soonest = interval(c.nextStability(day, hard)) + 1
	}
	if right {
		next.Due += max(interval(next.stability), soonest)
	}
	return next
}

func interval(stability float64) Day { return Day(clamp(math.Round(stability), 1, maxDays)) }

func firstDifficulty(grade rating) float64 {
	return weights[4] - math.Exp(float64(grade-1)*weights[5]) + 1
}

func (c Card) nextDifficulty(grade rating) float64 {
	damped := c.difficulty - weights[6]*float64(grade-good)*(10-c.difficulty)/9
	return clamp(weights[7]*firstDifficulty(easy)+(1-weights[7])*damped, 1, 10)
}

func (c Card) nextStability(day Day, grade rating) float64 {
	w, s, forgotten := &weights, c.stability, 1-c.retrievability(day)
	switch {
	case day <= c.Last: // The same day, or a clock that was set back.
		growth := math.Pow(s, -w[19]) * math.Exp(w[17]*(float64(grade-good)+w[18]))
		if grade != again {
			growth = max(growth, 1)
		}
		s *= growth
	case grade == again:
		lapsed := w[11] * math.Pow(c.difficulty, -w[12]) * (math.Pow(s+1, w[13]) - 1) * math.Exp(forgotten*w[14])
		s = min(lapsed, s/math.Exp(w[17]*w[18]))
	default:
		gain := math.Exp(w[8]) * (11 - c.difficulty) * math.Pow(s, -w[9]) * math.Expm1(forgotten*w[10])
		if grade == hard {
			gain *= w[15]
		}
		s *= 1 + gain
	}
	return clamp(s, minStability, maxDays)
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

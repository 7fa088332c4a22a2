// Package text writes times, counts, Markdown and users' text for people to read, in a terminal or on a page.
//
// Its figures are rounded. Formats that programs read, such as JSON and CSV, do not use them.
package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/exp/constraints"
)

// NoData stands for a figure that is unknown, which is not the same as 0.
const NoData = "–"

// Count writes a whole number with its thousands marked: 12,011.
func Count[N constraints.Integer](n N) string { return grouped(fmt.Sprintf("%d", n)) }

// Times writes how often: once, twice, 1,200 times.
func Times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Count(n) + " times"
}

// Number writes a count that may be a mean. A whole number is exact; any other keeps three significant digits, and
// all those before the point.
func Number(v float64) string {
	if v == 0 {
		return "0"
	}
	decimals := min(max(2-int(math.Floor(math.Log10(math.Abs(v)))), 0), 12)
	text := strconv.FormatFloat(v, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return grouped(text)
}

func grouped(number string) string {
	end := strings.IndexByte(number+".", '.')
	start := len(number) - len(strings.TrimPrefix(number, "-"))
	for i := end - 3; i > start; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

// Duration writes a length of time in one or two units: 150 ms, 1.25 s, 2 min 30 s, 7 d, never.
func Duration(d time.Duration) string {
	if d == math.MaxInt64 {
		return "never"
	}
	return Seconds(d.Seconds())
}

// Seconds is [Duration] for a figure in seconds.
func Seconds(s float64) string {
	// Each bound sits where rounding would reach the next unit.
	switch {
	case s < 0:
		return "-" + Seconds(-s)
	case s == 0:
		return "0 s"
	case s < 999.5e-9:
		return Number(s*1e9) + " ns"
	case s < 999.5e-6:
		return Number(s*1e6) + " µs"
	case s < 0.9995:
		return Number(s*1e3) + " ms"
	case s < 59.95:
		return Number(s) + " s"
	case s < 3599.5:
		return twoUnits(s, 60, "min", "s")
	case s < 86400-30:
		return twoUnits(s/60, 60, "h", "min")
	default:
		return twoUnits(s/3600, 24, "d", "h")
	}
}

func twoUnits(small float64, perLarge int64, largeName, smallName string) string {
	n := int64(math.Round(small))
	if n%perLarge == 0 {
		return Count(n/perLarge) + " " + largeName
	}
	return fmt.Sprintf("%s %s %d %s", Count(n/perLarge), largeName, n%perLarge, smallName)
}

// Clock writes a moment of a run to the millisecond: 2:00.150, 1:02:00.150, 3d 01:02:00.150.
func Clock(t time.Duration) string {
	if t == math.MaxInt64 {
		return "never"
	}
	ms := t.Milliseconds()
	days, hours, minutes := ms/86_400_000, ms/3_600_000%24, ms/60_000%60
	seconds := fmt.Sprintf("%02d.%03d", ms/1000%60, ms%1000)
	switch {
	case days > 0:
		return fmt.Sprintf("%dd %02d:%02d:%s", days, hours, minutes, seconds)
	case hours > 0:
		return fmt.Sprintf("%d:%02d:%s", hours, minutes, seconds)
	default:
		return fmt.Sprintf("%d:%s", minutes, seconds)
	}
}

// Size writes bytes in powers of 1,024, as Azure's limits are: 512 B, 64 KB, 1.5 MB.
func Size(bytes int64) string {
	v := float64(bytes)
	for _, unit := range []string{"B", "KB", "MB", "GB"} {
		if v < 1024 {
			return Number(v) + " " + unit
		}
		v /= 1024
	}
	return Number(v) + " TB"
}

// Percent writes a fraction: 75%, 0.4%. Only all or nothing is written as 100% or 0%.
func Percent(fraction float64) string {
	p := fraction * 100
	switch {
	case p > 0 && p < 0.01:
		return "<0.01%"
	case p > 99.9 && p < 100:
		return ">99.9%"
	case math.Abs(p) < 0.1:
		return Number(math.Round(p*100)/100) + "%"
	case math.Abs(p) < 10 || p > 99 && p < 100:
		return Number(math.Round(p*10)/10) + "%"
	default:
		return Number(math.Round(p)) + "%"
	}
}

// Dollars writes an amount in cents below $100, and in whole dollars from there.
func Dollars(amount float64) string {
	switch {
	case amount < 0:
		return "-" + Dollars(-amount)
	case amount == 0:
		return "$0"
	case amount < 0.005:
		return "<$0.01"
	case amount < 99.995:
		return fmt.Sprintf("$%.2f", amount)
	default:
		return "$" + Number(math.Round(amount))
	}
}

// Plural writes a count with a regular noun: 1 message, 1,200 messages.
func Plural[N constraints.Integer](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// List joins items as a sentence does: "a", "a and b", "a, b and c". The conjunction is "and" or "or".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Capital puts the first letter in upper case.
func Capital(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}

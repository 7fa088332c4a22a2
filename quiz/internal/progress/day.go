package progress

import "time"

// A Day is a calendar date, counted from 1970-01-01.
type Day int

const secondsPerDay = 24 * 60 * 60

// DayOf returns t's date in its own time zone: the learner's day, not UTC's.
func DayOf(t time.Time) Day {
	year, month, day := t.Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Format writes the date by a layout of package time.
func (d Day) Format(layout string) string {
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(layout)
}

// String returns the date as 2006-01-02.
func (d Day) String() string { return d.Format(time.DateOnly) }

// MarshalText writes the date as [Day.String] does.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what [Day.MarshalText] writes.
func (d *Day) UnmarshalText(date []byte) error {
	t, err := time.Parse(time.DateOnly, string(date))
	*d = DayOf(t)
	return err
}

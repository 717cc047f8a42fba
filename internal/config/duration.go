package config

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// DurationHelp completes "must be" in the message for a duration that cannot be read.
const DurationHelp = "a duration with a unit, such as 500ms, 15s, 2m, 1h30m or 14d"

const day = 24 * time.Hour

var (
	wholeDays = regexp.MustCompile(`^([+-]?)(\d{1,5})d(\d.*)?$`)
	zeroUnits = regexp.MustCompile(`(h)0m0s$|(m)0s$`)
)

// ParseDuration is [time.ParseDuration] that also takes a whole number of days first, as in
// 14d or 1d12h. A day is always 24 hours. Every duration that a user writes is read by this:
// in the config, in a flag, and in a body of the admin API.
func ParseDuration(text string) (time.Duration, error) {
	if parts := wholeDays.FindStringSubmatch(text); parts != nil {
		days, _ := strconv.Atoi(parts[2])
		text = fmt.Sprint(parts[1], 24*days, "h", parts[3])
	}
	return time.ParseDuration(text)
}

// FormatDuration writes a duration as a user would, such as 90d or 2m.
func FormatDuration(d time.Duration) string {
	if d != 0 && d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	return zeroUnits.ReplaceAllString(d.String(), "$1$2")
}

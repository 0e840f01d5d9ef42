package calendar

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"sverka/internal/message"
)

// ParseAge reads a length of time such as 90m, 12h or 3d. "" is 0. The error follows the name of a flag or a parameter.
func ParseAge(text string) (time.Duration, error) {
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return time.Duration(n) * 24 * time.Hour, nil
		}
	}
	age, err := time.ParseDuration(cmp.Or(text, "0"))
	if err != nil || age < 0 {
		return 0, message.New("not_age", "must be a length of time such as 90m, 12h or 3d")
	}
	return age, nil
}

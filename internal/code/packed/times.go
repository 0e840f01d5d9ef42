package packed

import (
	"bytes"
	"strconv"
	"strings"
	"time"
)

// timeLayout is how the registry writes a time in JSON. Most of what differs from code to code is such times.
const timeLayout = `"2006-01-02T15:04:05.000Z"`

// appendSlot appends a value, and shortens it if it is a time that can be spelled again exactly as it is.
func appendSlot(slots, value []byte) []byte {
	if len(value) == len(timeLayout) && bytes.HasSuffix(value, []byte(`Z"`)) && value[strings.IndexByte(timeLayout, '.')] == '.' {
		// The years are those for which PostgreSQL multiplies an interval exactly.
		if t := new(time.Time); t.UnmarshalJSON(value) == nil && t.Year() >= 1970 && t.Year() < 2200 {
			return strconv.AppendInt(append(slots, timeMark...), t.UnixMilli(), 16)
		}
	}
	return append(slots, value...)
}

// appendValue undoes appendSlot.
func appendValue(json []byte, slot string) []byte {
	if digits, isTime := strings.CutPrefix(slot, timeMark); isTime {
		ms, _ := strconv.ParseInt(digits, 16, 64)
		return time.UnixMilli(ms).UTC().AppendFormat(json, timeLayout)
	}
	return append(json, slot...)
}

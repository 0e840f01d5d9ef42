package simulator

import "time"

// All dates are fixed, so that an answer does not depend on the real clock. Goods were made in 2025.
// Most of them keep for 30 years, so that they stay fit as the real calendar moves on.
// Times are in Unix milliseconds.
const (
	minute = int64(time.Minute / time.Millisecond)
	hour   = 60 * minute
	oneDay = 24 * hour
	year   = 365 * oneDay

	firstProduction = 1_736_467_200_000 // 10 January 2025
	productionDays  = 280

	endedShelfLife = 21 * oneDay
	longShelfLife  = 30 * year
)

// started returns when the production of the lot began.
func (l lot) started() int64 {
	return firstProduction + int64(l.seed%productionDays)*oneDay + 5*hour
}

// setShelfLife gives an item or a pack the dates of its lot.
func (s *State) setShelfLife() {
	l := s.lot
	if l.dates == 0 {
		return
	}
	first, last := longShelfLife-year, longShelfLife
	switch percent := l.seed >> 16 % 100; {
	case percent < 3, l.dates > 1 && percent >= 90:
		first, last = endedShelfLife/3, endedShelfLife
		s.Story |= PastDate
	case percent < 5:
		last = year + int64(l.seed>>24%3650)*oneDay
		first = last - endedShelfLife
		s.Story |= ShortDated
	case l.dates > 1 && percent >= 80:
		first = endedShelfLife
		s.Story |= PastFirstDate
	}
	s.goodUntil = s.produced + last
	end := formatTime(s.goodUntil)
	if l.dates > 1 {
		s.Expirations = []string{formatTime(s.produced + first), end}
	}
	if l.dates == 1 || l.seed>>40%2 == 0 { // The registry may or may not give this date beside a list.
		s.ExpirationDate = end
	}
}

func formatTime(ms int64) string { return string(appendTime(make([]byte, 0, len(timeLayout)), ms)) }

// appendTime writes timeLayout, several times faster than package time does.
func appendTime(text []byte, ms int64) []byte {
	y, month, day := time.UnixMilli(ms).UTC().Date()
	text = append(appendDigits(text, y, 4), '-')
	text = append(appendDigits(text, int(month), 2), '-')
	text = append(appendDigits(text, day, 2), 'T')
	text = append(appendDigits(text, int(ms/hour%24), 2), ':')
	text = append(appendDigits(text, int(ms/minute%60), 2), ':')
	text = append(appendDigits(text, int(ms/1000%60), 2), '.')
	return append(appendDigits(text, int(ms%1000), 3), 'Z')
}

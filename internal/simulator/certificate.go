package simulator

// Some values of a certificate's statusGroup. With none, the registry leaves the field out.
const (
	noStatus  = 0
	valid     = 1
	suspended = 2
	annulled  = 3
	invalid   = 17
)

// certificateCycle is the number of days in which a lot's certificate is annulled once.
const certificateCycle = 3000

// Certificates are the statusGroups of the documents that permit the sale of some goods.
type Certificates struct {
	Count  int
	Groups [2]int
}

// red returns how many of the documents are annulled or invalid.
func (c Certificates) red() (n int) {
	for _, group := range c.Groups[:c.Count] {
		if group == annulled || group == invalid {
			n++
		}
	}
	return n
}

// certify gives an item or a pack the certificates that its lot has on the day. Now and then one
// is suspended, which means nothing for goods that are in circulation already.
func (s *State) certify(day int) {
	seed := mix(s.lot.seed + 'd')
	s.Certificates = Certificates{Count: 1, Groups: [2]int{[...]int{valid, valid, noStatus, suspended}[(seed+uint64(day&0xffff)/7)%4]}}
	e := episodeOf(seed, day, certificateCycle)
	if e.day == 0 || s.Story&(NotIntroduced|OwnerHidden) != 0 {
		return
	}
	switch e.roll >> 32 % 3 {
	case 0:
		s.Certificates.Groups[0] = annulled
	case 1:
		s.Certificates = Certificates{Count: 2, Groups: [2]int{invalid, annulled}}
	default:
		s.Certificates = Certificates{Count: 2, Groups: [2]int{valid, annulled}}
	}
	if s.Certificates.red() == s.Certificates.Count {
		s.Story |= Uncertified
	} else {
		s.Story |= PartlyCertified
	}
}

func (w *itemWriter) certificates(s *State) {
	w.RawStr(`,"certDoc":[`)
	for i, group := range s.Certificates.Groups[:s.Certificates.Count] {
		if i > 0 {
			w.Comma()
		}
		w.RawStr(s.lot.certificate)
		if group != noStatus {
			w.RawStr(`,"statusGroup":`)
			w.Int(group)
		}
		w.ObjEnd()
	}
	w.ArrEnd()
}

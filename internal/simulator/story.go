package simulator

import "cmp"

// A Story is a set of things that have happened to an item or a box.
type Story uint32

// The parts of a story. Those up to Unpacked make the thing unfit.
const (
	Unknown       Story = 1 << iota // The registry has never heard of it.
	NotIntroduced                   // It was never put into circulation.
	Sold                            // It was sold, and has left circulation.
	SoldAtTill                      // A shop that was not its owner has sold it, so it still looks to be in circulation.
	WrittenOff                      // It has left circulation in another way.
	Lost                            // It was not found at a stocktaking.
	Reserved                        // It must not be used.
	Blocked                         // An authority forbids its sale.
	Uncertified                     // All its certificates are annulled.
	PastDate                        // All its shelf lives ended in 2025.
	Unpacked                        // The box or pallet exists no more.

	ShortDated      // Its shelf life ends between 2026 and 2036, so the real date decides whether it is fit.
	PastFirstDate   // Only the shortest of its shelf lives has ended.
	PartlyCertified // One of its two certificates is annulled.
	Shipped         // It is on its way to someone.
	InProcessing    // The registry is working on a document about it.
	OnTap           // The keg is connected to a tap.
	PartlySold      // Some of its contents were sold.
	SoldTwice       // It has left circulation more than once.
	OtherOwner      // It belongs to its producer or to a buyer, and not to Owner.
	OwnerUntracked  // It belongs to Owner, but the registry still names its producer.
	OwnerHidden     // The registry leaves out its owner.
	NewStatus       // Its status is one that the manual does not list.
	Unlisted        // The registry does not list what it holds.

	unfit = ShortDated - 1
)

// An event is one way for a story to show in the registry.
type event struct {
	weight                   int // how often it happens, compared with the other events of its table
	story                    Story
	status, statusEx, reason string
	owner                    string           // for OtherOwner; "" is the producer
	only                     func(*kind) bool // nil if it can happen to any kind
}

func inGroup(group string) func(*kind) bool { return func(k *kind) bool { return k.group == group } }
func notTobacco(k *kind) bool               { return k.group != tobacco }
func isKeg(k *kind) bool                    { return k.volume > 0 }
func isImported(k *kind) bool               { return k.country != "" }
func hasTrueOwner(k *kind) bool             { return !k.untracked }

const (
	emitted    = "EMITTED"
	applied    = "APPLIED"
	retired    = "RETIRED"
	writtenOff = "WRITTEN_OFF"
	disbanded  = "DISAGGREGATION"
)

// lastingItemEvents happened to loose items before the first day, and are never undone.
var lastingItemEvents = []event{
	{weight: 12, story: Unknown},
	{weight: 12, story: OtherOwner, only: hasTrueOwner},
	{weight: 2, story: OwnerHidden},
	{weight: 3, story: SoldTwice},
	{weight: 1, story: NewStatus, status: "UNDER_REVIEW"}, // invented: the registry's lists grow
	{weight: 3, story: NotIntroduced, status: emitted},
	{weight: 4, story: NotIntroduced, status: applied},
	{weight: 1, story: NotIntroduced, status: applied, statusEx: "PRIM_RESPONSE_WAITING"},
	{weight: 2, story: NotIntroduced, status: applied, statusEx: "FTS_CONTROL", only: isImported},
	{weight: 2, story: NotIntroduced, status: applied, statusEx: "FTS_RESPOND_WAITING", only: isImported},
	{weight: 2, story: NotIntroduced, status: applied, statusEx: "FTS_RESPOND_NOT_OK", only: isImported},
	{weight: 3, story: NotIntroduced, status: applied, statusEx: "IN_GRAY_ZONE", only: inGroup(tobacco)},
	{weight: 3, story: NotIntroduced, status: "APPLIED_NOT_PAID", only: inGroup(tobacco)},
	{weight: 3, story: NotIntroduced, status: emitted, statusEx: "NON_INDIVIDUAL", only: inGroup(furs)},
	{weight: 3, story: NotIntroduced, status: applied, statusEx: "INDIVIDUAL", only: inGroup(furs)},
	{weight: 3, story: WrittenOff, status: retired, statusEx: "EAS_RESPOND_WAITING", only: inGroup(furs)},
	{weight: 3, story: WrittenOff, status: retired, statusEx: "EAS_RESPOND_NOT_OK", only: inGroup(furs)},
	{weight: 1, story: WrittenOff, status: retired, statusEx: "EXPORTED", reason: "BEYOND_EEC_EXPORT"},
	{weight: 1, story: WrittenOff, status: writtenOff, statusEx: "WAIT_REMARK", reason: "KM_SPOILED"},
	{weight: 1, story: WrittenOff, status: writtenOff, statusEx: "REMARK_RETIRED", reason: "KM_SPOILED"},
	{weight: 1, story: WrittenOff, status: writtenOff, statusEx: "RETIRED_CANCELLATION", reason: "KM_CANCELLATION"},
}

// itemEvents happen to loose items for some days.
var itemEvents = []event{
	{weight: 45, story: Sold, status: retired, reason: "RETAIL", only: notTobacco},
	{weight: 45, story: Sold, status: "WITHDRAWN", reason: "RETAIL", only: inGroup(tobacco)},
	{weight: 1, story: Sold, status: retired, statusEx: "LOAN_RETIRED", reason: "RETAIL", only: notTobacco},
	{weight: 1, story: Sold | SoldTwice, status: retired, reason: "RETAIL", only: notTobacco},
	{weight: 6, story: SoldAtTill},
	{weight: 6, story: WrittenOff, status: writtenOff, reason: "DAMAGE_LOSS"},
	{weight: 3, story: Lost, statusEx: "LOST_INVENTORY"},
	{weight: 1, story: Reserved, statusEx: "RESERVED_NOT_USED"},
	{weight: 3, story: Blocked},
	{weight: 16, story: OtherOwner, owner: buyer, only: hasTrueOwner},
	{weight: 10, story: Shipped, statusEx: "WAIT_SHIPMENT"},
	{weight: 2, story: Shipped, statusEx: "WAIT_TRANSFER_TO_OWNER"},
	{weight: 8, story: Shipped, statusEx: "MOVING_BY_UD", only: inGroup(beer)},
	{weight: 1, story: Shipped, statusEx: "EXPORTED"},
	{weight: 1, story: InProcessing, statusEx: "PRIM_RESPONSE_WAITING"},
	{weight: 10, story: OnTap, statusEx: "CONNECT_TAP", only: isKeg},
	{weight: 50, story: OnTap | PartlySold, statusEx: "CONNECT_TAP", only: isKeg},
	{weight: 20, story: PartlySold, only: isKeg},
	{weight: 20, story: OnTap | Sold, status: retired, statusEx: "CONNECT_TAP", reason: "RETAIL", only: isKeg},
}

// pastDateEvents take the place of itemEvents in a lot that is past its date.
var pastDateEvents = []event{{weight: 1, story: WrittenOff, status: retired, reason: "EXPIRATION"}}

// boxedItemEvents happen to a few items while the registry still has them in their box.
var boxedItemEvents = []event{
	{weight: 3, story: Sold, status: retired, reason: "RETAIL", only: notTobacco},
	{weight: 3, story: Sold, status: "WITHDRAWN", reason: "RETAIL", only: inGroup(tobacco)},
	{weight: 1, story: SoldAtTill},
	{weight: 1, story: Lost, statusEx: "LOST_INVENTORY"},
}

// lastingBoxEvents happened to a box and its contents before the first day.
var lastingBoxEvents = []event{
	{weight: 3, story: OtherOwner, only: hasTrueOwner},
	{weight: 1, story: OwnerHidden},
	{weight: 2, story: NotIntroduced, status: applied},
	{weight: 2, story: NotIntroduced, status: applied, statusEx: "FTS_CONTROL", only: isImported},
}

// boxEvents happen to boxes and pallets for some days. All but Unpacked happen to their contents too.
var boxEvents = []event{
	{weight: 4, story: Unpacked, status: disbanded, only: notTobacco},
	{weight: 4, story: Unpacked, status: "DISAGGREGATED", only: inGroup(tobacco)},
	{weight: 3, story: OtherOwner, owner: buyer, only: hasTrueOwner},
	{weight: 3, story: Shipped, statusEx: "WAIT_SHIPMENT"},
	{weight: 2, story: Shipped, statusEx: "MOVING_BY_UD", only: inGroup(beer)},
}

// pick returns one of the events that can happen to the kind.
func pick(events []event, k *kind, roll uint64) *event {
	var picked *event
	total := 0
	for i := range events {
		e := &events[i]
		if e.only != nil && !e.only(k) {
			continue
		}
		total += e.weight
		roll = mix(roll)
		if roll%uint64(total) < uint64(e.weight) {
			picked = e
		}
	}
	return picked
}

// A thing leaves its usual state once in a cycle of days and then returns to it, so that the goods look
// alike on any day. With these cycles, about 1% of all codes change from one day to the next.
const (
	itemCycle   = 200
	boxCycle    = 300
	palletCycle = 600
	recallCycle = 3000 // of a lot

	maxEpisodeDays = 30
)

// An episode is the days in which a thing is out of its usual state.
type episode struct {
	day  int    // counted from 1; 0 if there is no episode
	roll uint64 // the same on each of its days
}

func episodeOf(seed uint64, day int, cycle uint64) episode {
	age := uint64(int64(day)) + cycle<<32 + seed>>8%cycle // The shift keeps negative days positive.
	roll := mix(seed + age/cycle)
	if age%cycle > roll%maxEpisodeDays {
		return episode{}
	}
	return episode{int(age%cycle) + 1, roll}
}

// event returns what happens in the episode, or nil if there is no episode.
func (e episode) event(events []event, k *kind) *event {
	if e.day == 0 {
		return nil
	}
	return pick(events, k, e.roll)
}

// apply changes the state as an event does on the given day of its episode. A nil event changes nothing.
func (s *State) apply(e *event, day int) {
	if e == nil {
		return
	}
	s.Story |= e.story
	s.Status = cmp.Or(e.status, s.Status)
	s.StatusEx = e.statusEx
	s.WithdrawReason = e.reason
	s.MarkWithdraw = e.story&SoldAtTill != 0
	s.MultipleSales = e.story&SoldTwice != 0
	switch {
	case e.story&OtherOwner != 0:
		s.OwnerINN = cmp.Or(e.owner, s.lot.producerINN)
	case e.story&OwnerHidden != 0:
		s.OwnerINN = ""
	case e.story&Blocked != 0:
		s.OGVs = []string{"FNS", "MVD"}
	case e.story&PartlySold != 0:
		s.PartialSale.Sold = s.PartialSale.Units / (maxEpisodeDays + 2) * day
	case e.story&Sold != 0:
		s.PartialSale.Sold = s.PartialSale.Units
	}
}

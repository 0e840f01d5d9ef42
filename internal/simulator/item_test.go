package simulator

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

type replyItem struct {
	ErrorCode string
	CisInfo   struct {
		RequestedCis, Cis, Gtin, ProductName, ProductGroup                         string
		GeneralPackageType, PackageType                                            string
		Status, StatusEx, OwnerInn, Parent, ExpirationDate, WithdrawReason         string
		EmissionDate, ProducedDate, ApplicationDate, IntroducedDate, PrVetDocument string
		Ogvs, Child                                                                []string
		MarkWithdraw, IsMultipleSales                                              bool
		IsTracking                                                                 json.RawMessage
		Expirations                                                                []struct{ ExpirationStorageDate string }
		CertDoc                                                                    []struct{ StatusGroup int }
		PartialSaleInfo                                                            struct{ InnerUnitCount, SoldUnitCount, Rest json.Number }
	}
}

func lookUp(t *testing.T, query string, codes ...string) []replyItem {
	t.Helper()
	return decode[[]replyItem](t, call(t.Context(), New(Options{}), "POST", lookupPath+query, StaticToken, encode(codes)))
}

// state returns the tracked fields of the item.
func (item replyItem) state() State {
	i := item.CisInfo
	units, _ := i.PartialSaleInfo.InnerUnitCount.Int64()
	sold, _ := i.PartialSaleInfo.SoldUnitCount.Int64()
	s := State{
		Status:         i.Status,
		StatusEx:       strings.TrimSuffix(i.StatusEx, "EMPTY"),
		OwnerINN:       i.OwnerInn,
		OGVs:           slices.Sorted(slices.Values(i.Ogvs)),
		Parent:         i.Parent,
		Child:          slices.Sorted(slices.Values(i.Child)),
		ExpirationDate: i.ExpirationDate,
		WithdrawReason: i.WithdrawReason,
		MarkWithdraw:   i.MarkWithdraw,
		MultipleSales:  i.IsMultipleSales,
		Tracking:       Tracking(i.IsTracking),
		PartialSale:    PartialSale{int(units), int(sold)},
	}
	for _, e := range i.Expirations {
		s.Expirations = append(s.Expirations, e.ExpirationStorageDate)
	}
	slices.Sort(s.Expirations)
	red := 0
	for _, document := range i.CertDoc {
		if group := document.StatusGroup; group == 3 || 16 <= group && group <= 20 {
			red++
		}
	}
	if red > 0 {
		s.Story = map[bool]Story{true: Uncertified, false: PartlyCertified}[red == len(i.CertDoc)]
	}
	return s
}

// facts names what an item shows, in the words of wantedFacts.
func (item replyItem) facts() []string {
	i, s := item.CisInfo, item.state()
	passed := 0
	for _, date := range s.Expirations {
		if date < "2026" {
			passed++
		}
	}
	facts := []string{
		s.Status + "/" + s.StatusEx, "type=" + i.GeneralPackageType, "isTracking=" + string(s.Tracking), "pg=" + i.ProductGroup,
		fmt.Sprintf("passed=%d/%d,date=%t", passed, len(s.Expirations), s.ExpirationDate != ""),
		fmt.Sprintf("%s,length=%d", i.GeneralPackageType, len(i.RequestedCis)),
		fmt.Sprintf("%s,child=%t", i.GeneralPackageType, len(i.Child) > 0),
	}
	for fact, holds := range map[string]bool{
		"markWithdraw":     s.MarkWithdraw && s.Status == introduced,
		"isMultipleSales":  s.MultipleSales,
		"blocked":          len(s.OGVs) > 0 && s.Status == introduced,
		"keg,full":         s.PartialSale.Units > 0 && s.PartialSale.Sold == 0,
		"keg,sold":         s.PartialSale.Sold > 0 && s.Status == introduced,
		"no-owner":         s.OwnerINN == "",
		"no-name":          i.ProductName == "-",
		"only-packageType": i.GeneralPackageType == "" && i.PackageType != "",
		"disbanded,child":  i.Cis == "" && len(i.Child) > 0,
		"disbanded,empty":  i.Cis == "" && len(i.Child) == 0,
		"unlisted":         i.GeneralPackageType == "BOX" && s.Status == introduced && len(i.Child) == 0,
		"all-red":          s.Story == Uncertified,
		"some-red":         s.Story == PartlyCertified,
		"expired":          s.WithdrawReason == "EXPIRATION",
	} {
		if holds {
			facts = append(facts, fact)
		}
	}
	return facts
}

const wantedFacts = `EMITTED/ APPLIED/ INTRODUCED/ RETIRED/ WRITTEN_OFF/ DISAGGREGATION/ APPLIED_NOT_PAID/ WITHDRAWN/ DISAGGREGATED/
	INTRODUCED/WAIT_SHIPMENT INTRODUCED/WAIT_TRANSFER_TO_OWNER INTRODUCED/MOVING_BY_UD INTRODUCED/LOST_INVENTORY INTRODUCED/RESERVED_NOT_USED
	INTRODUCED/CONNECT_TAP RETIRED/CONNECT_TAP INTRODUCED/PRIM_RESPONSE_WAITING APPLIED/PRIM_RESPONSE_WAITING INTRODUCED/EXPORTED RETIRED/EXPORTED
	APPLIED/FTS_CONTROL APPLIED/FTS_RESPOND_WAITING APPLIED/FTS_RESPOND_NOT_OK APPLIED/IN_GRAY_ZONE
	RETIRED/LOAN_RETIRED RETIRED/EAS_RESPOND_WAITING RETIRED/EAS_RESPOND_NOT_OK
	WRITTEN_OFF/WAIT_REMARK WRITTEN_OFF/REMARK_RETIRED WRITTEN_OFF/RETIRED_CANCELLATION APPLIED/INDIVIDUAL EMITTED/NON_INDIVIDUAL
	type=UNIT type=GROUP type=SET type=BUNDLE type=BOX type=ATK type=LEVEL1 type=LEVEL2 type=LEVEL3 type=LEVEL4 type=LEVEL5 only-packageType
	pg=milk pg=beer pg=lp pg=shoes pg=water pg=tobacco pg=electronics pg=furs
	BOX,length=18 BOX,length=20 BOX,length=36 GROUP,length=25 GROUP,child=false SET,child=true BUNDLE,child=false
	isTracking= isTracking=true isTracking=false markWithdraw isMultipleSales blocked keg,full keg,sold expired
	passed=0/2,date=true passed=1/2,date=true passed=2/2,date=true passed=0/2,date=false passed=1/2,date=false passed=2/2,date=false
	no-owner no-name disbanded,child disbanded,empty unlisted all-red some-red BOX,length=25 BOX,length=32`

func TestRepliesTellTheTruthAndShowAllThatTheRegistryCanSay(t *testing.T) {
	// Things with the same likeness get similar replies, so the test asks about only the first of them.
	type likeness struct {
		lot              lot
		story            Story
		status, statusEx string
		level            int
		listed           bool
	}
	var codes []string
	truths, seen := map[string]State{}, map[likeness]bool{}
	for s := range firstGoods(1000, 0) {
		key := likeness{s.lot, s.Story, s.Status, s.StatusEx, s.level, len(s.Child) > 0}
		if !seen[key] && s.Status != notFound {
			slices.Sort(s.Child)
			seen[key] = true
			truths[s.Code] = s
			codes = append(codes, s.Code)
		}
	}
	shown := map[string]bool{}
	for batch := range slices.Chunk(codes, maxCodes) {
		for _, item := range lookUp(t, "", batch...) {
			i := item.CisInfo
			if item.ErrorCode != "" || i.Cis != "" && i.Cis != i.RequestedCis {
				continue // the second item of a tobacco pack
			}
			if item.state().Differs(truths[i.RequestedCis]) {
				t.Fatalf("got %+v, want %+v", item, truths[i.RequestedCis])
			}
			delete(truths, i.RequestedCis)
			for _, fact := range item.facts() {
				shown[fact] = true
			}
		}
	}
	if len(truths) > 0 {
		t.Errorf("%d codes got no item", len(truths))
	}
	for fact := range strings.FieldsSeq(wantedFacts) {
		if !shown[fact] {
			t.Errorf("no reply shows %s", fact)
		}
	}
}

func TestItemsOfALotShareTheirProductButNotTheirDates(t *testing.T) {
	products, dates := map[string]bool{}, map[string]bool{}
	for _, item := range lookUp(t, "", firstCodes(boxSize)...) {
		i := item.CisInfo
		products[i.Gtin+i.ProductName+i.PrVetDocument] = true
		inOrder := []string{i.EmissionDate, i.ProducedDate, i.ApplicationDate, i.IntroducedDate, i.ExpirationDate}
		for _, date := range inOrder {
			if _, err := time.Parse(timeLayout, date); err != nil || !slices.IsSorted(inOrder) {
				t.Fatalf("%q: %v", inOrder, err)
			}
			dates[date] = true
		}
	}
	if len(products) != 1 || len(dates) != 5*boxSize {
		t.Errorf("got %d products and %d dates", len(products), len(dates))
	}
}

func TestNumbersComeBareAndQuoted(t *testing.T) {
	keg := Find(0, func(s State) bool { return s.PartialSale.Units > 0 }).Code
	body := call(t.Context(), New(Options{}), "POST", lookupPath, StaticToken, encode(slices.Repeat([]string{keg}, 100))).Body.String()
	if !strings.Contains(body, `"innerUnitCount":30000`) || !strings.Contains(body, `"innerUnitCount":"30000"`) {
		t.Errorf("got %.3000s", body)
	}
}

func TestAProductGroupHidesTheOthers(t *testing.T) {
	shoe := Find(0, func(s State) bool { return s.ProductGroup == "shoes" }).Code
	for _, item := range lookUp(t, "?pg=shoes", Code(0), Box(0), shoe) {
		if found := item.ErrorCode == ""; found != (item.CisInfo.RequestedCis == shoe) {
			t.Errorf("got %+v", item)
		}
	}
}

func TestTobaccoPacks(t *testing.T) {
	var packs []string
	Find(0, func(s State) bool {
		if s.ProductGroup == tobacco && s.IsItem() {
			packs = append(packs, s.Code)
		}
		return len(packs) == maxCodes
	})
	var errors, boxes int
	items := lookUp(t, "", packs...)
	for _, item := range items {
		if item.ErrorCode != "" {
			errors++
		} else if item.CisInfo.Cis != item.CisInfo.RequestedCis {
			boxes++
		}
	}
	if errors == 0 || boxes == 0 || len(items) != len(packs)+errors+boxes {
		t.Errorf("%d packs got %d items, of which %d are errors and %d are boxes", len(packs), len(items), errors, boxes)
	}

	price := Truth(packs[0], 0).price
	if item := lookUp(t, "", packs[0]+spellPrice(price))[0]; item.ErrorCode != "" || item.CisInfo.Cis != packs[0] {
		t.Errorf("with its price: %+v", item)
	}
	if item := lookUp(t, "", packs[0]+spellPrice(price+100))[0]; item.ErrorCode != "701" {
		t.Errorf("with another price: %+v", item)
	}
}

func TestTheHiddenCodeFailsItsWholeLookup(t *testing.T) {
	w := call(t.Context(), New(Options{}), "POST", lookupPath, StaticToken, encode([]string{Code(0), HiddenCode}))
	if w.Code != http.StatusUnprocessableEntity {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

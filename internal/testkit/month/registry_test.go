package month_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

const introduced = "INTRODUCED"

// A record is the registry's cisInfo. It does not say when anything changed, or where the goods are.
type record struct {
	RequestedCis   string        `json:"requestedCis"`
	Cis            string        `json:"cis,omitempty"`
	GTIN           string        `json:"gtin,omitempty"`
	ProductName    string        `json:"productName,omitempty"`
	ProductGroup   string        `json:"productGroup,omitempty"`
	PackageType    string        `json:"generalPackageType,omitempty"`
	Status         string        `json:"status,omitempty"`
	StatusEx       string        `json:"statusEx,omitempty"`
	OwnerINN       string        `json:"ownerInn,omitempty"`
	OGVs           []string      `json:"ogvs"`
	Parent         string        `json:"parent,omitempty"`
	Child          []string      `json:"child"`
	ExpirationDate string        `json:"expirationDate,omitempty"`
	WithdrawReason string        `json:"withdrawReason,omitempty"`
	MarkWithdraw   bool          `json:"markWithdraw"`
	IsTracking     bool          `json:"isTracking"`
	CertDoc        []certificate `json:"certDoc,omitempty"`
}

type certificate struct {
	StatusGroup int `json:"statusGroup"`
}

// A registry answers look-ups about the codes of one world. The simulator cannot, since its states follow from the day alone.
type registry struct {
	url     string
	mu      sync.Mutex
	records map[string]*record
}

func newRegistry(t *testing.T) *registry {
	t.Helper()
	r := &registry{records: map[string]*record{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /cises/info", r.lookUp)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *registry) lookUp(w http.ResponseWriter, req *http.Request) {
	type item struct {
		CisInfo   record `json:"cisInfo"`
		ErrorCode string `json:"errorCode,omitempty"`
	}
	var codes []string
	if err := json.NewDecoder(req.Body).Decode(&codes); err != nil {
		http.Error(w, `{"error_message": "not a list of codes"}`, http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var items []item
	status := http.StatusNotFound
	for _, code := range slices.Backward(codes) {
		if known := r.records[code]; known != nil {
			items = append(items, item{CisInfo: *known})
			status = http.StatusOK
		} else {
			items = append(items, item{record{RequestedCis: code, Cis: code}, "404"})
		}
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(items) // It fails only if the client has left.
}

// introduce registers a new item, or a new box with its contents.
func (r *registry) introduce(t *thing) {
	rec := &record{
		RequestedCis: t.code, Cis: t.code, ProductGroup: t.group, PackageType: "BOX",
		Status: introduced, OwnerINN: t.owner.inn, IsTracking: !t.byQuantity, Child: codesOf(t.contents),
	}
	if !t.isBox {
		rec.PackageType = "UNIT"
		rec.GTIN = t.gtin
		rec.ProductName = t.name
		rec.CertDoc = []certificate{{StatusGroup: 1}}
	}
	if !t.expires.IsZero() {
		rec.ExpirationDate = t.expires.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.records[t.code] = rec
	for _, code := range rec.Child {
		r.records[code].Parent = t.code
	}
}

func (r *registry) change(t *thing, do func(*record)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do(r.records[t.code])
}

func (r *registry) block(t *thing) { r.change(t, func(rec *record) { rec.OGVs = []string{"RPN"} }) }

func (r *registry) unblock(t *thing) { r.change(t, func(rec *record) { rec.OGVs = nil }) }

func (r *registry) revokeCertificate(t *thing) {
	r.change(t, func(rec *record) { rec.CertDoc = []certificate{{StatusGroup: 3}} })
}

// awaitAcceptance marks the goods of a document that the registry has seen before it is signed.
func (r *registry) awaitAcceptance(t *thing) {
	r.change(t, func(rec *record) { rec.StatusEx = "WAIT_SHIPMENT" })
}

// handOver gives an item, or a box with all that it holds, to a new owner.
func (r *registry) handOver(t *thing, to *company) {
	r.change(t, func(rec *record) {
		r.unpackAround(rec)
		for _, code := range append([]string{t.code}, rec.Child...) {
			r.giveTo(r.records[code], to)
		}
	})
}

func (r *registry) giveTo(rec *record, to *company) {
	rec.StatusEx = ""
	if rec.IsTracking {
		rec.OwnerINN = to.inn
	}
	if rec.MarkWithdraw { // The new owner had sold it already.
		r.retire(rec, "RETAIL")
	}
}

// sell takes a till's receipt. A sale by someone who is not the owner is only marked.
func (r *registry) sell(t *thing, by *company) {
	r.change(t, func(rec *record) {
		if rec.IsTracking && rec.OwnerINN != by.inn {
			rec.MarkWithdraw = true
		} else {
			r.retire(rec, "RETAIL")
		}
	})
}

func (r *registry) withdraw(t *thing, reason string) {
	r.change(t, func(rec *record) { r.retire(rec, reason) })
}

// restore returns a code to circulation, and ends any wait for its acceptance.
func (r *registry) restore(t *thing) {
	r.change(t, func(rec *record) {
		rec.Status = introduced
		rec.StatusEx = ""
		rec.WithdrawReason = ""
	})
}

func (r *registry) retire(rec *record, reason string) {
	r.unpackAround(rec)
	rec.Status = "RETIRED"
	rec.StatusEx = ""
	rec.WithdrawReason = reason
	rec.MarkWithdraw = false
}

// unpackAround disbands the box of an item that goes its own way. Half of such boxes still list what they once held.
func (r *registry) unpackAround(item *record) {
	box := r.records[item.Parent]
	if box == nil {
		return
	}
	for _, code := range box.Child {
		r.records[code].Parent = ""
	}
	if box.Cis[len(box.Cis)-1]%2 == 0 {
		box.Child = nil
	}
	box.Status = "DISAGGREGATION"
	box.StatusEx = ""
	box.Cis = ""
}

// export returns a company's balance, as the registry's cabinet saves it.
func (r *registry) export(of *company) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	rows := []string{fmt.Sprintf(`"Filter(participantInn=%s, status=%s)"`, of.inn, introduced), "requestedCis,ownerInn,status"}
	for _, code := range slices.Sorted(maps.Keys(r.records)) {
		if rec := r.records[code]; rec.OwnerINN == of.inn && rec.Status == introduced {
			rows = append(rows, code+","+of.inn+","+introduced)
		}
	}
	return rows
}

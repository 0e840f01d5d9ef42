package server_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// A trader is a key that is limited to one company.
type trader struct {
	keyHolder
	account, inn string
}

// whereabouts are what is stored of a code.
type whereabouts struct{ Account, Owner, Place, PlaceAccount, Box string }

// isKeptFrom reports whether the code is the other company's, in a way that the trader must leave alone.
func (w whereabouts) isKeptFrom(t, other trader) bool {
	return w.Account == other.account && w.Owner != t.inn && (w.Place != "" || w.Owner == other.inn)
}

type market struct {
	pair
	*rand.Rand
	traders      []trader
	items, boxes []string
	// met counts the kinds of cases that the story has had.
	met map[string]int
}

func TestNoKeyReadsOrChangesWhatIsTheOtherCompanys(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newPair(t)
			m := market{
				pair: g, Rand: rand.New(rand.NewPCG(seed, 27)), met: map[string]int{},
				traders: []trader{{g.a, "default", innA}, {g.b, "dairy", innB}},
				items:   shoes(0, 24), boxes: []string{histest.SSCC(1), histest.SSCC(2), histest.SSCC(3)},
			}
			m.changeOwners(m.items)
			for _, box := range m.boxes {
				m.repack(box)
			}
			for range 50 {
				m.step()
				m.auditReports()
			}
			for _, kind := range []string{"kept", "kept in a box", "taken", "discrepancy"} {
				if m.met[kind] == 0 {
					t.Errorf("the story has no case of %q, only %v", kind, m.met)
				}
			}
		})
	}
}

func (m market) some(most int) []string {
	codes := slices.Concat(m.items, m.boxes)
	m.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	return codes[:1+m.IntN(most)]
}

func (m market) anyOwner() string { return []string{innA, innB, them}[m.IntN(3)] }

func (m market) changeOwners(codes []string) {
	for _, code := range codes {
		stored, _ := m.truth.Load(code)
		before, _ := stored.(goods)
		m.knows(ownedBy(m.anyOwner(), before.Child...), code)
	}
}

func (m market) repack(box string) {
	first := m.IntN(len(m.items) - 4)
	m.knows(ownedBy(m.anyOwner(), m.items[first:first+4]...), box)
}

// anyPlace returns the name that both companies use, or one that tells whose place it is.
func (m market) anyPlace(account string) string {
	return []string{"Depot", "secret-of-" + account}[m.IntN(2)]
}

func (m market) stored() map[string]whereabouts {
	return pgtest.Value[map[string]whereabouts](m, m.pool, `
		SELECT coalesce(json_object_agg(cis, json_build_object(
			'Account', h.account, 'Owner', owner_inn, 'Place', place, 'PlaceAccount', s.account, 'Box', box)), '{}')
		FROM (SELECT cis, account, owner_inn FROM sverka.code_history WHERE is_current OFFSET 0) h
		LEFT JOIN (SELECT * FROM sverka.stock OFFSET 0) s USING (cis)`)
}

func (m market) step() {
	i := m.IntN(2)
	t, other, codes := m.traders[i], m.traders[1-i], m.some(8)
	switch m.IntN(8) {
	case 0:
		m.changeOwners(codes)
		m.repack(m.boxes[m.IntN(len(m.boxes))])
		m.recheck(slices.Concat(codes, m.boxes)...)
	case 1:
		m.admin.call("POST /v1/stock/add?account="+t.account+"&place="+m.anyPlace(t.account), body(codes...)).is(200, `"rejected":0`)
		m.settle()
	default:
		m.trade(t, other, codes)
	}
}

// trade lets a limited key do something with some codes, and audits what that has changed.
func (m market) trade(t, other trader, codes []string) {
	before, place := m.stored(), m.anyPlace(t.account)
	route := []string{
		"PUT /v1/stock?force=true&place=" + place, "POST /v1/stock/add?place=" + place, "POST /v1/stock/add?place=" + place,
		"PUT /v1/stock?dry_run=true&place=" + place, "POST /v1/stock/remove", "POST /v1/codes", "POST /v1/codes/forget",
		"POST /v1/codes/lookup", "POST /v1/checks?wait=50s&open_boxes=true",
	}[m.IntN(9)]
	reply := t.call(route, body(codes...))
	isCheck := reply.status == 202
	if isCheck {
		document := "/v1/checks/" + reply.fields().ID
		t.call("POST "+document+"/scans", body(m.some(8)...)).is(200)
		reply = t.call("GET "+document+"/scans?wait=50s", "")
	}
	pgtest.Lacks(m, reply.is(200).body, "secret-of-"+other.account, `"`+other.account+`"`)
	m.settle()

	after := m.stored()
	for code, was := range before {
		is := after[code]
		what := fmt.Sprintf("after %s by %s, %s, which was %+v", route, t.account, code, was)
		switch {
		case isCheck:
			pgtest.Equal(m, what, is.Account+is.Place, was.Account+was.Place)
		case was.isKeptFrom(t, other):
			m.auditKept(what, was, is, after)
			if slices.Contains(codes, code) {
				m.met["kept"]++
			}
		case slices.Contains(codes, code) && route == "POST /v1/stock/add?place="+place:
			pgtest.Equal(m, what, is.PlaceAccount+" "+is.Place, t.account+" "+place)
			if was.Account != t.account {
				m.met["taken"]++
			}
		}
	}
}

// auditKept allows one change: a code drops out of its place if the key was free to take the box that it was there by.
func (m market) auditKept(what string, was, is whereabouts, after map[string]whereabouts) {
	pgtest.Equal(m, what, is.Account, was.Account)
	if isBoxTaken := was.Box != "" && after[was.Box].Account != was.Account; !isBoxTaken {
		pgtest.Equal(m, what, is, was)
	}
	for _, box := range m.boxes {
		stored, _ := m.truth.Load(box)
		for _, code := range stored.(goods).Child {
			if after[code] == is && after[box].Place != "" && after[box].Account != was.Account {
				m.met["kept in a box"]++
			}
		}
	}
}

// auditReports proves that each code has its place's account, and that each discrepancy is in the report of exactly that company.
func (m market) auditReports() {
	stored := m.stored()
	for code, w := range stored {
		if w.Place != "" {
			pgtest.Equal(m, "the account of "+code, w.Account, w.PlaceAccount)
		}
	}
	var reported []string
	for _, t := range m.traders {
		for _, d := range t.discrepancies() {
			pgtest.Equal(m, "whose report has "+d.CIS, t.account+" "+d.Place, stored[d.CIS].Account+" "+stored[d.CIS].Place)
			reported = append(reported, d.CIS+" "+d.Reason)
		}
	}
	var want []string
	for code, w := range stored {
		inn := map[string]string{"default": innA, "dairy": innB}[w.Account]
		switch {
		case w.Place == "" || w.Owner == inn:
		case w.Owner == them:
			want = append(want, code+" wrong_owner")
		default:
			want = append(want, code+" other_company")
		}
	}
	slices.Sort(reported)
	slices.Sort(want)
	pgtest.Equal(m, "the two reports together", fmt.Sprint(reported), fmt.Sprint(want))
	m.met["discrepancy"] += len(want)
}

func TestALaterReviewOfABoxTakesNoItemThatItsKeyHadToLeave(t *testing.T) {
	m := market{pair: newPair(t)}
	box, item := histest.SSCC(1), shoe(0)
	m.knows(ownedBy(them), item)
	m.knows(ownedBy(innB, item), box)
	for _, key := range []keyHolder{m.a, m.b} {
		key.call("POST /v1/stock/add?place=Depot", body(box)).is(200, `"rejected":0`)
		m.settle()
	}
	left := whereabouts{Account: "default", Owner: them}
	pgtest.Equal(t, "the item", m.stored()[item], left)

	m.knows(ownedBy(them, item), box)
	m.recheck(box)
	pgtest.Equal(t, "after a change of the box", m.stored()[item], left)
}

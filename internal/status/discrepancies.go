package status

import (
	"sverka/internal/code/rules"
	"sverka/internal/roster"
)

// DiscrepancyCounts are the open discrepancies that are not accepted, as the last review has left them.
type DiscrepancyCounts struct {
	Alarms    int `json:"alarms"`
	SoldUnfit int `json:"sold_unfit" doc:"They are among the alarms"`
	Notices   int `json:"notices"`
}

// sumDiscrepancies adds up the counts of some accounts.
func sumDiscrepancies(byAccount map[string]map[rules.Reason]int, within roster.Set) (sum DiscrepancyCounts) {
	for account, counts := range byAccount {
		if !within.Has(account) {
			continue
		}
		sum.SoldUnfit += counts[rules.SoldUnfit]
		for reason, n := range counts {
			if reason.IsAlarm() {
				sum.Alarms += n
			} else {
				sum.Notices += n
			}
		}
	}
	return sum
}

func (g *gauges) addDiscrepancies(counts map[rules.Reason]int) {
	all, alarms, notices := series{}, series{}, series{}
	for _, reason := range rules.Discrepancies {
		kind := notices
		if reason.IsAlarm() {
			kind = alarms
		}
		kind[string(reason)] = float64(counts[reason])
		all[string(reason)] = float64(counts[reason])
	}
	g.addByLabel("reason", "discrepancies", "Open discrepancies between the stock and the registry, without the accepted ones.", all)
	g.addByLabel("reason", "alarms", "The open discrepancies that call for action.", alarms)
	g.addByLabel("reason", "notices", "The open discrepancies that sound business has too.", notices)
}

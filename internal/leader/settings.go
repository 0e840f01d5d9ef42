package leader

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// Settings are those that decide what happens to the data of all processes. They are stored as JSON.
type Settings struct {
	// Upkeep is nil for a command that does none. It then leaves the stored values as they are.
	Upkeep  *UpkeepSettings `json:"upkeep,omitempty"`
	Review  ReviewSettings  `json:"review"`
	Recheck RecheckSettings `json:"recheck"`
}

// RecheckSettings decide when an answer about a code in stock is too old. They are as in the settings file.
type RecheckSettings struct {
	Schedule string        `json:"schedule"`
	Timezone string        `json:"timezone"`
	Window   time.Duration `json:"window"`
}

// AgeLimit counts days if the settings cannot be read.
func (s RecheckSettings) AgeLimit() known.Schedule {
	times, _ := calendar.ParseSchedule(s.Schedule)
	zone, _ := time.LoadLocation(s.Timezone)
	return known.Schedule{Times: times, Timezone: zone, Window: s.Window}
}

// UpkeepSettings reschedule or delete data.
type UpkeepSettings struct {
	// Every gives the days between checks by status, 0 for never.
	Every            map[string]int           `json:"every"`
	ForgetAfter      map[string]time.Duration `json:"forget_after"`
	FeedRetention    time.Duration            `json:"feed_retention"`
	FeedMaxRetention time.Duration            `json:"feed_max_retention"`
	CheckRetention   time.Duration            `json:"check_retention"`
}

// ReviewSettings are those that discrepancies depend on.
type ReviewSettings struct {
	// Companies are ours, by account.
	Companies      map[string]Company `json:"companies,omitempty"`
	Expiring       time.Duration      `json:"expiring"`
	TransferWithin time.Duration      `json:"transfer_within"`
	Policy         rules.Policy       `json:"policy"`
}

// A Company says whose goods an account's places should have.
type Company struct {
	TaxNumber string   `json:"inn"`
	SellsFor  []string `json:"sells_for,omitempty"`
}

// TaxNumbers returns those of all our companies.
func (s ReviewSettings) TaxNumbers() (numbers []string) {
	for _, c := range s.Companies {
		numbers = append(numbers, c.TaxNumber)
	}
	return numbers
}

// Differences describes each of the settings that has another value in force.
func (s Settings) Differences(inForce Settings) (differences []string) {
	ours, theirs := s.byKey(), inForce.byKey()
	for _, key := range slices.Sorted(maps.Keys(ours)) {
		if value, isStored := theirs[key]; isStored && value != ours[key] {
			differences = append(differences, fmt.Sprintf("%s is %s here, and %s there", key, ours[key], value))
		}
	}
	return differences
}

// byKey returns the values as a user writes them, by their keys in the settings file.
func (s Settings) byKey() map[string]string {
	values := map[string]string{
		"inn":                          formatList(s.Review.TaxNumbers()),
		"stock.transfer_within":        s.Review.TransferWithin.String(),
		"check.expiring":               s.Review.Expiring.String(),
		"check.expiring_by_group":      formatMap(s.Review.Policy.MinShelfLifeByGroup),
		"check.owner_untracked_groups": formatList(s.Review.Policy.OwnerUntrackedGroups),
	}
	for account, c := range s.Review.Companies {
		values["accounts."+account+".sells_for"] = formatList(c.SellsFor)
	}
	if u := s.Upkeep; u != nil {
		values["recheck.every"] = formatCadences(u.Every)
		values["retention.forget_after"] = formatMap(u.ForgetAfter)
		values["feed.retention"] = u.FeedRetention.String()
		values["feed.max_retention"] = u.FeedMaxRetention.String()
		values["check.retention"] = u.CheckRetention.String()
	}
	return values
}

// formatCadences leaves out the statuses that are checked daily, since that is the default.
func formatCadences(every map[string]int) string {
	exceptions := map[string]string{}
	for status, days := range every {
		switch {
		case days == 0:
			exceptions[status] = "never"
		case days > 1:
			exceptions[status] = fmt.Sprint(days)
		}
	}
	return formatMap(exceptions)
}

func formatMap[V string | time.Duration](values map[string]V) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, fmt.Sprint(key, ": ", values[key]))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func formatList(values []string) string {
	return "[" + strings.Join(slices.Sorted(slices.Values(values)), ", ") + "]"
}

package workers_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/queue"
	"sverka/internal/testkit/pgtest"
)

// model is what sverka must do, with no batches, buckets or database.
type model struct {
	every map[string]int
	day   int
	codes map[string]*modelCode
}

type modelCode struct {
	forgotten bool
	versions  []modelVersion
}

type modelVersion struct {
	status              string
	firstSeen, lastSeen int
}

func (m *model) run(truth func(string) string, all bool) (result batch.Result) {
	for name, code := range m.codes {
		now := modelVersion{truth(name), m.day, m.day}
		if code.forgotten {
			continue
		}
		if len(code.versions) == 0 {
			code.versions = append(code.versions, now)
			result.FirstSeen++
			continue
		}
		last := &code.versions[len(code.versions)-1]
		days, named := m.every[last.status]
		switch {
		case !all && (m.day-last.lastSeen < max(days, 1) || named && days == 0):
		case last.status == now.status:
			last.lastSeen = m.day
			result.Unchanged++
		default:
			code.versions = append(code.versions, now)
			result.Changed++
		}
	}
	return result
}

func (m *model) history() []string {
	var rows []string
	for name, code := range m.codes {
		if len(code.versions) == 0 {
			rows = append(rows, name+" 1 t   ")
		}
		for i, v := range code.versions {
			current := fmt.Sprint(i == len(code.versions)-1)[:1]
			rows = append(rows, fmt.Sprint(name, " ", i+1, " ", current, " ", v.status, " ", m.day-v.firstSeen, m.day-v.lastSeen))
		}
	}
	return rows
}

func TestHistoryFollowsTheModel(t *testing.T) {
	t.Parallel()
	const history = `
		SELECT format('%s %s %s %s %s %s', cis, lifecycle_num, is_current, status,
		              extract(day FROM now() - first_seen_at), extract(day FROM now() - updated_at))
		FROM sverka.code_history`
	someCodes := rapid.SliceOfN(rapid.SampledFrom(codesFrom(0, 25)), 1, 15)
	status := rapid.SampledFrom([]string{"INTRODUCED", "RETIRED", "WRITTEN_OFF", "NOT_FOUND"})

	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, 0)
		m := model{codes: map[string]*modelCode{}}
		w.opts.Workers = 3
		w.opts.BatchSize = rapid.IntRange(1, 30).Draw(t, "batch size")
		var statuses sync.Map
		truth := func(code string) string {
			status, _ := statuses.LoadOrStore(code, "INTRODUCED")
			return status.(string)
		}
		w.registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
			if truth(code) == "NOT_FOUND" {
				return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q}, "errorCode": "404"}`, code)
			}
			return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "status": %q}}`, code, truth(code))
		})
		run := func(t *rapid.T) {
			all := rapid.IntRange(0, 4).Draw(t, "all") == 4
			pgtest.Equal(t, "result", w.mustRun(dispatcher.RunOptions{All: all}), m.run(truth, all))
		}

		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				codes := someCodes.Draw(t, "codes")
				w.add(codes, queue.AddOptions{Priority: rapid.Uint8().Draw(t, "priority")})
				for _, code := range codes {
					if m.codes[code] == nil {
						m.codes[code] = &modelCode{}
					}
					m.codes[code].forgotten = false
				}
			},
			"forget": func(t *rapid.T) {
				codes := someCodes.Draw(t, "codes")
				_, err := queue.Forget(t.Context(), w.pool, codes)
				pgtest.Must(t, err)
				for _, code := range codes {
					if m.codes[code] != nil {
						m.codes[code].forgotten = true
					}
				}
			},
			"change": func(t *rapid.T) {
				for _, code := range someCodes.Draw(t, "codes") {
					statuses.Store(code, status.Draw(t, "status"))
				}
			},
			"next day": func(t *rapid.T) {
				pgtest.PassDays(t, w.pool, 1)
				m.day++
				if rapid.IntRange(0, 5).Draw(t, "new cadences") == 5 {
					m.every = rapid.MapOfN(status, rapid.IntRange(0, 3), 0, 3).Draw(t, "every")
					w.setCadences(m.every)
				}
				run(t)
			},
			"run": run,
			"": func(t *rapid.T) {
				got, want := pgtest.Column[string](t, w.pool, history), m.history()
				slices.Sort(got)
				slices.Sort(want)
				pgtest.Equal(t, "history", strings.Join(got, "\n"), strings.Join(want, "\n"))
			},
		})
		pgtest.Audit(t, w.pool)
	})
}

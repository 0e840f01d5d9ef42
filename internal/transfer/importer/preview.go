package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sverka/internal/code/field"
)

// The disk space and time that an import takes, as docs/performance.md measured it.
const (
	bytesPerCode, bytesPerVersion = 500, 250
	timePerCode, timePerVersion   = 20 * time.Microsecond, 12 * time.Microsecond
	timePerAnswerByte             = 25 * time.Nanosecond
)

const samplesShown = 5

// Preview is what an import into an empty database would do.
type Preview struct {
	Result
	// Mapping has their column for each of ours that they have.
	Mapping map[string]string `json:"mapping"`
	Unused  []string          `json:"unused"`
	Samples []Sample          `json:"samples"`

	Seconds float64 `json:"estimated_seconds"`
	Bytes   int64   `json:"estimated_bytes"`
}

// Sample is a version as it would be stored.
type Sample struct {
	CIS          string    `json:"cis"`
	LifecycleNum int       `json:"lifecycle_num"`
	Status       string    `json:"status"`
	OwnerINN     string    `json:"owner_inn"`
	FirstSeenAt  time.Time `json:"first_seen_at"`
	UpdatedAt    time.Time `json:"updated_at"`
	Known        []string  `json:"imported_fields"`
}

// Mapping returns their column for each of ours that they have, and their columns that are left.
func (s *Source) Mapping() (mapped map[string]string, unused []string) {
	mapped, unused = map[string]string{}, []string{}
	for ours, c := range s.mapping {
		if s.mapping.has(ours) {
			mapped[columns[ours][0]] = c.name
		}
	}
	for _, c := range s.theirs {
		if !slices.Contains(s.mapping, c) {
			unused = append(unused, c.name)
		}
	}
	return mapped, unused
}

// Preview reads the whole source, and writes nothing.
func (s *Source) Preview(ctx context.Context, w Observer) (Preview, error) {
	var (
		preview         Preview
		j               = job{Observer: w}
		began           = time.Now()
		versions, bytes int
	)
	err := s.eachChunk(ctx, &j, func(_ context.Context, c *chunk) error {
		for _, code := range slices.Concat(c[:]...) {
			versions += max(len(code.versions), min(1, len(code.rows)))
			for i, v := range code.versions {
				bytes += len(v.best.info)
				if len(preview.Samples) < samplesShown {
					preview.Samples = append(preview.Samples, Sample{
						CIS: code.cis, LifecycleNum: i + 1, Status: v.Status(), OwnerINN: v.Text(field.OwnerINN),
						FirstSeenAt: v.firstSeen, UpdatedAt: v.updated, Known: v.Known,
					})
				}
			}
		}
		return nil
	})
	if err != nil {
		return preview, fmt.Errorf("preview the import: %w", err)
	}
	preview.Result = j.Result
	preview.Imported = versions
	preview.Merged = j.Read - versions - j.Rejected
	preview.Mapping, preview.Unused = s.Mapping()
	preview.Bytes = int64(j.Codes*bytesPerCode + versions*bytesPerVersion + bytes*5/4)
	writing := time.Duration(j.Codes)*timePerCode + time.Duration(versions)*timePerVersion + time.Duration(bytes)*timePerAnswerByte
	preview.Seconds = (time.Since(began) + writing).Seconds()
	return preview, nil
}

package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/status/doctor"
)

// doctorTimeout keeps a silent database or registry from holding an examination up for minutes.
const doctorTimeout = 30 * time.Second

// Examine tries each part of the set-up, and changes nothing.
func (s *Service) Examine(ctx context.Context) []doctor.Finding {
	ctx = postgres.WithStatementTimeout(ctx, doctorTimeout)
	var exam doctor.Examination
	s.examineDatabase(ctx, &exam)
	if err := s.buildWebhooks(); err != nil {
		exam.Note("settings", doctor.Failed, err.Error(), doctor.FixSettings)
	}
	s.examineRegistry(ctx, &exam)
	return exam.Findings()
}

// Sample asks about some codes with an account's token, by default the first one's, and stores nothing.
func (s *Service) Sample(ctx context.Context, account string, codes []string) ([]doctor.Finding, error) {
	if err := s.prepareRegistry(); err != nil {
		return nil, err
	}
	accounts := s.Settings.AllAccounts()
	i := slices.IndexFunc(accounts, func(a config.Account) bool { return a.Name == account || account == "" })
	if i < 0 {
		return nil, &config.Error{Key: "accounts." + account, Problem: "is not in the settings"}
	}
	var exam doctor.Examination
	s.examineDatabase(postgres.WithStatementTimeout(ctx, doctorTimeout), &exam) // for the running nodes' rate limiter and token
	version := doctor.Finding{Part: "version", Result: doctor.OK, Detail: s.Version}
	return append([]doctor.Finding{version}, exam.Sample(ctx, accounts[i], s.Settings.API, codes)...), nil
}

func (s *Service) examineDatabase(ctx context.Context, exam *doctor.Examination) {
	err := s.connect(ctx, MustExist)
	switch settingsErr, _ := errors.AsType[*config.Error](err); {
	case err == nil:
		exam.Database(ctx, s.pool)
	case settingsErr != nil && settingsErr.Key == "": // There is no embedded database yet; the first `add` makes it.
		exam.Note("database", doctor.Skipped, err.Error(), "")
	case errors.Is(err, postgres.ErrEncoding):
		exam.Note("database", doctor.Failed, err.Error(), "Point database.url at a database made with ENCODING 'UTF8'.")
	case s.Settings.Database.URL == "":
		exam.Note("database", doctor.Failed, err.Error(), "Check database.dir and database.binaries, or set database.url.")
	default:
		exam.Note("database", doctor.Failed, err.Error(), "Fix database.url or the server until `psql` connects with that URL from this machine.")
	}
}

func (s *Service) examineRegistry(ctx context.Context, exam *doctor.Examination) {
	if err := s.prepareRegistry(); err != nil {
		exam.Note("settings", doctor.Failed, err.Error(), doctor.FixSettings)
		return
	}
	settings := s.Settings
	settings.API.Timeout = min(settings.API.Timeout, doctorTimeout)
	exam.Registry(ctx, settings)
}

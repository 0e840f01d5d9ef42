package service

import (
	"context"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/quota"
)

// Reloads say when a daemon reads its settings again, and how. With the zero value it never does.
type Reloads struct {
	Requests <-chan struct{}
	Load     func() (config.Config, error)
}

// reloader takes up changed secrets, rate limits and the TLS certificate while the workers go on.
// It first prepares every change, so that bad settings change nothing.
type reloader struct {
	*Service
	Reloads
	needsRestart       []string
	succeeded, pending prometheus.Gauge
}

func newReloader(s *Service, reloads Reloads) *reloader {
	gauge := func(name, help string) prometheus.Gauge {
		return promauto.With(s.metrics).NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	r := &reloader{
		Service: s, Reloads: reloads,
		succeeded: gauge("sverka_config_last_reload_successful", "Whether this node took up its settings when it last read them."),
		pending:   gauge("sverka_config_settings_needing_restart", "Changed settings that this node takes up only at a restart."),
	}
	r.succeeded.Set(1)
	return r
}

func (r *reloader) run(ctx context.Context) error {
	for {
		select {
		case <-r.Requests:
			r.report(r.reload(r.WithStatementTimeout(ctx)))
		case <-ctx.Done():
			return nil
		}
	}
}

func (r *reloader) report(err error) {
	result := control.Reload{NeedsRestart: r.needsRestart}
	if err != nil {
		result.Error = strings.ToValidUTF8(r.Settings.Redactor().Redact(err.Error()), "?")
		r.succeeded.Set(0)
		r.Log.Error("the settings were not reloaded, and the old ones hold", "error", err)
	} else {
		r.succeeded.Set(1)
		r.pending.Set(float64(len(r.needsRestart)))
		if len(r.needsRestart) > 0 {
			r.Log.Warn("these settings need a restart", "settings", strings.Join(r.needsRestart, ", "))
		}
		r.Log.Info("settings reloaded")
	}
	r.engine.ReportReload(result)
}

func (r *reloader) reload(ctx context.Context) error {
	next, err := r.Load()
	if err != nil {
		return err
	}
	if r.Simulate {
		next = simulated(next)
		next.API.URL = r.Settings.API.URL
	}
	c := change{reloader: r, next: next, needsRestart: r.Settings.NeedRestart(next)}
	for _, prepare := range []func(context.Context) error{c.prepareAccounts, c.prepareWebhooks, c.prepareCertificate, c.preparePassword} {
		if err := prepare(ctx); err != nil {
			return err
		}
	}
	for _, apply := range c.steps {
		apply()
	}
	r.needsRestart = c.needsRestart
	return nil
}

// A change is one reload while it is prepared. Its steps cannot fail.
type change struct {
	*reloader
	next         config.Config
	needsRestart []string
	steps        []func()
}

func (c *change) prepareAccounts(ctx context.Context) error {
	if err := c.checkRegistrySettings(c.next); err != nil {
		return err
	}
	all := c.next.AllAccounts()
	for _, a := range c.accounts {
		i := slices.IndexFunc(all, func(next config.Account) bool { return next.Name == a.Name })
		if i < 0 {
			continue
		}
		if all[i].INN != a.INN || c.next.API.URL != c.Settings.API.URL {
			continue // The new token may be another company's, or for another host. Both settings need a restart.
		}
		apply, err := a.PrepareReload(all[i], c.next.API.Headers)
		if err != nil {
			return err
		}
		c.steps = append(c.steps, func() {
			if changed := apply(); changed { // If this fails, the next probe comes at its usual time.
				_ = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) { quota.ProbeNow(tx, []string{a.Name}) })
			}
		})
	}
	return nil
}

func (c *change) prepareWebhooks(context.Context) error {
	for name, sender := range c.webhooks {
		if w := c.next.Webhooks[name]; w != nil {
			c.steps = append(c.steps, func() { _ = sender.SetReceiver(string(w.URL), string(w.Secret), w.Headers.Reveal()) }) // Load has checked the secret.
		}
	}
	return nil
}

func (c *change) prepareCertificate(context.Context) error {
	if c.next.HTTP.TLSCertFile == "" {
		return nil
	}
	certificate, err := loadCertificate(c.next.HTTP)
	c.steps = append(c.steps, func() { c.certificate.Store(certificate) })
	return err
}

func (c *change) preparePassword(ctx context.Context) error {
	if c.Settings.Database.URL == "" || c.next.Database.URL == "" {
		return nil
	}
	apply, err := c.password.Prepare(ctx, c.pool, string(c.next.Database.URL))
	if apply != nil {
		c.steps = append(c.steps, apply)
		c.needsRestart = slices.DeleteFunc(c.needsRestart, func(key string) bool { return key == "database.url" })
	}
	return blameURL(err)
}

package service

import (
	"context"
	"maps"
	"net"
	"time"

	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/server"
	"sverka/internal/simulator"
)

// simulated returns the settings without those that reach real systems: the database, the
// registry, the tokens and the webhooks.
func simulated(c config.Config) config.Config {
	c.Database.URL, c.Webhooks = "", nil
	c.API = config.API{RequestsPerSecond: c.API.RequestsPerSecond, Timeout: c.API.Timeout}
	c.Token = config.Token{Mode: account.SimulatedMode, INN: c.Token.INN}
	c.Accounts = maps.Clone(c.Accounts)
	for name, a := range c.Accounts {
		c.Accounts[name] = new(*a)
		c.Accounts[name].Token = config.Token{Mode: account.SimulatedMode, INN: a.INN}
	}
	return c
}

// startSimulator serves the simulator on a loopback port until the service is closed, and points api.url at it.
func (s *Service) startSimulator() error {
	if s.simulator != nil {
		return nil
	}
	// Its days are the calendar's, so tomorrow's run finds changes.
	return s.serveSimulator(simulator.New(simulator.Options{Day: int(time.Now().Unix() / 86400), DayLength: 24 * time.Hour}))
}

func (s *Service) serveSimulator(sim *simulator.Simulator) error {
	return s.inProcess.add(func() (func(), error) {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		ctx, stop := context.WithCancel(context.Background())
		go server.Serve(ctx, listener, sim, s.Log) //nolint:errcheck // The client of the registry reports the fault.
		s.simulator = sim
		s.Settings.API.URL = "http://" + listener.Addr().String() + simulator.BasePath
		return stop, nil
	})
}

package clitest

import "sverka/internal/simulator"

// The tax numbers of the two accounts of WithDairy.
const (
	DefaultINN = "7700000001"
	DairyINN   = "7700000002"
)

// TwoCompanies returns the options of a registry that knows both accounts of WithDairy.
func TwoCompanies() simulator.Options {
	return simulator.Options{Participants: []simulator.Participant{{INN: DefaultINN}, {INN: DairyINN}}}
}

// WithDairy returns the settings with two accounts: default and dairy.
func (env Env) WithDairy() Env {
	return env.With("ACCOUNTS_DEFAULT_INN", DefaultINN, "TOKEN_INN", DefaultINN,
		"ACCOUNTS_DAIRY_INN", DairyINN, "ACCOUNTS_DAIRY_TOKEN_INN", DairyINN, "ACCOUNTS_DAIRY_TOKEN_SIGN_COMMAND", "base64")
}

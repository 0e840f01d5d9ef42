package account

import (
	"context"
	"encoding/base64"
	"fmt"

	"sverka/api"
	"sverka/internal/config"
	"sverka/token"
)

// SimulatedMode is the token.mode under --simulate. It signs in with no certificate, and no file can set it.
const SimulatedMode = "simulated"

// TokenSource returns where new tokens come from, or nil for a static token.
func TokenSource(c config.Token, opts api.Options) (token.Source, error) {
	auth, err := api.NewAuth(opts)
	if err != nil {
		return nil, err
	}
	switch c.Mode {
	case "static":
		return nil, nil
	case "gateway":
		return token.Gateway(token.GatewayOptions{
			URL: string(c.URL), Method: c.Method, Username: c.Username, Password: string(c.Password),
			Headers: c.Headers.Reveal(), Body: string(c.Body), TokenField: c.TokenField, ExpiryField: c.ExpiryField,
			CAFile: opts.CAFile, Timeout: opts.Timeout,
		})
	case SimulatedMode:
		return func(ctx context.Context, gate api.Gate) (api.Token, error) {
			return auth.SignIn(ctx, gate, c.INN, signForSimulator)
		}, nil
	}
	return token.SignIn(auth, token.SignInOptions{Command: c.SignCommand, INN: c.INN}), nil
}

func signForSimulator(_ context.Context, challenge string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(challenge)), nil
}

// TokenOwner gathers the settings that decide which company a token is issued to.
func TokenOwner(account string, c config.Token) token.Owner {
	if c.Mode == "gateway" {
		source := fmt.Sprintf("%q %q %q %q", string(c.URL), c.Username, c.Headers.Reveal(), string(c.Body))
		return token.Owner{Account: account, INN: c.INN, Source: source}
	}
	return token.Owner{Account: account, INN: c.INN, Source: fmt.Sprintf("%q", c.SignCommand)}
}

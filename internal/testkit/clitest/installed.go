package clitest

import "maps"

// Installed returns the settings for a database and a simulator, with no schedule and short waits.
func Installed(databaseURL, apiURL string) Env {
	return Env{
		"DATABASE_URL": databaseURL, "API_URL": apiURL, "TOKEN_SIGN_COMMAND": "base64", "HTTP_LISTEN": "127.0.0.1:0",
		"API_REQUESTS_PER_SECOND": "50", "RETRY_BACKOFF": "10ms", "RECHECK_SCHEDULE": "",
		"DISPATCHER_WORKERS": "2", // Each opens a connection, which costs PostgreSQL more than most requests do.
	}
}

// With returns the settings with pairs of names and values changed.
func (env Env) With(pairs ...string) Env {
	env = maps.Clone(env)
	for i := 0; i < len(pairs); i += 2 {
		env[pairs[i]] = pairs[i+1]
	}
	return env
}

package token

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"sverka/api"
	"sverka/internal/secret"
)

// SignInOptions say how to sign the registry's challenge.
type SignInOptions struct {
	// Command reads the challenge on standard input, and prints the attached
	// signature in base64. It is a list of arguments, and no shell sees it.
	Command []string
	// INN is the participant's tax number, for a signer under a power of attorney.
	INN string
	// Timeout ends a command that hangs, as one that asks for a PIN does, and its children: a minute.
	Timeout time.Duration
}

// SignIn returns a Source that signs in to the registry.
func SignIn(auth *api.Auth, opts SignInOptions) Source {
	return func(ctx context.Context, gate api.Gate) (api.Token, error) {
		return auth.SignIn(ctx, gate, opts.INN, opts.Sign)
	}
}

// Sign runs the command on a challenge, and returns the signature.
func (o SignInOptions) Sign(ctx context.Context, challenge string) (string, error) {
	o.Timeout = cmp.Or(o.Timeout, time.Minute)
	if len(o.Command) == 0 {
		return "", signError("is not set")
	}
	limited, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, o.Command[0], o.Command[1:]...)
	cmd.Stdin = strings.NewReader(challenge)
	cmd.WaitDelay = time.Second // for a child of the command that keeps its output open
	groupWithChildren(cmd)
	cmd.Cancel = func() error { return killWithChildren(cmd.Process) }
	out, err := cmd.Output()
	if err != nil && cmd.Process != nil {
		killOrphans(cmd.Process)
	}

	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", signError(fmt.Sprintf("did not end in %s", o.Timeout))
	case ran:
		return "", signError(fmt.Sprintf("failed (%v%s)", exit, o.lastMessage(string(exit.Stderr))))
	case err != nil:
		return "", signError(fmt.Sprintf("could not be run (%v)", err))
	}

	var signature strings.Builder
	for line := range strings.Lines(string(out)) {
		if !strings.HasPrefix(line, "-----") { // PEM's first and last line
			signature.WriteString(strings.TrimSpace(line))
		}
	}
	if raw, err := base64.StdEncoding.DecodeString(signature.String()); err != nil || len(raw) == 0 {
		return "", signError("printed no base64")
	}
	return signature.String(), nil
}

// lastMessage returns the last line of the command's error output, ready to follow its exit status.
// Any value among the command's arguments may be a PIN, so all of them are hidden.
func (o SignInOptions) lastMessage(stderr string) string {
	var values []string
	for _, argument := range o.Command[1:] {
		if strings.HasPrefix(argument, "-") {
			_, argument, _ = strings.Cut(argument, "=")
		}
		values = append(values, argument)
	}
	stderr = strings.TrimSpace(secret.New(values...).Redact(stderr))
	if stderr == "" {
		return ""
	}
	return fmt.Sprintf(": %.200q", stderr[strings.LastIndexByte(stderr, '\n')+1:])
}

func signError(what string) error {
	return &api.Error{
		Kind:    api.Misconfigured,
		Message: "token.sign_command " + what + ": it must read the challenge on standard input and print its signature in base64",
	}
}

package cli

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"sverka/internal/config"
	"sverka/internal/message"
	"sverka/internal/roster"
	"sverka/internal/stock"
)

// A wordedError is a command's own error whose text is in words.json. It wraps those of its values that are errors.
type wordedError struct {
	key    string
	values []any
}

func worded(key string, values ...any) error { return &wordedError{key, values} }

// usage is usagef for a text of words.json.
func usage(key string, values ...any) error { return usageError{worded(key, values...)} }

func (e *wordedError) Error() string { return english.say(e.key, e.values...) }

func (e *wordedError) Unwrap() (causes []error) {
	for _, value := range e.values {
		if err, isError := value.(error); isError {
			causes = append(causes, err)
		}
	}
	return causes
}

// An argumentsError means that a command got too few or too many arguments.
type argumentsError struct{ error }

func (e argumentsError) Unwrap() error { return e.error }

// explain says an error. One that has no words is not for a clerk to mend, so it stays English, for the administrator.
func (l language) explain(err error) string {
	if l.isEnglish() {
		return err.Error()
	}
	if own, ok := errors.AsType[*wordedError](err); ok {
		return l.say(own.key, own.values...)
	}
	if text := l.explainByType(err); text != "" {
		return text
	}
	if m := message.Of(err); m != nil {
		return l.message(m, err.Error())
	}
	return l.say("terminal.error.other", err.Error())
}

// explainByType says the errors that have no message, or whose message is for the page. For any other, it returns "".
func (l language) explainByType(err error) string {
	switch e := err.(type) { //nolint:errorlint // An error around one of these says more than it does.
	case *pflag.NotExistError:
		_, flag, _ := strings.Cut(e.Error(), " -")
		return l.say("terminal.error.no_flag", "-"+flag)
	case *pflag.ValueRequiredError:
		return l.say("terminal.error.no_value", "--"+e.GetFlag().Name)
	case *pflag.InvalidValueError:
		return l.say("terminal.error.wrong_value", "--"+e.GetFlag().Name, e.GetValue())
	case argumentsError:
		return l.say("terminal.error.arguments")
	case *fs.PathError:
		return l.say("terminal.error.in_file", e.Path, e.Err)
	case syscall.Errno:
		if errors.Is(e, fs.ErrNotExist) {
			return l.say("terminal.error.no_file")
		}
		if errors.Is(e, fs.ErrPermission) {
			return l.say("terminal.error.no_permission")
		}
	}
	if refused, ok := errors.AsType[stock.RefusedError](err); ok {
		return l.say("terminal.stock.refused", refused.Why)
	}
	if unknown, ok := errors.AsType[roster.UnknownError](err); ok {
		return l.say("terminal.error.no_account", printable(unknown.Name), strings.Join(unknown.Known, ", "))
	}
	if errors.Is(err, roster.ErrNeedsAccount) {
		return l.say("terminal.error.needs_account")
	}
	if _, ok := errors.AsType[*config.Error](err); ok && message.Of(err) == nil {
		return l.say("terminal.error.settings", err.Error())
	}
	return ""
}

// flagsOfMessages has the flag that mends what a message says. The English text names it, but the words are for the page too.
var flagsOfMessages = map[string]string{"two_columns": "--column", "unread_column": "--column", "seller_not_owner": "--owner"}

// message says a message, which may be nil. Its English text is given, since a stored one has lost it.
func (l language) message(m *message.Message, englishText string) string {
	if l.isEnglish() || m == nil {
		return englishText
	}
	text := l.withInputName(l.Lang.Message(m, englishText))
	for m.Cause != nil {
		m = m.Cause
	}
	return text + l.sayIfAny("terminal.error.see_flag", flagsOfMessages[m.Code])
}

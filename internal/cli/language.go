package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/report/words"
)

// A language says what a command prints for people. The words are in words.json, under keys that start with "terminal.".
type language struct{ words.Voice }

var english = language{words.Voice{Lang: words.English}}

// inRussianToo gives a command and its subcommands the flag --lang. A command without it prints English, whatever the locale.
func inRussianToo(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("lang", "", "the language of the output and of reports, `ru or en` (default: by the locale)")
	accepts := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if err := accepts(cmd, args); err != nil {
			return argumentsError{err}
		}
		return nil
	}
	for _, sub := range cmd.Commands() {
		inRussianToo(sub)
	}
	return cmd
}

// chooseLanguage takes the language that the command's flag --lang names, or else that of the locale.
func (a *app) chooseLanguage(cmd *cobra.Command) error {
	flag := cmd.Flag("lang")
	if flag == nil {
		return nil
	}
	if strings.HasPrefix(cmp.Or(a.getenv("LC_ALL"), a.getenv("LC_MESSAGES"), a.getenv("LANG")), "ru") {
		a.lang.Lang = words.Russian
	}
	switch named := words.Lang(strings.ToLower(flag.Value.String())); named {
	case "":
	case words.Russian, words.English:
		a.lang.Lang = named
	default:
		return usage("terminal.error.lang")
	}
	return nil
}

func (l language) isEnglish() bool { return l.Lang == words.English }

// say returns a key's text with the values, as words.Lang.Format does. It explains a value that is an error.
func (l language) say(key string, values ...any) string {
	said := make([]any, len(values))
	for i, value := range values {
		said[i] = value
		if err, isError := value.(error); isError {
			said[i] = l.explain(err)
		}
	}
	return l.Format(key, said...)
}

// sayIfAny is say for a part of a sentence that is left out if its value is empty.
func (l language) sayIfAny(key, value string) string {
	if value == "" {
		return ""
	}
	return l.Format(key, value)
}

// name says a name that programs know too, such as a verdict, a reason or a status. English prints it as it is.
func (l language) name(kind, name string) string {
	if l.isEnglish() {
		return name
	}
	key := kind + "." + name
	if text := l.Say(key); text != key {
		return text
	}
	return name
}

func (l language) reason(reason rules.Reason) string { return l.name("reason", string(reason)) }

func (l language) reasons(reasons []rules.Reason) (names []string) {
	for _, reason := range reasons {
		names = append(names, l.reason(reason))
	}
	return names
}

// list joins reasons. Russian ones have commas of their own.
func (l language) list(items []string) string {
	if l.isEnglish() {
		return strings.Join(items, ", ")
	}
	return strings.Join(items, "; ")
}

// withInputName translates the name of standard input in a text. The name itself stays English, because JSON has it.
func (l language) withInputName(text string) string {
	if l.isEnglish() || !strings.Contains(text, standardInput) {
		return text
	}
	return strings.Replace(text, standardInput, l.say("terminal.input.standard"), 1)
}

// where says where an entry is in its file.
func (l language) where(e files.Entry) string {
	if l.isEnglish() {
		return e.Where()
	}
	text := l.withInputName(e.File) + l.sayIfAny("terminal.input.sheet", e.Sheet)
	switch {
	case e.Line == 0:
		return text
	case e.Goods != nil:
		return text + l.say("terminal.input.line_of_goods", strconv.Itoa(e.Line))
	}
	return text + l.say("terminal.input.line", strconv.Itoa(e.Line))
}

// notify is note for a text of words.json.
func (a *app) notify(key string, values ...any) { a.note("%s", a.lang.say(key, values...)) }

// Package cli is the command line: one file per command. A command parses its arguments, calls the service and prints.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/roster"
)

// Exit codes. Success is 0.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitFindings = 3
)

var (
	// errFindings means that a command did its work, but found problems such as bad codes. It has already printed them.
	errFindings    = errors.New("done, with findings")
	errInterrupted = worded("terminal.error.interrupted")
)

// usageError is a mistake in the arguments. Its text says how to fix the mistake.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func init() { cobra.EnableCommandSorting = false }

// Invocation is what a command gets from whoever starts it.
type Invocation struct {
	Args []string
	// Environ has the form of os.Environ.
	Environ               []string
	Stdin, Stdout, Stderr *os.File
	// Pool, if set, is used in place of the database that the settings name.
	Pool *pgxpool.Pool
}

// Main runs one command as the whole process, which signals stop. It returns the exit code.
func Main(args []string) int {
	a := &app{}
	ctx, stop := a.catchSignals()
	defer stop()
	return a.execute(ctx, Invocation{Args: args, Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
}

// Run runs one command beside whatever else the process does, and returns the exit code.
// It catches no signals: the end of ctx stops the command as Ctrl-C would.
func Run(ctx context.Context, in Invocation) int {
	return new(app).execute(ctx, in)
}

// Commands returns the tree of all commands with their flags. It is for reading, and not for running.
func Commands() *cobra.Command {
	root := new(app).root()
	root.InitDefaultCompletionCmd()
	return root
}

func (a *app) execute(ctx context.Context, in Invocation) int {
	defer a.close()
	a.args = in.Args
	a.environ = in.Environ
	a.givenPool = in.Pool
	a.lang = english
	a.signalled = ctx.Done()
	a.stdin = a.stream(in.Stdin)
	a.stdout = a.stream(in.Stdout)
	a.stderr = &console{out: a.stream(in.Stderr)}
	a.useSettings(config.Default())

	root := a.root()
	root.SetArgs(in.Args)
	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, a.helpRefused)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	if !a.started {
		_ = a.chooseLanguage(cmd) // The first mistake is the one to tell.
	}
	return a.fail(cmd, err)
}

// fail prints a command's error, and returns the exit code for it.
func (a *app) fail(cmd *cobra.Command, err error) int {
	_, badUsage := errors.AsType[usageError](err)
	_, badConfig := errors.AsType[*config.Error](err)
	_, hostChanged := errors.AsType[*control.HostError](err)
	_, unknownAccount := errors.AsType[roster.UnknownError](err)
	_, fileError := errors.AsType[*os.PathError](err)
	switch {
	case errors.Is(err, errFindings):
		return exitFindings
	case fileError && errors.Is(err, syscall.EPIPE):
		return exitFailed // The reader of the output has gone, so there is nobody to tell.
	case badUsage, !a.started && !badConfig:
		fmt.Fprintln(a.stderr, a.lang.say("terminal.error.usage", err, cmd.CommandPath()))
		return exitUsage
	case errors.Is(err, roster.ErrNeedsAccount):
		a.printError(fmt.Errorf("%w: give --account", err))
		return exitUsage
	case badConfig, hostChanged, unknownAccount:
		a.printError(err)
		return exitUsage
	}
	a.printError(err)
	return exitFailed
}

// addressWithPassword matches an argument such as that of `import --from`.
var addressWithPassword = regexp.MustCompile(`^(?:--[\w-]+=)?(.*(?:://.*@|password\s*=).*)$`)

// secretArguments returns the arguments that contain a password, even if they follow the wrong flag.
func secretArguments(args []string) (secrets []string) {
	for _, arg := range args {
		if match := addressWithPassword.FindStringSubmatch(arg); match != nil {
			secrets = append(secrets, match[1])
		}
	}
	return secrets
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "sverka",
		Short: "Keep marking codes in PostgreSQL in step with the Chestny Znak registry",
		Example: `  sverka demo                          the whole job on made-up codes
  sverka check delivery.xml            may we accept this delivery?
  sverka --simulate check codes.txt    the same with no certificate, against the simulator
  sverka serve                         check known codes every night, and serve the web page`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.configFile, "config", "", "read the settings from `FILE` (default config.yaml, then /etc/sverka/config.yaml)")
	flags.BoolVar(&a.simulate, "simulate", false, "use the built-in simulator, and an embedded database of its own")
	flags.BoolVar(&a.json, "json", false, "print results as JSON")

	addSection(root, "Everyday work:", a.demoCommand(),
		inRussianToo(a.checkCommand()), inRussianToo(a.receiveCommand()), inRussianToo(a.shipCommand()),
		a.addCommand(), a.runCommand(), inRussianToo(a.showCommand()), inRussianToo(a.reportCommand()), a.forgetCommand())
	addSection(root, "Stock, and where it disagrees with the registry:",
		inRussianToo(a.stockCommand()), inRussianToo(a.reconcileCommand()), a.balanceCommand())
	addSection(root, "Running the service:", a.serveCommand(), a.doctorCommand(), a.statusCommand(), a.runsCommand(),
		a.errorsCommand(), a.pauseCommand(), a.resumeCommand())
	addSection(root, "Connecting other systems:", a.keyCommand(), a.feedCommand(), a.findCommand(), a.indexCommand())
	addSection(root, "Looking after the data:", a.importCommand(), a.exportCommand(), a.purgeCommand(), a.migrateCommand())
	root.AddCommand(a.simulateCommand(), a.versionCommand())
	a.addHelp(root)
	return root
}

// addHelp adds cobra's command `help`, and makes a mistyped subcommand an error in every case.
// By itself, cobra answers `help stock lod`, `stock lod --help` and `completion bsh` with some help and success.
func (a *app) addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		topic, rest, err := root.Find(args)
		if err != nil {
			return err
		}
		return cobra.NoArgs(topic, rest)
	}

	printHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd.HasSubCommands() {
			a.helpRefused = cobra.NoArgs(cmd, cmd.Flags().Args())
		}
		if a.helpRefused == nil {
			printHelp(cmd, args)
		}
	})
}

// addSection adds commands that the help lists together under a title.
func addSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// action is a command's work. Any error before the action starts is a usage error.
type action func(ctx context.Context, args []string) error

// withoutSettings makes a command's RunE from an action that needs no settings.
func (a *app) withoutSettings(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := a.chooseLanguage(cmd); err != nil {
			return err
		}
		a.started = true
		return do(cmd.Context(), args)
	}
}

// withSettings makes a command's RunE from an action that needs the settings.
func (a *app) withSettings(do action) func(*cobra.Command, []string) error {
	return a.withoutSettings(func(ctx context.Context, args []string) error {
		settings, err := config.Load(a.configFile, a.environ)
		if err != nil {
			return err
		}
		a.useSettings(settings)
		if a.simulate {
			a.notify("terminal.simulating")
		}
		return do(ctx, args)
	})
}

// group makes a command that only has subcommands.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	for _, child := range commands {
		first, _, _ := strings.Cut(child.Example, "\n")
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n"+first, "\n")
	}
	return cmd
}

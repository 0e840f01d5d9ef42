package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sverka/api"
	"sverka/internal/server"
	"sverka/internal/simulator"
)

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate",
		Short: "Serve a simulator of the True API",
		Long: `Serve a simulator of the True API. It makes up an answer for any well-formed code, and about
1% of them change from one simulated day to the next. It accepts any signature in base64.`,
		Example: `  sverka simulate --latency 300ms --fault-rate 0.05
  SVERKA_API_URL=http://127.0.0.1:8081/api/v3/true-api SVERKA_TOKEN_SIGN_COMMAND=base64 sverka run`,
		Args: cobra.NoArgs,
	}
	var opts simulator.Options
	flags := cmd.Flags()
	listen := flags.String("listen", "127.0.0.1:8081", "listen on `ADDR`")
	flags.DurationVar(&opts.Latency, "latency", 0, "take this long over each request about codes")
	flags.Float64Var(&opts.FaultRate, "fault-rate", 0, "the `share` of requests about codes, 0 to 1, that meet a fault")
	flags.IntVar(&opts.RequestsPerSecond, "rate-limit", api.RateLimit,
		"answer 429 above `N` requests a second; 0 is no limit")
	flags.DurationVar(&opts.TokenLife, "token-life", 0, "let tokens expire after this long (default 10h)")
	flags.IntVar(&opts.Day, "day", 0, "start on simulated day `N`")
	flags.DurationVar(&opts.DayLength, "day-length", 0, "let a simulated day pass in this time (default: never)")
	flags.IntVar(&opts.Exports.Items, "balance", 10_000, "let the first `N` made-up items exist for the exports of balances")
	flags.DurationVar(&opts.Exports.Delay, "export-delay", 0, "take this long over each export")
	participants := flags.StringArray("participant", nil,
		"let only this company sign in: `INN[:RATE[:GROUP,…]]`, with its limit and product groups; repeat it for more")

	cmd.RunE = a.withoutSettings(func(ctx context.Context, _ []string) error {
		for _, text := range *participants {
			p, ok := parseParticipant(text)
			if !ok {
				return usagef("--participant must look like 7700000002, 7700000002:10 or 7700000002:10:milk,water")
			}
			opts.Participants = append(opts.Participants, p)
		}
		if opts.FaultRate < 0 || opts.FaultRate > 1 {
			return usagef("--fault-rate must be from 0 to 1")
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", *listen)
		if err != nil {
			return fmt.Errorf("%w: choose another --listen", err)
		}
		base := "http://" + listener.Addr().String()
		result := struct {
			URL        string `json:"url"`
			GatewayURL string `json:"gateway_url"`
		}{base + simulator.BasePath, base + simulator.GatewayPath}
		if err := a.printLine(result, "SVERKA_API_URL=%s\nSVERKA_TOKEN_SIGN_COMMAND=base64", result.URL); err != nil {
			return err
		}
		return server.Serve(ctx, listener, simulator.New(opts), a.log)
	})
	cmd.AddCommand(a.simulateCodesCommand(), a.simulateDeliveryCommand())
	return cmd
}

var participantText = regexp.MustCompile(`^([0-9]+)(?::([0-9]*)(?::([a-z_,]+))?)?$`)

func parseParticipant(text string) (p simulator.Participant, ok bool) {
	match := participantText.FindStringSubmatch(text)
	if match == nil {
		return p, false
	}
	p.INN = match[1]
	p.ProductGroups = strings.FieldsFunc(match[3], func(r rune) bool { return r == ',' })
	p.RequestsPerSecond, _ = strconv.Atoi(match[2]) // An empty one is the default.
	return p, true
}

func (a *app) simulateCodesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "codes N",
		Short:   "Print made-up codes, the same each time",
		Example: "  sverka simulate codes 100000 > codes.txt",
		Args:    cobra.ExactArgs(1),
		RunE: a.withoutSettings(func(ctx context.Context, args []string) error {
			n, err := strconv.Atoi(args[0])
			if err != nil || n < 0 {
				return usagef("%q is not a number of codes", args[0])
			}
			out := bufio.NewWriter(a.stdout)
			for i := range n {
				if _, err := out.WriteString(simulator.Code(i) + "\n"); err != nil {
					return err
				}
				if err := ctx.Err(); err != nil {
					return err
				}
			}
			return out.Flush()
		}),
	}
}

func (a *app) simulateDeliveryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delivery",
		Short: "Write a made-up delivery document (УПД) with faults of each kind",
		Long: `Write a made-up delivery document: an УПД 5.03 in windows-1251. Its first lines are sound, and each of
the others has one fault. The simulator gives the same answers for its codes on any day.`,
		Example: `  sverka simulate delivery -o upd.xml
  sverka --simulate check upd.xml`,
		Args: cobra.NoArgs,
	}
	name := cmd.Flags().StringP("output", "o", "", "write to `FILE` (default standard output)")
	cmd.RunE = a.withoutSettings(func(context.Context, []string) error {
		write := func(w io.Writer) error {
			_, err := w.Write(simulator.Delivery())
			return err
		}
		if *name == "" {
			return write(a.stdout)
		}
		return a.writeFile(*name, write)
	})
	return cmd
}

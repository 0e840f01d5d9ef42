//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// company has a daemon, an API key, and a folder in which scripts run.
type company struct {
	*testing.T
	env          clitest.Env
	pool         *pgxpool.Pool
	registry     *apitest.Registry
	address, key string
	dir          string
}

func newCompany(t *testing.T) company {
	t.Helper()
	t.Parallel()
	url := pgtest.URL(t)
	registry := apitest.New(t, simulator.Options{})
	c := company{T: t, pool: pgtest.Connect(t, url), registry: registry, dir: t.TempDir()}
	c.env = clitest.Installed(url, registry.URL).With("ACCOUNTS_DEFAULT_INN", simulator.Owner)
	c.key = strings.TrimSpace(c.env.Start(t, "", "key", "add", "scripts", "--scope", "write").Exits(t, 0))
	c.address = c.env.Start(t, "", "serve").Says(t, "address=")
	return c
}

// follow starts the script that stands under a heading of the recipes, with more variables.
func (c company) follow(heading string, variables ...string) *clitest.Process {
	c.Helper()
	for _, tool := range []string{"curl", "jq", "psql"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			c.Skip(err)
		}
	}
	script := regexp.MustCompile("(?s)## " + heading + ".*?```sh\n(.*?)```").FindStringSubmatch(read(c.T, "docs/recipes.md"))[1]
	program := c.env.Command(c.T)
	shell := exec.CommandContext(c.Context(), "sh", "-c", `sverka() { "$0" --config /dev/null "$@"; }`+"\n"+script, program.Path)
	shell.Dir = c.dir
	shell.Env = slices.Concat(program.Env, []string{"SVERKA=" + c.address, "KEY=" + c.key}, variables)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	return clitest.Watch(c.T, shell)
}

func (c company) write(name, text string) {
	pgtest.Must(c, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
}

func (c company) count(from string) int {
	return pgtest.Value[int](c, c.pool, "SELECT count(*) FROM sverka."+from)
}

// receiver returns the address of a server, and all that it has been sent.
func receiver(t *testing.T) (string, *clitest.Buffer) {
	t.Helper()
	var got clitest.Buffer
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(&got, "%s %s\n", r.URL.Path, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, &got
}

func TestTheRecipeForBlocks(t *testing.T) {
	c := newCompany(t)
	box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Child) == 20 })
	inStock, elsewhere := box.Child[0], box.Child[1]
	c.env.Start(t, inStock, "stock", "add", "--place", "Shop 12", "-").Exits(t, 0)
	c.env.Start(t, inStock+"\n"+elsewhere, "check", "-").Exits(t, 0)
	shops, told := receiver(t)
	c.follow("Tell the shops", "SHOPS="+shops)
	pgtest.Await(t, "the script waits", func() bool { return c.count("consumers") == 1 })

	c.registry.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
		return append(bytes.TrimSuffix(item, []byte("}}")), `, "ogvs": ["RPN"]}}`...)
	})
	c.env.Start(t, inStock+"\n"+elsewhere, "check", "--max-age", "0", "-").Exits(t, 3)
	pgtest.Await(t, "the shops are told, and the consumer has no lag", func() bool {
		return told.String() != "" && strings.Contains(c.env.Start(t, "", "feed", "list", "--json").Exits(t, 0), `"lag_events":0`)
	})
	var codes []struct{ CIS, Place string }
	pgtest.Must(t, json.Unmarshal([]byte(strings.TrimPrefix(told.String(), "/")), &codes))
	pgtest.Equal(t, "what they are told", fmt.Sprint(codes), "[{"+inStock+" Shop 12}]")
}

func TestTheRecipeForADelivery(t *testing.T) {
	c := newCompany(t)
	document := apitest.SmallDelivery()
	c.write("upd.xml", string(document))
	c.write("scans.txt", strings.Join(append(apitest.CodesOf(document)[1:8], simulator.Code(900_000)), "\n"))
	pgtest.Equal(t, "the verdict", c.follow("Receive a delivery").Exits(t, 0), "bad\n")
	pgtest.Equal(t, "three items, a box and two more items, but not the sold one", c.count("listed WHERE place = 'Warehouse'"), 6)
	pgtest.Contains(t, read(t, filepath.Join(c.dir, "differences.xlsx")), "xl/workbook.xml")
}

func TestTheRecipesForReceivingAndShipping(t *testing.T) {
	c := newCompany(t)
	const us, them = simulator.Owner, "7700000009"
	var sound []string
	for range 3 {
		sound = append(sound, simulator.Find(0, func(s simulator.State) bool {
			return s.Sound() && s.IsItem() && s.ProductGroup == "shoes" && s.Parent == "" && !slices.Contains(sound, s.Code)
		}).Code)
	}
	for _, folder := range []string{"in", "out"} {
		pgtest.Must(t, os.Mkdir(filepath.Join(c.dir, folder), 0o700))
	}
	c.write("in/1.xml", upd("1", them, us, sound[0], sound[1]))
	c.write("in/2.xml", upd("2", them, us, sound[2], simulator.FindItem(0, simulator.Blocked)))
	c.write("out/3.xml", upd("3", us, them, sound[0]))
	c.write("out/4.xml", upd("4", us, them, sound[0], sound[1]))
	for range 2 { // The second time, the folders are empty.
		c.follow("Receive and ship").Exits(t, 0)
	}
	files, err := fs.Glob(os.DirFS(c.dir), "*/*")
	pgtest.Must(t, err)
	pgtest.Equal(t, "the files", strings.Join(files, " "),
		"done/1.xml done/3.xml problems/2.xml problems/2.xml.xlsx problems/4.xml problems/4.xml.xlsx")
	pgtest.Equal(t, "codes in stock", c.count("stock WHERE place = 'Warehouse'"), 2)

	c.write("upd.xml", upd("5", us, them, sound[0], sound[1]))
	c.follow("Ship an order").Exits(t, 1)
	pgtest.Contains(t, read(t, filepath.Join(c.dir, "differences.xlsx")), "xl/workbook.xml")
	c.write("upd.xml", upd("5", us, them, sound[1], sound[2]))
	c.follow("Ship an order").Exits(t, 0)
	pgtest.Equal(t, "shipped codes", c.count("stock_history WHERE left_by IS NOT NULL"), 3)
}

func TestTheRecipesForTheNightAndTheMorning(t *testing.T) {
	c := newCompany(t)
	erp := pgtest.EmptyURL(t)
	bot, sent := receiver(t)
	night := func(exitCode int) { c.follow("Load the stock", "ERP="+erp).Exits(t, exitCode) }
	morning := func() { c.follow("Send the morning", "BOT="+bot, "CHAT=-100").Exits(t, 0) }
	night(1)
	morning()
	pgtest.Equal(t, "what is sent with no discrepancies", sent.String(), "")

	// Some of these codes have commas and quotes.
	codes := append(apitest.Codes(0, 300), simulator.FindItem(0, simulator.Blocked))
	pool := pgtest.Connect(t, erp)
	pgtest.Exec(t, pool, "CREATE TABLE goods_on_hand (code text, warehouse text)")
	pgtest.Exec(t, pool, `INSERT INTO goods_on_hand SELECT DISTINCT unnest($1::text[]), 'Склад "Север", 1'`, codes)
	night(0)
	pgtest.Equal(t, "codes in stock", c.count(`listed WHERE place = 'Склад "Север", 1'`),
		pgtest.Value[int](t, pool, "SELECT count(*) FROM goods_on_hand"))
	pgtest.Await(t, "the block is seen", func() bool { return c.count("discrepancies WHERE reason = 'blocked'") > 0 })
	morning()
	pgtest.Contains(t, sent.String(), "/sendDocument ", "\r\n-100\r\n", `filename="discrepancies.xlsx"`, "xl/workbook.xml")
}

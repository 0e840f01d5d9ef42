package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

const (
	wholesaler, retailer = clitest.DefaultINN, clitest.DairyINN
	supplier, customer   = "7700000008", "7700000009"
)

// A week runs the commands of the Russian guide's working week, one after another.
type week struct {
	*testing.T
	commands [][]string // those that are left
	dir      string
	env      clitest.Env
	pool     *pgxpool.Pool
	answers  *sync.Map // what the registry says of each item
}

func newWeek(t *testing.T) *week {
	t.Helper()
	guide := read(t, "docs/guide.ru.md")
	opts := clitest.TwoCompanies()
	opts.Exports.Items = 1
	url, registry := pgtest.URL(t), apitest.New(t, opts)
	w := &week{T: t, dir: t.TempDir(), pool: pgtest.Connect(t, url), answers: new(sync.Map)}
	w.env = clitest.Installed(url, registry.URL).With("LANG", "ru_RU.UTF-8", "TOKEN_INN", wholesaler,
		"ACCOUNTS_RETAIL_TOKEN_INN", retailer, "ACCOUNTS_RETAIL_TOKEN_SIGN_COMMAND", "base64")
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		fields, _ := w.answers.LoadOrStore(code, `"status": "RETIRED"`) // The balance lists the rest of the items' lot too.
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "cis": %[1]q, "productGroup": "milk", %s}}`, code, fields)
	})

	var settings strings.Builder
	for _, block := range regexp.MustCompile("(?s)( *)```yaml(\n.*?)```").FindAllStringSubmatch(guide, -1) {
		settings.WriteString(strings.ReplaceAll(block[2], "\n"+block[1], "\n"))
	}
	w.write("config.yaml", settings.String())

	_, days, _ := strings.Cut(guide, "## Рабочая неделя")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(days, -1) {
		for line := range strings.Lines(block[1]) {
			command, _, _ := strings.Cut(line, "#")
			w.commands = append(w.commands, shellWord.FindAllString(command, -1))
		}
	}
	return w
}

// items returns the codes of made-up items by their numbers.
func items(numbers ...int) (codes []string) {
	for _, n := range numbers {
		codes = append(codes, simulator.Code(n))
	}
	return codes
}

// registrySays gives items an owner, and more fields in JSON.
func (w *week) registrySays(owner, more string, numbers ...int) {
	for _, code := range items(numbers...) {
		w.answers.Store(code, fmt.Sprintf(`"status": "INTRODUCED", "ownerInn": %q%s`, owner, more))
	}
}

func (w *week) write(name, text string) {
	pgtest.Must(w, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
}

func (w *week) writeList(name string, numbers ...int) {
	w.write(name, strings.Join(items(numbers...), "\n")+"\n")
}

func (w *week) writeDocument(name, seller, buyer string, numbers ...int) {
	w.write(name, upd(name, seller, buyer, items(numbers...)...))
}

func (w *week) writeStock(warehouse, shop []int) {
	rows := [][]string{{"ИНН", "Склад", "Код маркировки"}, {wholesaler, "Склад", ""}}
	for _, code := range items(warehouse...) {
		rows = append(rows, []string{wholesaler, "Склад", code})
	}
	for _, code := range items(shop...) {
		rows = append(rows, []string{retailer, "Магазин", code})
	}
	var table strings.Builder
	pgtest.Must(w, csv.NewWriter(&table).WriteAll(rows))
	w.write("остатки.xlsx", table.String()) // A file is known by its content.
}

// nextArguments takes the next command, which must be of the program. Pairs of words are replaced, and files are in the week's folder.
func (w *week) nextArguments(program string, replaced ...string) (args []string) {
	w.Helper()
	words := w.commands[0]
	w.commands = w.commands[1:]
	pgtest.Equal(w.T, "the next program", words[0], program)
	for _, word := range words[1:] {
		if filepath.Ext(word) != "" {
			word = filepath.Join(w.dir, word)
		}
		args = append(args, strings.Trim(word, `"`))
	}
	joined := strings.NewReplacer(replaced...).Replace(strings.Join(args, "\n"))
	return strings.Split(joined, "\n")
}

func (w *week) sverka(exitCode int, args ...string) string {
	w.Helper()
	process := w.env.StartOn(w.T, w.pool, "", append([]string{"--config", filepath.Join(w.dir, "config.yaml")}, args...)...)
	return process.Exits(w.T, exitCode) + process.Err.String()
}

// next runs the guide's next command, which must print the parts.
func (w *week) next(exitCode int, parts ...string) {
	w.Helper()
	pgtest.Contains(w.T, w.sverka(exitCode, w.nextArguments("sverka", "КОД", simulator.Code(1))...), parts...)
}

// nextOfPostgres runs the guide's next command with the server's own program, on the week's database.
func (w *week) nextOfPostgres(program, database string) {
	w.Helper()
	folder := pgtest.Value[string](w.T, w.pool, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")
	path, err := exec.LookPath(filepath.Join(folder, program))
	if err != nil && os.Getenv("CI") == "" {
		w.Skip(err)
	}
	args := w.nextArguments(program, "--dbname\n"+database, "--dbname\n"+w.env["DATABASE_URL"])
	if out, err := exec.CommandContext(w.Context(), path, args...).CombinedOutput(); err != nil {
		w.Fatalf("%s: %v: %s", program, err, out)
	}
}

// morningHas plays the night's run, and compares the counts of discrepancies.
func (w *week) morningHas(want string) {
	w.Helper()
	w.sverka(0, "run", "--all")
	counts := pgtest.Column[string](w.T, w.pool, "SELECT count(*) || ' ' || reason FROM sverka.discrepancies GROUP BY reason ORDER BY reason")
	pgtest.Equal(w.T, "the discrepancies", strings.Join(counts, ", "), want)
}

func TestTheWorkingWeekOfTheRussianGuide(t *testing.T) {
	t.Parallel()
	const blocked, expired = `, "ogvs": ["RPN"]`, `, "expirationDate": "2020-01-01T00:00:00Z"`
	w := newWeek(t)

	// Monday
	w.registrySays(wholesaler, "", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	w.registrySays(retailer, "", 10, 11)
	w.writeStock([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, []int{10, 11})
	w.next(0, "пробный запуск")
	w.next(0, "Добавлено: 12")
	w.next(0, "retail")
	w.next(0, "first seen, 0 unchanged, 0 changed, 0 failed")
	w.morningHas("")

	// Tuesday
	w.registrySays(supplier, "", 1000, 1001)
	w.registrySays(supplier, blocked, 1002)
	w.writeDocument("поставка.xml", supplier, wholesaler, 1000, 1001, 1002)
	w.writeList("сканы.txt", 1000, 1001, 1002)
	w.next(3, "Заблокирован")
	w.next(3, "в место «Склад»: 2")

	// Wednesday
	w.writeDocument("продажа.xml", wholesaler, customer, 2, 3)
	w.writeList("собрано.txt", 2, 3)
	w.writeDocument("передача.xml", wholesaler, retailer, 4, 5)
	w.next(0, "Отгружено кодов: 2")
	w.next(0, "Отгружено кодов: 2")
	w.next(0, "в место «Магазин»: 2")
	w.morningHas("6 in_transit")

	// Thursday. All is signed, and two items turn out to be blocked.
	w.registrySays(wholesaler, "", 1000)
	w.registrySays(wholesaler, blocked, 1, 1001)
	w.registrySays(customer, "", 2, 3)
	w.registrySays(retailer, "", 4, 5)
	w.morningHas("2 blocked")
	w.writeDocument("возврат.xml", customer, wholesaler, 3)
	w.writeDocument("возврат-поставщику.xml", wholesaler, supplier, 1001)
	w.writeList("заказы.txt", 6, 7)
	w.writeList("невыкупы.txt", 7)
	w.writeList("партия.txt", 8)
	w.next(0, "в место «Склад»: 1")
	w.next(3, "Отгружено кодов: 1")
	w.next(0, "Отгружено кодов: 2")
	w.next(0, "в место «Склад»: 1")
	w.next(0, "перемещено: 1")

	// Friday
	w.registrySays(wholesaler, "", 3)
	w.registrySays(supplier, blocked, 1001)
	w.registrySays(wholesaler, expired, 0)
	w.morningHas("1 blocked, 1 expired, 1 in_transit")
	w.writeList("заблокировано.txt", 1)
	w.writeList("списано.txt", 0)
	w.next(3, "Заблокирован госорганом", "Истёк срок годности")
	w.next(0, "поступил в место «Склад", "расхождение открыто")
	w.next(0, "к сведению: 1")
	w.next(3, "списание.xlsx: 1 код")
	w.next(0, "брано: 1")
	w.answers.Store(simulator.Code(0), `"status": "WRITTEN_OFF"`)

	// Saturday. An item is lost.
	w.writeList("пересчёт.txt", 4, 5, 10)
	w.next(0, "Недостача: 1 штука. Излишек: 0")
	w.next(0, "убрано: 1")
	w.morningHas("1 blocked, 1 in_transit, 1 not_in_stock")

	// Sunday. The database is lost after one more sale, which the customer has signed.
	w.nextOfPostgres("pg_dump", "sverka")
	w.registrySays(customer, "", 9)
	w.writeDocument("продажа-после-копии.xml", wholesaler, customer, 9)
	w.writeStock([]int{1, 3, 7, 1000}, []int{4, 5, 10})
	restored := pgtest.EmptyURL(t)
	w.env = w.env.With("DATABASE_URL", restored)
	w.pool = pgtest.Connect(t, restored)
	w.nextOfPostgres("pg_restore", "restored")
	w.next(0, "Отгружено кодов: 1")
	w.next(0, "осталось на месте: 7, убрано: 0")
	w.next(0)
	w.next(3, "принято к сведению: 1")
	w.morningHas("1 blocked, 1 in_transit, 1 not_in_stock")
	pgtest.Equal(t, "commands that were not run", len(w.commands), 0)
}

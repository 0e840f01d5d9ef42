package cli_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/simulator"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

var (
	// notWords matches the Latin letters that Russian output may have: commands, flags, paths, codes, users and proper names.
	notWords = regexp.MustCompile("(?m)^sverka:|`[^`\n]+`|(?:^|[ (])--?[a-z-]+|\\S*/\\S+|\\S*\\d{8}\\S*|\\S+@\\S+|" +
		`\.(?:xlsx|csv)\b|\b(?:default|dairy|GTIN|Excel|PDF|XML|UTC)\b`)
	latin = regexp.MustCompile(`.*[A-Za-z].*`)
)

// A russian site runs commands under a Russian locale, and fails if one prints English.
type russian struct {
	*site
	allowed []string // Latin texts that are the user's or the registry's
}

func (r russian) run(input string, code int, args ...string) output {
	r.Helper()
	out := r.with("LANG", "ru_RU.UTF-8").pipe(input, code, args...)
	text := out.stdout + out.stderr
	for _, allowed := range r.allowed {
		text = strings.ReplaceAll(text, allowed, "")
	}
	for _, line := range latin.FindAllString(notWords.ReplaceAllString(text, " "), -1) {
		r.Errorf("%s prints English: %s", args, line)
	}
	return out
}

func (r russian) allowing(texts ...string) russian { return russian{r.site, texts} }

func inRussia(s *site) russian {
	return russian{site: s.with("LOG_LEVEL", "error", "RECHECK_TIMEZONE", "Europe/Moscow")} // The log is for the administrator.
}

func newRussianPair(t *testing.T) russian {
	t.Helper()
	s := newSiteWith(t, clitest.TwoCompanies())
	s.env = s.env.WithDairy()
	return inRussia(s)
}

func soundItems(n int) (codes []string) {
	for s := range simulator.Goods(0) {
		if s.Sound() && s.IsItem() && s.Parent == "" && s.Tracking != simulator.NotTracked {
			codes = append(codes, s.Code)
		}
		if len(codes) == n {
			break
		}
	}
	return codes
}

func TestADeliveryIsCheckedInRussian(t *testing.T) {
	const buyer = "7700000005"
	r := inRussia(newSite(t).with("ACCOUNTS_DEFAULT_INN", buyer))
	document := file(t, "upd.xml", string(simulator.Delivery()))
	sound := soundItems(2)
	badBox := simulator.Find(0, func(s simulator.State) bool { return s.Story == 0 && s.Inside == simulator.Sold && len(s.Child) == 20 })
	r = r.allowing("1,04609E+29", simulator.Truth(simulator.FindItem(0, simulator.NewStatus), 0).Status)

	r.run("", 3, "check", document).
		prints("Не принимать", "Заблокирован госорганом", "(в упаковке ", "ПО ДОКУМЕНТУ", "Объёмно-сортовой учёт").
		warns("Истёк срок годности. Не принимайте товар", "Документ № ", "Время проверки: ", " МСК.", "нельзя принимать: ")
	r.run(lines(sound[0], "ерунда"), 3, "check", document, "--scanned", "-").prints("ОТСКАНИРОВАНО").warns("лишних: ")
	r.run(lines(sound[0], sound[0], badBox.Code), 3, "check", "-", file(t, "second.txt", sound[1])).
		prints("стандартный ввод:1  В порядке     "+sound[0], "впервые в строке 1").warns("Всего 4 строки.", "--open-boxes")
	r.run(sound[0], 0, "check", "--goods", "-o", filepath.Join(t.TempDir(), "report.csv"), "-").warns("нет УПД", "Записан файл", "Всего 1 строка.")
	r.run("", 3, "receive", document, "--place", "Склад").warns("Оприходовано кодов в место «Склад»")
	r.run("", 0, "reconcile").prints("УВЕДОМЛЕНИЕ", "В пути между организациями: ")
	for _, story := range []simulator.Story{simulator.Blocked, simulator.Sold, simulator.PartlySold, simulator.SoldTwice, simulator.Uncertified} {
		code := simulator.FindItem(0, story)
		r.pipe(code, 0, "add", "-")
		r.sverka(0, "run")
		r.run("", 0, "show", code).prints("Решение", "первый ответ")
	}
	r.run("", 0, "show", badBox.Code).prints("20 кодов")
	r.run("", 0, "show", simulator.HiddenCode).prints("владелец скрыл сведения")
}

func TestTheStockIsKeptInRussian(t *testing.T) {
	r := newRussianPair(t)
	dir := t.TempDir()
	sound, blocked, sold := soundItems(30), simulator.FindItem(0, simulator.Blocked), simulator.FindItem(0, simulator.Sold)
	load := []string{"stock", "load", "--place", "Склад", "--account", "default", "-"}
	r.run("", 0, "stock", "list").warns("Остатков ещё нет")
	r.run("", 0, "reconcile").prints("Открытых расхождений: 0.", "Ответов «Честного знака» ещё нет")

	list := lines(append(sound, blocked, sold, sold)...)
	r.run(list, 0, append(load, "--dry-run")...).prints("ОТКУДА", "и ещё 12;", "Недостача: 0 штук. Излишек: 32 штуки.", "пробный запуск")
	r.run(list, 0, load...).prints("Прочитано строк: 33. Добавлено: 32", "Повторных строк: 1.", "на первую проверку: 32.")
	r.run("", 0, "show", blocked).prints("ответа ещё нет", "ждёт проверки", "поступил в место «Склад")
	r.sverka(0, "run")
	r.run(lines(sound[0], "123"), 1, load...).
		warns("стандартный ввод, строка 2: слишком короткий", "ничего не изменено, потому что часть строк не прочитана", "--force")
	r.run("", 0, append(load, "--dry-run")...).warns("кодов нет", "Без --force загрузка не пройдёт, потому что в списке нет кодов")
	r.run("Остатки\nКод маркировки;Склад\n"+sound[0]+";Магазин\n;Магазин\n", 0, "stock", "add", "--place-column", "Склад", "--account", "default", "-").
		prints("перемещено: 1", "без кода: 1.").warns("пропущена")
	r.run(sound[1], 0, "stock", "remove", "-").prints("Убрано: 1")
	r.run("", 0, "stock", "list").prints("МЕСТО", "не было")

	ship := []string{"ship", "--from", "Склад", "--to", "7700000009", "-"}
	r.run(lines(sound[0], sound[1], blocked), 3, ship...).
		prints("Не отгружать", "он числится в месте «Магазин»").warns("нельзя отгружать: 3.", "Ничего не отгружено")
	r.run(sound[2], 0, append(ship, "--ref", "посылки")...).warns("Отгружено кодов: 1.")
	r.run("", 0, "stock", "assign", "--place", "Магазин", "--to", "dairy").prints("В его списке 1 код.")
	r.run("", 0, "stock", "list").prints("ОРГАНИЗАЦИЯ")

	r.run("", 3, "reconcile", "--reason", "blocked", "--codes", filepath.Join(dir, "codes.csv")).warns(": 1 код.")
	r.run("", 3, "reconcile").prints("ТРЕВОГА", "Заблокирован госорганом: 1", "Выбыл из оборота: 1", "(нет в остатках)", " назад.")
	accept := []string{"reconcile", "accept", "--note", "ждём возврата", "-"}
	r.run(blocked, 0, accept...).prints("Принято к сведению: 1")
	r.run(blocked, 0, accept...).warns("раньше")
	r.run("", 0, "show", blocked).prints(", принято к сведению", "расхождение открыто: Заблокирован госорганом")
	r.run(blocked, 0, "reconcile", "reopen", "-").prints("Снова открыто: 1")
	r.run("", 0, "show", sound[2]).prints("отгружен из места «Склад", "документ посылки", "покупатель 7700000009")

	const day = 50
	changing := simulator.Find(0, func(s simulator.State) bool {
		return s.IsItem() && s.Sound() && simulator.Truth(s.Code, day).Status == "RETIRED"
	})
	r.run(changing.Code, 0, "check", "-")
	r.registry.SetDay(day)
	r.run(changing.Code, 3, "check", "--max-age", "0s", "-")
	r.run("", 0, "show", changing.Code).prints("Статус: В обороте → Выбыл")
	r.run("", 0, "report", "-o", filepath.Join(dir, "day.csv")).prints("Изменений за ")
}

func TestMistakesAreExplainedInRussian(t *testing.T) {
	r := newRussianPair(t).allowing("90m, 12h или 3d")
	codes := file(t, "codes.txt", cis.Example)
	pair := soundItems(4)
	for _, c := range []struct {
		args, input string
		exit        int
		want        string
	}{
		{"check", "", 2, "укажите файл с кодами"},
		{"check --ownr 1 -", "", 2, "неизвестный параметр: --ownr\nСправка: `sverka check --help`."},
		{"check - --owner", "", 2, "--owner: укажите значение"},
		{"check --max-age час -", "", 2, "--max-age: значение «час» не подходит"},
		{"check --max-age -1s -", "", 2, "отрицательным"},
		{"check --lang рус -", "", 2, "--lang: укажите"},
		{"check --owner 77 -", "", 2, "--owner: в ИНН 10 или 12 цифр"},
		{"check --account нет -", "", 2, "организации «нет» нет"},
		{"check " + codes + ".gone", "", 2, "нет такого файла"},
		{"check " + filepath.Dir(codes), "", 2, "это папка"},
		{"check -o отчёт " + codes, "", 2, "нужен файл .xlsx"},
		{"check - --scanned -", "", 2, "или документ, или сканы"},
		{"check -", "", 1, "здесь нет кодов"},
		{"check -", "%PDF-1.7\n", 1, "стандартный ввод: PDF не читается"},
		{"check --column Марка -", "Код;Товар\n" + pair[0] + ";Сыр\n", 1, "столбца «Марка» нет"},
		{"check -", lines(pair[0]+";"+pair[1], pair[2]+";"+pair[3]), 1, "(см. --column)"},
		{"receive -", "", 2, "--place: укажите название места"},
		{"receive --place Склад -", "", 2, "--account: выберите организацию"},
		{"ship -", "", 2, "--from: укажите место"},
		{"ship --from Склад --to нам -", "", 2, "--to: организацию нужно указать по ИНН"},
		{"stock lod", "", 2, "неизвестная команда"},
		{"stock load -", "", 2, "или --place"},
		{"stock assign --place Склад", "", 2, "--to: укажите значение"},
		{"reconcile --place Склад", "", 2, "--place: такого места нет"},
		{"reconcile --older-than давно", "", 2, "укажите срок"},
		{"reconcile --codes коды", "", 2, "ровно одну причину"},
		{"reconcile accept -", "", 2, "--note: укажите причину"},
		{"reconcile accept --note да --until 01.01.2020 -", "", 2, "в будущем"},
		{"show", "", 2, "неверное число аргументов"},
		{"show 123", "", 2, "правильный код выглядит так"},
		{"show --at вчера " + cis.Example, "", 2, "это не время"},
		{"show " + cis.Example, "", 1, "нет в базе"},
	} {
		r.run(c.input, c.exit, strings.Fields(c.args)...).warns(c.want)
	}
	r.with("ACCOUNTS_DEFAULT_INN", "", "TOKEN_INN", "").sverka(2, "reconcile", "--lang", "ru").warns("нет нашего ИНН")
	r.with("CHECK_TIMEOUT", "x").sverka(2, "check", "--lang", "ru", "-").warns("ошибка в настройках, сообщите администратору: ", "check.timeout")
}

func TestTheLanguageChangesOnlyWhatPeopleRead(t *testing.T) {
	s := newSite(t)
	here := s.with("LANG", "ru_RU.UTF-8")
	here.pipe(goodCode, 0, "check", "--lang", "en", "-").warns("1 line: 1 ok")
	here.with("LC_ALL", "C").pipe(goodCode, 0, "check", "-").warns("1 line: 1 ok")
	here.pipe(lines(goodCode, "123"), 3, "add", "-").prints("1 rejected").warns("standard input, line 2: too short")
	for _, args := range [][]string{{"check", "--json", "-"}, {"stock", "load", "--place", "Shop", "--dry-run", "--json", "-"}} {
		input := lines(goodCode, "123")
		withoutAge := regexp.MustCompile(`"age_seconds":\d+`)
		got, want := here.pipe(input, 3, args...).stdout, s.pipe(input, 3, args...).stdout
		pgtest.Equal(t, args[0], withoutAge.ReplaceAllString(got, ""), withoutAge.ReplaceAllString(want, ""))
	}
}

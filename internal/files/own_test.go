package files

import "testing"

func TestOnlyOurOwnFilesAreUnescaped(t *testing.T) {
	t.Parallel()
	const export = "cis,lifecycle_num,parent\n'-$other,1,'+$other\n''-$other,1,\n"
	wantSummary(t, export, Options{}, "-$other '-$other")
	wantSummary(t, export+export, Options{}, "-$other '-$other -$other '-$other")
	wantSummary(t, export, Options{Column: "3"}, "+$other !3")
	wantSummary(t, "\ufeffcis;lifecycle_num\r\n'=$other;1\r\n", Options{}, "=$other")
	wantSummary(t, "\ufeffРешение;Причина;Код;Товар\r\nВ порядке;;'-$other;Молоко\r\n", Options{}, "-$other")
	wantSummary(t, "cis\n$A\n'-$other\n", Options{}, "$A '-$other")
}

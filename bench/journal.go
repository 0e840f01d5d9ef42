package main

import (
	"fmt"
	"slices"
)

var journalTables = []string{"stays", "stock_changes", "closed_discrepancies"}

// journal measures what its writes cost a daily run and a load.
func (e *env) journal() {
	s := e.install()
	printHeader()
	s.openStock()
	s.compareJournal("a daily run with stock", s.nextDay)

	// Each load replaces one code in a hundred, in the places that hold a quarter of all codes.
	part := slices.DeleteFunc(slices.Clone(s.inStock), func(n int) bool { return n%places >= places*5/16 })
	replaced := len(part) / 200
	loads := 0
	reload := func() sample {
		loads++
		skip := loads % 2 * replaced
		return s.load(part[skip:len(part)-replaced+skip], 0)
	}
	reload()
	s.exec("TRUNCATE sverka.stays")
	s.compareJournal("a load with 1% different", reload)

	moves := queryValue[float64](s.database, "SELECT greatest(count(*), 1) FROM sverka.stays")
	s.describeStock()
	fmt.Printf("Each load had %d codes. A move takes %.0f B in the journal.\n", len(part)-replaced, s.size("stays")/moves)
}

// compareJournal runs some work with and without writes to the journal. They take turns, since the machine's speed drifts.
func (s *installation) compareJournal(name string, run func() sample) {
	var with, without []sample
	for range s.runs {
		with = append(with, s.afterVacuum(run))
		for _, table := range journalTables {
			s.exec("CREATE RULE off AS ON INSERT TO sverka." + table + " DO INSTEAD NOTHING")
		}
		without = append(without, s.afterVacuum(run))
		for _, table := range journalTables {
			s.exec("DROP RULE off ON sverka." + table)
		}
	}
	printRow(name, with...)
	printRow("the same, with no writes to the journal", without...)
}

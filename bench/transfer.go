package main

import (
	"bytes"
	"fmt"
	"path/filepath"
)

// transfer measures imports of another system's history, and an export. The source is on the same server.
func (e *env) transfer() {
	s := e.install()
	printHeader()
	printRow("`import`, one version a code", s.importOf(1, ""))
	printRow("`import`, 18 versions a code", s.importOf(18, ""))
	printRow("`import`, 18 versions a code, each with its answer", s.importOf(18, ", info"))

	run, out := s.measure(s.sverka(nil, "export"), s.codes)
	expect("exported rows", bytes.Count(out, []byte("\n")), s.codes)
	printRow("`export` of the current codes, with their answers", run)
}

// importOf measures the import into an empty database of about as many rows as there are codes.
func (s *installation) importOf(versions int, moreColumns string) sample {
	codes := s.codes / versions
	s.exec(fmt.Sprintf(`
		CREATE TABLE source AS
		SELECT cis, n AS lifecycle_num, now() - (100 - n) * interval '1 day' AS first_seen_at,
		       'INTRODUCED' AS status, (7700000000 + n)::text AS owner_inn %s
		FROM (SELECT cis %[1]s FROM sverka.current_codes LIMIT %d) codes, generate_series(1, %d) n`, moreColumns, codes, versions))
	defer s.exec("DROP TABLE source")

	target := s.newInstallation("imported", s.binary)
	defer target.drop()
	cmd := target.sverka(nil, "import", "--from", s.url, "--table", "source", "--rejects", filepath.Join(s.dir, "rejects.jsonl"))
	run, _ := target.measure(cmd, codes*versions)
	expect("imported versions", queryValue[int](target.database, "SELECT count(*) FROM sverka.states"), codes*versions)
	return run
}

package server_test

import (
	"fmt"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestEveryFormIsUploaded(t *testing.T) {
	n := newNode(t)
	for _, form := range clitest.Forms(t, "../files/testdata/forms") {
		reply := n.call("POST /v1/codes", form.Content, "Content-Type", "application/octet-stream")
		if form.Refused {
			reply.is(422, form.Message)
			continue
		}
		reply.is(200, fmt.Sprintf(`"added":%d,`, len(form.Codes)),
			fmt.Sprintf(`"rejected":%d,`, form.Rejected), form.Message)
		pgtest.Equal(t, form.Name, pgtest.Value[int](t, n.pool,
			"SELECT count(*) FROM sverka.current_codes WHERE cis = ANY ($1)", form.Codes), len(form.Codes))
	}
	n.call("POST /v1/codes", `{"codes": ["0104609990000013215Ab3dE7gH9jKm"]}`).is(200, `"warned":1`, "check digit")
}

func TestAPastedHeaderIsATitle(t *testing.T) {
	n := newNode(t)
	for _, header := range []string{"Код маркировки", "marking_code_identifier"} {
		body := fmt.Sprintf(`{"codes": [%q, %q]}`, header, cis.Example)
		n.call("POST /v1/codes", body).is(200, `"read":1,`, `"rejected":0,`, "line 1: a title")
		pgtest.Contains(t, n.call("POST /v1/checks", body).body, `"notes":["skipped line 1: a title`)
	}
	pgtest.Equal(t, "codes", pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.codes"), 1)
}

func TestNoReplyHoldsATail(t *testing.T) {
	n := newNode(t)
	const full = cis.Example + "93TAIL"
	for _, request := range [][2]string{
		{"POST /v1/codes", `{"` + full + `": 1}`},
		{"POST /v1/codes", `{"codes": ["` + full[1:] + `"]}`},
		{"POST /v1/codes", `{"codes": [], "scheduled_at": "` + full + `"}`},
		{"POST /v1/codes?priority=" + full, `{}`},
		{"POST /v1/checks", `{"codes": [], "owner": "` + full + `"}`},
		{"POST /v1/checks", `{"codes": [], "max_age": "` + full + `"}`},
		{"GET /v1/codes?cis=" + full[1:], ""},
		{"GET /v1/codes?cis=x&at=" + full, ""},
		{"GET /v1/find?field=parent&value=" + full, ""},
		{"GET /v1/find?field=" + full + "&value=x", ""},
		{"GET /v1/checks/" + full, ""},
	} {
		if reply := n.call(request[0], request[1]); strings.Contains(reply.body, "TA") {
			t.Errorf("%s: %s", request, reply.body)
		}
	}
}

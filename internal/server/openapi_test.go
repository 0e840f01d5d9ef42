package server_test

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"sverka/internal/code/rules"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// description is a node's /openapi.json. The schemas of OpenAPI 3.1 are JSON Schema 2020-12.
type description struct {
	routes    *http.ServeMux
	responses map[string]describedResponses // by route

	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

// describedResponses are an operation's, by status.
type describedResponses map[string]struct {
	Content map[string]struct{}
}

// described is the same for all nodes. The first call that needs it reads it, so that its schemas are compiled once.
var described struct {
	sync.Mutex
	*description
}

func (n *node) description() *description {
	described.Lock()
	defer described.Unlock()
	if described.description == nil {
		described.description = n.readDescription()
	}
	return described.description
}

func (n *node) readDescription() *description {
	text := n.call("GET /openapi.json", "").is(200)
	var parsed struct {
		Paths map[string]map[string]struct{ Responses describedResponses }
	}
	text.decode(&parsed)
	d := &description{routes: http.NewServeMux(), responses: map[string]describedResponses{}, compiler: jsonschema.NewCompiler()}
	for path, methods := range parsed.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			d.routes.Handle(route, http.NotFoundHandler())
			d.responses[route] = operation.Responses
		}
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text.body))
	pgtest.Must(n, err)
	d.compiler.AssertFormat()
	pgtest.Must(n, d.compiler.AddResource("urn:openapi", document))
	return d
}

// validate returns how a reply differs from the description: in its status, its media type or its body.
func (d *description) validate(req *http.Request, r response) error {
	_, route := d.routes.Handler(req)
	if route == "" {
		return d.validateBody("/components/schemas/ErrorModel", r.body)
	}
	status := strconv.Itoa(r.status)
	if _, listed := d.responses[route][status]; !listed && r.status >= 400 {
		status = "default"
	}
	response, listed := d.responses[route][status]
	mediaType, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	switch _, typeListed := response.Content[mediaType]; {
	case !listed:
		return fmt.Errorf("status %s is not described", status)
	case len(response.Content) == 0 && r.body == "":
		return nil
	case !typeListed:
		return fmt.Errorf("media type %q is not described", mediaType)
	case !strings.HasSuffix(mediaType, "json"):
		return nil
	}
	method, path, _ := strings.Cut(route, " ")
	escape := strings.NewReplacer("/", "~1").Replace
	return d.validateBody(fmt.Sprintf("/paths/%s/%s/responses/%s/content/%s/schema",
		escape(path), strings.ToLower(method), status, escape(mediaType)), r.body)
}

func (d *description) validateBody(pointer, body string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	schema, err := d.compiler.Compile("urn:openapi#" + pointer)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestAReplyThatDiffersFromTheDescriptionIsNoticed(t *testing.T) {
	d := newNode(t).description()
	req := &http.Request{Method: http.MethodGet, URL: &url.URL{Path: "/v1/runs"}}
	reply := func(status int, mediaType, body string) error {
		return d.validate(req, response{status: status, header: http.Header{"Content-Type": {mediaType}}, body: body})
	}
	pgtest.Must(t, reply(200, "application/json", `{"items": []}`))
	for what, err := range map[string]error{
		"a null":         reply(200, "application/json", `{"items": null}`),
		"a missing key":  reply(200, "application/json", `{}`),
		"another key":    reply(200, "application/json", `{"items": [], "more": 1}`),
		"another type":   reply(200, "text/csv", ""),
		"another status": reply(202, "application/json", `{"items": []}`),
	} {
		if err == nil {
			t.Errorf("%s is not noticed", what)
		}
	}
}

// The other tests do not reach these forms. Each call is validated.
func TestRareRepliesAreDescribed(t *testing.T) {
	n := newNode(t)
	n.call("POST /v1/pause", "").is(204)
	pgtest.Exec(t, n.pool, `INSERT INTO sverka.runs (day, deadline, checked_before, changed_before, failed_before)
		VALUES (now(), now() + interval '1 hour', 0, 0, 0)`)
	for _, status := range []string{"A", "B"} {
		pgtest.Must(t, histest.Check(t.Context(), n.pool, apitest.Codes(0, 1), histest.All(histest.Info{Status: status})))
	}
	n.call("POST /v1/codes", codes(1, 2)).is(200)
	_, err := queue.Forget(t.Context(), n.pool, apitest.Codes(0, 2))
	pgtest.Must(t, err)
	n.call("GET /v1/changes?consumer=hook", "").is(200, `"kind":"changed"`, `"old":null,"new":null`)
	n.call("GET /v1/codes?cis="+url.QueryEscape(simulator.Code(0)), "").is(200, `"changed":["status"]`, `"owner_inn":null`)
	n.call("GET /v1/runs", "").is(200, `"started_at"`)

	pgtest.Exec(t, n.pool, "UPDATE sverka.consumers SET disabled_at = now()")
	n.call("GET /v1/status", "").is(200, `"disabled_at"`, `"run":`)
	pgtest.Equal(t, "both commands show a disabled webhook",
		strings.Count(n.sverka("status")+n.sverka("feed", "list"), "disabled by a 410"), 2)
	n.sverka("feed", "enable", "--consumer", "hook")
	pgtest.Lacks(t, n.sverka("feed", "list"), "disabled")
}

func TestTheDescriptionListsVerdictsAndReasons(t *testing.T) {
	n := newNode(t)
	verdicts, _ := json.Marshal(rules.Verdicts)
	reasons, _ := json.Marshal(rules.Reasons)
	text := n.call("GET /openapi.json", "").is(200).body
	pgtest.Equal(t, "lists of verdicts: in an item, a line of goods, three forms of a check, two of a code, a scan, a reason, a document and three filters",
		strings.Count(text, `"enum":`+string(verdicts)), 13)
	pgtest.Equal(t, "lists of reasons: in an item, a line of goods, two forms of a code, a scan, a fault, a reason and two filters",
		strings.Count(text, `"enum":`+string(reasons)), 9)
	id := n.call("POST /v1/checks?wait=60s", codes(0, 1)).is(202).fields().ID
	n.call("GET /v1/checks/"+id+"/items?verdict=good", "").is(422, "ok, warn, unknown, bad")
}

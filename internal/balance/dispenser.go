package balance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"

	"sverka/api"
)

const (
	taskName      = "FILTERED_CIS_REPORT"
	pageSize      = 100
	maxReplyBytes = 8 << 20 // far more than a page of tasks takes
	maxFileBytes  = 1 << 30 // the most that package files reads
)

// These are the types of package to export. The registry's manual does not say whether the levels cover
// group packs and sets, or whether it accepts their own names. So an order first names all types. If the
// registry refuses that order, or its task fails, the next order names only the levels.
var (
	levels   = []string{"UNIT", "LEVEL1", "LEVEL2", "LEVEL3", "LEVEL4"}
	allTypes = append([]string{"GROUP", "SET", "BUNDLE"}, levels...)
)

// Registry sends an account's requests to the True API.
type Registry interface {
	Call(ctx context.Context, r api.Request, w io.Writer) error
}

// A dispenser calls the export's methods for one product group.
type dispenser struct {
	registry Registry
	gate     gate // gateOf adds the method
	inn      string
	group    int
}

type task struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	CreatedAt string `json:"createDate"`
	Status    string `json:"currentStatus"`
}

const statusFailed = "FAILED" // of a task or of a result

// hasEnded reports whether the task will give no file any more.
func (t task) hasEnded() bool {
	return t.Status == statusFailed || t.Status == "CANCELED" || t.Status == "ARCHIVE"
}

type result struct {
	ID        string `json:"id"`
	TaskID    string `json:"taskId"`
	Status    string `json:"downloadStatus"`
	Available string `json:"available"`
	Error     string `json:"errorMessage"`
	PartCount int    `json:"resultFilePartsSize"`
	Parts     []struct {
		ID string `json:"id"`
	} `json:"resultFileParts"`
}

func (r result) isReady() bool {
	return r.Status == "SUCCESS" && r.Available != "NOT_AVAILABLE" && len(r.Parts) >= r.PartCount
}

// order makes a task. It calls beforeSending when nothing but the request is left to do.
func (d dispenser) order(ctx context.Context, types []string, beforeSending func(context.Context) error) (task, error) {
	params, _ := json.Marshal(struct {
		INN    string   `json:"participantInn"`
		Types  []string `json:"packageType"`
		Status string   `json:"status"`
	}{d.inn, types, "INTRODUCED"})
	body, _ := json.Marshal(struct {
		Name        string `json:"name"`
		Format      string `json:"format"`
		Periodicity string `json:"periodicity"`
		Group       int    `json:"productGroupCode,string"`
		Params      string `json:"params"`
	}{taskName, "CSV", "SINGLE", d.group, string(params)})
	g := d.gateOf(createTask)
	g.onTurn = beforeSending
	made, err := decode[task](ctx, d, api.Request{Path: "/dispenser/tasks", JSON: body, Gate: g})
	if err != nil {
		return task{}, err
	}
	if made.ID == "" {
		return task{}, errBrokenReply
	}
	return made, nil
}

// task reads a task. If the method's limit is reached, it returns errNoTurn and does not wait.
func (d dispenser) task(ctx context.Context, id string) (task, error) {
	g := d.gateOf(readTask)
	g.optional = true
	return decode[task](ctx, d, api.Request{Path: "/dispenser/tasks/" + url.PathEscape(id), Query: d.query(), Gate: g})
}

// findTask returns the export that was ordered closest to a time, or the zero value if none was ordered around then.
// It passes over the task with the id except.
func (d dispenser) findTask(ctx context.Context, orderedAt time.Time, except string) (found task, err error) {
	tasks, err := list[task](ctx, d, listTasks, "/dispenser/tasks", d.query())
	closest := 2 * time.Minute // It allows for a slow request, and for clocks that differ.
	for _, t := range tasks {
		createdAt, _ := time.Parse("2006-01-02T15:04:05", t.CreatedAt[:min(len(t.CreatedAt), len(time.DateTime))])
		// The time has no zone. It may be UTC or Moscow's.
		gap := min(createdAt.Sub(orderedAt).Abs(), createdAt.Add(-3*time.Hour).Sub(orderedAt).Abs())
		if gap < closest && t.ID != except && (t.Name == taskName || t.Name == "") {
			found = t
			closest = gap
		}
	}
	return found, err
}

// result returns the task's result, or the zero value if it has none yet.
func (d dispenser) result(ctx context.Context, taskID string) (found result, err error) {
	results, err := list[result](ctx, d, listResults, "/dispenser/results", d.query("task_ids", taskID))
	for _, r := range results {
		if r.TaskID == taskID && !found.isReady() {
			found = r
		}
	}
	return found, err
}

// download writes a part of a result, or with "" its main file.
func (d dispenser) download(ctx context.Context, resultID, partID string, w io.Writer) error {
	query := d.query()
	if partID != "" {
		query.Set("resultFilePartId", partID)
	}
	path := "/dispenser/results/" + url.PathEscape(resultID) + "/file"
	request := api.Request{Path: path, Query: query, Gate: d.gateOf(readFile)}
	return d.registry.Call(ctx, request, &limitedWriter{w, maxFileBytes})
}

func (d dispenser) gateOf(m method) gate {
	d.gate.method = m
	return d.gate
}

// query returns the product group's parameter, and the given pairs of a name and a value.
func (d dispenser) query(pairs ...string) url.Values {
	query := url.Values{"pg": {strconv.Itoa(d.group)}}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return query
}

var errBrokenReply = &api.Error{
	Kind:    api.Unavailable,
	Message: "the reply is cut off or is not the True API's: check api.url if this lasts",
}

func decode[T any](ctx context.Context, d dispenser, r api.Request) (reply T, err error) {
	var body bytes.Buffer
	if err := d.registry.Call(ctx, r, &limitedWriter{&body, maxReplyBytes}); err != nil {
		return reply, err
	}
	if json.Unmarshal(body.Bytes(), &reply) != nil {
		return reply, errBrokenReply
	}
	return reply, nil
}

// list reads all the pages of a list.
func list[T any](ctx context.Context, d dispenser, m method, path string, query url.Values) (all []T, err error) {
	const maxPages = 100
	query.Set("size", strconv.Itoa(pageSize))
	for page := range maxPages {
		query.Set("page", strconv.Itoa(page))
		reply, err := decode[struct{ List *[]T }](ctx, d, api.Request{Path: path, Query: query, Gate: d.gateOf(m)})
		if err != nil {
			return nil, err
		}
		if reply.List == nil {
			return nil, errBrokenReply
		}
		all = append(all, *reply.List...)
		if len(*reply.List) < pageSize {
			return all, nil
		}
	}
	return nil, errors.New("the registry's list of exports has no end")
}

type limitedWriter struct {
	w    io.Writer
	left int
}

func (l *limitedWriter) Write(p []byte) (int, error) {
	l.left -= len(p)
	if l.left < 0 {
		return 0, fmt.Errorf("the registry's reply is too large: a file may have %d MiB", maxFileBytes>>20)
	}
	return l.w.Write(p)
}

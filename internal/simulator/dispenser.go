package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const dispenserPath = BasePath + "/dispenser"

// Exports say how the registry makes the lists of a company's own codes.
type Exports struct {
	// Items is how many of the made-up items exist for them, from Code(0) on. It is 10,000 by default.
	Items int
	// Delay is how long an export takes. It is never ready when it is first asked for, and its file is first refused.
	Delay time.Duration
	// Parts splits each export into so many files.
	Parts int
	Main  MainFile
	// OnlyLevels makes the registry refuse the types GROUP, SET and BUNDLE. Otherwise it lists such codes only if they are named.
	OnlyLevels bool
	// RefusesLate makes the registry take a task with those types, and lets the task fail. It needs OnlyLevels.
	RefusesLate bool
}

// MainFile says what the main file of a split export is. The registry's manual does not.
type MainFile int

// The possible main files.
const (
	MainIsOneMore MainFile = iota // a part that is not among the parts
	MainIsFirst
	MainIsMissing
)

// ExportFault is a way for an export to go wrong.
type ExportFault int

// The faults of an export.
const (
	NoExportFault   ExportFault = iota
	ExportStalls                // it is not ready until the fault is replaced
	ExportReplyLost             // the task is made, and the reply is 504
	ExportFails
	ExportCanceled
	ExportArchived   // before it could be downloaded
	ExportHoldsError // other than "no codes"
	ExportCutOff
)

// dispenser is the part of the registry that makes exports.
type dispenser struct {
	mu     sync.Mutex
	tasks  []*task
	faults map[int]ExportFault // by the number of the product group
	calls  map[string][]time.Time
}

type task struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	CreatedAt string `json:"createDate"`
	Group     int    `json:"productGroupCode"`
	Status    string `json:"currentStatus"`

	filter          exportFilter
	created         time.Time
	day             int
	polled, refused bool
}

type exportFilter struct {
	INN    string   `json:"participantInn"`
	Types  []string `json:"packageType"`
	Status string   `json:"status"`
}

type exportResult struct {
	ID        string       `json:"id"`
	TaskID    string       `json:"taskId"`
	Status    string       `json:"downloadStatus"`
	Available string       `json:"available,omitempty"`
	Error     string       `json:"errorMessage,omitempty"`
	PartCount int          `json:"resultFilePartsSize"`
	Parts     []exportPart `json:"resultFileParts,omitempty"`
}

type exportPart struct {
	ID     string `json:"id"`
	Number int    `json:"fileNumber"`
}

// SetExportFault makes the exports of the product group with this number meet the fault.
func (s *Simulator) SetExportFault(group int, fault ExportFault) {
	s.forParticipants(func(p *Simulator) { p.SetExportFault(group, fault) })
	s.dispenser.mu.Lock()
	defer s.dispenser.mu.Unlock()
	s.dispenser.faults[group] = fault
}

// dispenserRoutes returns the export's methods, each with its limit for a minute. A method runs under
// the dispenser's lock, and returns the function that writes its reply once the lock is released.
func (s *Simulator) dispenserRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	for _, route := range []struct {
		method, path string
		perMinute    int
		serve        func(http.ResponseWriter, *http.Request) (then func())
	}{
		{"POST", "/tasks", 15, s.createTask},
		{"GET", "/tasks", 5, s.listTasks},
		{"GET", "/tasks/{id}", 5, s.showTask},
		{"GET", "/results", 12, s.listResults},
		{"GET", "/results/{id}/file", 12, s.giveFile},
	} {
		routes.HandleFunc(route.method+" "+dispenserPath+route.path, func(w http.ResponseWriter, r *http.Request) {
			if token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); !s.accepts(token) {
				refuseToken(w, r, token)
				return
			}
			s.dispenser.mu.Lock()
			then := func() { s.throttleExport(w) }
			if s.dispenser.countCall(r.Pattern) <= route.perMinute {
				then = route.serve(w, r)
			}
			s.dispenser.mu.Unlock()
			then()
		})
	}
	return routes
}

// countCall returns the number of the method's calls in the minute that ends with this one.
func (d *dispenser) countCall(method string) int {
	d.calls[method] = append(d.calls[method], time.Now())
	d.calls[method] = slices.DeleteFunc(d.calls[method], func(t time.Time) bool { return time.Since(t) >= time.Minute })
	return len(d.calls[method])
}

func (s *Simulator) throttleExport(w http.ResponseWriter) {
	s.mu.Lock()
	s.stats.Throttled++
	s.mu.Unlock()
	writeError(w, http.StatusTooManyRequests, "Превышено количество запросов")
}

func refusal(w http.ResponseWriter, status int, message string) func() {
	return func() { writeError(w, status, message) }
}

func replyWith[T any](w http.ResponseWriter, body T) func() {
	return func() { writeJSON(w, http.StatusOK, body) }
}

type taskRequest struct {
	Name, Format, Periodicity, Params string
	Group                             int `json:"productGroupCode,string"`
}

// namesNewType reports whether the filter names a type of package that is not a unit or a level.
func (f exportFilter) namesNewType() bool {
	return slices.ContainsFunc(f.Types, func(name string) bool { return name != typeUnit && !strings.HasPrefix(name, "LEVEL") })
}

// groupsWithoutExport are the numbers of the product groups for which the registry makes no export.
var groupsWithoutExport = []int{25, 42, 44}

// filter returns the request's filter, and reports whether the registry accepts the request.
func (req taskRequest) filter(onlyLevels bool) (filter exportFilter, ok bool) {
	if json.Unmarshal([]byte(req.Params), &filter) != nil {
		return filter, false
	}
	isKnownReport := req.Name == "FILTERED_CIS_REPORT" && req.Format == "CSV" && req.Periodicity == "SINGLE"
	isComplete := filter.INN != "" && filter.Status != "" && len(filter.Types) > 0
	hasRefusedType := onlyLevels && filter.namesNewType()
	hasExport := req.Group > 0 && !slices.Contains(groupsWithoutExport, req.Group)
	return filter, isKnownReport && isComplete && !hasRefusedType && hasExport
}

func (s *Simulator) createTask(w http.ResponseWriter, r *http.Request) func() {
	const tasksPerDay = 1000
	var req taskRequest
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req)
	filter, isValid := req.filter(s.opts.Exports.OnlyLevels && !s.opts.Exports.RefusesLate)
	isOverADayOld := func(t *task) bool { return time.Since(t.created) > 24*time.Hour }
	switch {
	case err != nil, !isValid:
		return refusal(w, http.StatusBadRequest, "Некорректные параметры выгрузки")
	case !s.self.hasContract(req.Group), s.self.INN != "" && s.self.INN != filter.INN:
		return refusal(w, http.StatusForbidden, noContract)
	case len(slices.DeleteFunc(s.tasksOf(req.Group), isOverADayOld)) > tasksPerDay:
		return func() { s.throttleExport(w) }
	}
	t := s.dispenser.addTask(req.Group, filter, time.Now())
	t.day = s.today()
	s.mu.Lock()
	s.stats.Exports++
	s.mu.Unlock()
	if s.dispenser.faults[req.Group] == ExportReplyLost {
		return func() { writePage(w, http.StatusGatewayTimeout) }
	}
	return replyWith(w, *t)
}

func (d *dispenser) addTask(group int, filter exportFilter, created time.Time) *task {
	moscow := time.FixedZone("MSK", 3*60*60)
	t := &task{
		ID:        makeUUID(uint32(created.UnixNano())),
		Name:      "FILTERED_CIS_REPORT",
		CreatedAt: created.In(moscow).Format("2006-01-02T15:04:05.000"),
		Group:     group,
		Status:    "PREPARATION",
		filter:    filter,
		created:   created,
	}
	d.tasks = append(d.tasks, t)
	return t
}

// tasksOf returns the group's tasks as they are now. The first is always one of the company's other software.
func (s *Simulator) tasksOf(group int) []*task {
	d := &s.dispenser
	if !slices.ContainsFunc(d.tasks, func(t *task) bool { return t.Group == group }) {
		filter := exportFilter{INN: cmp.Or(s.self.INN, Owner), Types: []string{typeUnit}, Status: retired}
		foreign := d.addTask(group, filter, time.Now().Add(-time.Hour))
		foreign.polled = true
	}
	tasks := slices.DeleteFunc(slices.Clone(d.tasks), func(t *task) bool { return t.Group != group })
	for _, t := range tasks {
		if t.Status == "PREPARATION" && t.polled && time.Since(t.created) >= s.opts.Exports.Delay {
			fault := d.faults[group]
			if s.opts.Exports.OnlyLevels && t.filter.namesNewType() {
				fault = ExportFails
			}
			t.Status = fault.taskStatus()
		}
	}
	return tasks
}

// taskStatus returns the status of a task whose time has come.
func (f ExportFault) taskStatus() string {
	switch f {
	case ExportStalls:
		return "PREPARATION"
	case ExportFails:
		return "FAILED"
	case ExportCanceled:
		return "CANCELED"
	case ExportArchived:
		return "ARCHIVE"
	default:
		return "COMPLETED"
	}
}

// requestedTasks returns the tasks of the request's product group, or only the one that its path names.
func (s *Simulator) requestedTasks(r *http.Request) []*task {
	group, _ := strconv.Atoi(r.URL.Query().Get("pg"))
	id := strings.TrimPrefix(r.PathValue("id"), "r")
	return slices.DeleteFunc(s.tasksOf(group), func(t *task) bool { return group == 0 || id != "" && t.ID != id })
}

func (s *Simulator) showTask(w http.ResponseWriter, r *http.Request) func() {
	if tasks := s.requestedTasks(r); len(tasks) > 0 {
		return replyWith(w, *tasks[0])
	}
	return refusal(w, http.StatusNotFound, "Задание не найдено")
}

func (s *Simulator) listTasks(w http.ResponseWriter, r *http.Request) func() {
	var tasks []task
	for _, t := range s.requestedTasks(r) {
		tasks = append(tasks, *t)
	}
	return replyWithPage(w, r, tasks)
}

// listResults gives the other software's results too, whatever task_ids says.
func (s *Simulator) listResults(w http.ResponseWriter, r *http.Request) func() {
	var results []exportResult
	for _, t := range s.requestedTasks(r) {
		result := exportResult{ID: "r" + t.ID, TaskID: t.ID, Status: "SUCCESS", Available: "NOT_AVAILABLE"}
		t.polled = true
		switch t.Status {
		case "CANCELED":
			continue
		case "PREPARATION", "FAILED":
			result.Status = t.Status
			result.Available = ""
			if t.Status == "FAILED" {
				result.Error = "Внутренняя ошибка"
			}
		case "COMPLETED":
			result.Available = "AVAILABLE"
			result.PartCount = s.opts.Exports.Parts
			for n := 1; n <= result.PartCount; n++ {
				result.Parts = append(result.Parts, exportPart{fmt.Sprint("part-", n), n})
			}
		}
		results = append(results, result)
	}
	return replyWithPage(w, r, results)
}

func replyWithPage[T any](w http.ResponseWriter, r *http.Request, all []T) func() {
	page, pageErr := strconv.ParseUint(r.URL.Query().Get("page"), 10, 16)
	size, sizeErr := strconv.ParseUint(r.URL.Query().Get("size"), 10, 16)
	if cmp.Or(pageErr, sizeErr) != nil || !r.URL.Query().Has("pg") {
		return refusal(w, http.StatusBadRequest, "Не заданы параметры page, size и pg")
	}
	first := min(int(page*size), len(all))
	end := min(first+int(size), len(all))
	return replyWith(w, struct {
		List []T `json:"list"`
	}{append([]T{}, all[first:end]...)})
}

func (s *Simulator) giveFile(w http.ResponseWriter, r *http.Request) func() {
	tasks := s.requestedTasks(r)
	if len(tasks) == 0 || tasks[0].Status != "COMPLETED" {
		return refusal(w, http.StatusNotFound, "Файл не найден")
	}
	if !tasks[0].refused {
		tasks[0].refused = true
		return refusal(w, http.StatusForbidden, "Доступ запрещён")
	}
	opts := s.opts.Exports
	file := exportFile{task: *tasks[0], Exports: opts, fault: s.dispenser.faults[tasks[0].Group], pieces: max(1, opts.Parts)}
	part, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Query().Get("resultFilePartId"), "part-"))
	switch {
	case part < 0, part > opts.Parts, part == 0 && opts.Parts > 0 && opts.Main == MainIsMissing:
		return refusal(w, http.StatusNotFound, "Файл не найден")
	case opts.Parts > 0 && opts.Main == MainIsOneMore:
		file.piece = part
		file.pieces = opts.Parts + 1
	default:
		file.piece = max(0, part-1)
	}
	return func() { file.write(w) }
}

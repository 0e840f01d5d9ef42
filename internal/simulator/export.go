package simulator

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
)

const defaultExportItems = 10_000

// exportColumns are the first of an export's 35 columns. The others are empty here.
var exportColumns = []string{
	"requestedCis", "gtin", "parent", "ownerInn", "status", "statusEx",
	"child", "productName", "packageType", "kpp", "fiasId",
}

// Balance yields the things that the registry lists for a company on a day: those in circulation
// that it owns, among the first items, their packs and their boxes. With the group "", it yields all groups.
func Balance(inn, group string, items, day int) iter.Seq[State] {
	file := exportFile{
		task:    task{filter: exportFilter{INN: inn, Status: introduced}, day: day},
		Exports: Exports{Items: items},
		pieces:  1,
	}
	return file.states(func(k *kind) bool { return group == "" || k.group == group })
}

// An exportFile is one piece of an export.
type exportFile struct {
	task
	Exports
	fault         ExportFault
	piece, pieces int
}

func (f exportFile) states(wanted func(*kind) bool) iter.Seq[State] {
	return func(yield func(State) bool) {
		found := 0
		for number := 0; number*consignmentSize < cmp.Or(f.Items, defaultExportItems); number++ {
			c := newConsignment(number, f.day)
			if !wanted(c.kind) {
				continue
			}
			more := c.yieldAll(func(s State) bool {
				if s.OwnerINN != f.filter.INN || s.Status != f.filter.Status || !f.hasType(s) {
					return true
				}
				found++
				return found%f.pieces != f.piece || yield(s)
			})
			if !more {
				return
			}
		}
	}
}

func (f exportFile) hasType(s State) bool {
	name := s.PackageType
	switch {
	case s.level > 0:
		name = fmt.Sprint("LEVEL", s.level)
	case f.OnlyLevels:
		name = typeUnit
	}
	return f.filter.Types == nil || slices.Contains(f.filter.Types, name)
}

func (f exportFile) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/zip")
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	member, _ := archive.Create(f.ID + ".csv") // Writing fails only if the client has left.
	table := csv.NewWriter(member)
	row := make([]string, 35)
	filter := fmt.Sprintf("Filter(participantInn=%s, productGroup=%d, packageType=[%s], status=%s)",
		f.filter.INN, f.Group, strings.Join(f.filter.Types, ", "), f.filter.Status)
	_ = table.Write([]string{filter})
	for i := copy(row, exportColumns); i < len(row); i++ {
		row[i] = fmt.Sprint("field", i+1)
	}
	_ = table.Write(row)
	clear(row)
	problem := "5: Коды маркировки по заданным параметрам не найдены"
	for s := range f.states(func(k *kind) bool { return k.groupID == f.Group && f.fault != ExportHoldsError }) {
		problem = ""
		children := "[" + strings.Join(s.Child, ", ") + "]"
		copy(row, []string{s.Code, s.GTIN, s.Parent, s.OwnerINN, s.Status, s.StatusEx, children, s.ProductName, s.PackageType})
		if table.Write(row) != nil {
			return
		}
	}
	if f.fault == ExportHoldsError {
		problem = "3: Превышено время формирования выгрузки"
	}
	if problem != "" {
		_ = table.WriteAll([][]string{{"errors"}, {problem}})
	}
	table.Flush()
	if f.fault == ExportCutOff {
		_ = archive.Flush()
	} else {
		_ = archive.Close()
	}
}

// hasContract reports whether the participant may order the exports of the product group with this number.
func (p Participant) hasContract(group int) bool {
	if len(p.ProductGroups) == 0 {
		return true
	}
	return slices.ContainsFunc(kinds(), func(k *kind) bool {
		return k.groupID == group && slices.Contains(p.ProductGroups, k.group)
	})
}

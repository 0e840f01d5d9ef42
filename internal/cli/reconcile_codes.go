package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sverka/internal/reconcile"
	"sverka/internal/report"
)

// codesName is the value of --codes. Where one file is not enough, list.xlsx stands for list.for-retail-milk.xlsx and the like.
type codesName string

// nameCharacters are those that the name of a section's file may add. All systems allow them.
const nameCharacters = `\p{L}\p{N}_-`

var notInName = regexp.MustCompile(`[^` + nameCharacters + `]`)

// maxGroupLength keeps a name short, whatever the registry calls a product group.
const maxGroupLength = 32

func (n codesName) format() report.Format {
	if strings.EqualFold(filepath.Ext(string(n)), ".xlsx") {
		return report.XLSX
	}
	return report.CSV
}

// around returns what stands before and after the section in the name of its file.
func (n codesName) around() (before, after string) {
	after = filepath.Ext(string(n))
	return strings.TrimSuffix(string(n), after) + ".for-", after
}

// namesFor returns a name for each upload. They differ in more than case, since Windows ignores that.
func (n codesName) namesFor(uploads []reconcile.Upload) (names []string) {
	if len(uploads) == 1 {
		return []string{string(n)}
	}
	before, after := n.around()
	for _, u := range uploads {
		section := fmt.Sprintf("%.*s", maxGroupLength, cmp.Or(u.ProductGroup, "unknown"))
		if u.Account != "" {
			section = u.Account + "-" + section
		}
		section = notInName.ReplaceAllString(section, "_")
		name := before + section + after
		isTaken := func(other string) bool { return strings.EqualFold(other, name) }
		for number := 2; slices.ContainsFunc(names, isTaken); number++ {
			name = fmt.Sprint(before, section, "-", number, after)
		}
		names = append(names, name)
	}
	return names
}

// existing returns the regular files that have one of the names that n can stand for.
func (n codesName) existing() (names []string, err error) {
	before, after := n.around()
	folder, start := filepath.Split(before)
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	if err != nil {
		return nil, worded("terminal.error.cannot_list", err)
	}
	names = []string{string(n)}
	for _, entry := range entries {
		section, hasStart := strings.CutPrefix(entry.Name(), start)
		section, hasEnd := strings.CutSuffix(section, after)
		if hasStart && hasEnd && section != "" && !notInName.MatchString(section) {
			names = append(names, folder+entry.Name())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || !info.Mode().IsRegular()
	}), nil
}

// writeCodes writes the codes for the registry's cabinet, a file for each company and product group.
func (a *app) writeCodes(ctx context.Context, v *reconcile.View, given codesName) error {
	uploads, leftOut, err := v.Uploads(ctx)
	if err != nil {
		return err
	}
	info, _ := os.Stat(string(given))
	isStream := a.isStream(info)
	if isStream && len(uploads) > 1 {
		a.notify("terminal.reconcile.mixed")
	}
	if isStream || len(uploads) == 0 {
		uploads = []reconcile.Upload{joinUploads(uploads)}
	}
	names := given.namesFor(uploads)
	if err := a.writeUploads(names, uploads, given.format()); err != nil {
		return err
	}
	if leftOut > 0 {
		a.notify("terminal.reconcile.left_out", leftOut)
	}
	if isStream {
		return nil
	}
	return a.removeEarlierLists(given, names)
}

func joinUploads(uploads []reconcile.Upload) (all reconcile.Upload) {
	for _, u := range uploads {
		all.Codes = append(all.Codes, u.Codes...)
	}
	return all
}

// writeUploads lets no file appear until all are complete.
func (a *app) writeUploads(names []string, uploads []reconcile.Upload, format report.Format) error {
	var files []outputFile
	for i, name := range names {
		file, err := a.createFile(name)
		if err != nil {
			return err
		}
		defer file.discard() //nolint:errcheck // At worst, a temporary file is left.
		if err := report.Codes(file, uploads[i].Codes, format); err != nil {
			return err
		}
		files = append(files, file)
	}
	for i, file := range files {
		if err := file.commit(); err != nil {
			return err
		}
		a.notify("terminal.reconcile.wrote", names[i], len(uploads[i].Codes))
	}
	return nil
}

// removeEarlierLists removes what the same command wrote before, and has not replaced now. Somebody might upload it again.
func (a *app) removeEarlierLists(given codesName, written []string) error {
	existing, err := given.existing()
	if err != nil {
		return err
	}
	for _, name := range existing {
		if slices.ContainsFunc(written, func(other string) bool { return isSameFile(name, other) }) {
			continue
		}
		if err := os.Remove(followLinks(name)); err != nil {
			return worded("terminal.error.cannot_remove", err)
		}
		a.notify("terminal.reconcile.removed", name)
	}
	return nil
}

// isSameFile reports whether two names lead to one file, which need not exist yet.
func isSameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	pathA, _ := filepath.Abs(a)
	pathB, _ := filepath.Abs(b)
	return pathA == pathB || os.SameFile(infoA, infoB)
}

package files

import (
	"archive/zip"
	"fmt"
	"path"
	"slices"
	"strings"
)

const workbookPart = "xl/workbook.xml"

// workbook is an .xlsx. It is not read with excelize, which holds the whole file in memory
// and takes broken XML for the end of a sheet.
type workbook struct {
	file
	parts   map[string]*zip.File
	strings sharedStrings
	sawRows bool // in the sheet being read
}

type sheetName struct{ name, part string }

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// readWorkbook reads every sheet that holds codes.
func (f file) readWorkbook(parts map[string]*zip.File) error {
	w := &workbook{file: f, parts: parts}
	sheets, stringsPart, err := w.contents()
	if err != nil {
		return err
	}
	defer w.strings.close()
	if w.parts[stringsPart] != nil {
		if err := w.within(stringsPart, w.strings.load); err != nil {
			return err
		}
	}
	w.picky = f.picky || len(sheets) > 1 && f.Column == 0
	for _, s := range sheets {
		w.sheet = s.name
		before := f.entries
		if err := w.within(s.part, func(m *markup) error { return w.readTable(&lineReader{sheet: &sheet{workbook: w, markup: m}}) }); err != nil {
			return fmt.Errorf("sheet %s: %w", w.sheet, err)
		}
		if f.entries == before && w.sawRows {
			f.skip(strings.TrimPrefix(f.Name+", sheet "+w.sheet, ", "), errNoCodes)
		}
		w.sawRows = false
	}
	return nil
}

// contents returns the sheets in their order, and the name of the part with the shared strings.
func (w *workbook) contents() (sheets []sheetName, stringsPart string, err error) {
	targets := map[string]string{}
	err = w.within("xl/_rels/workbook.xml.rels", func(m *markup) error {
		for m.step() && len(targets) < mostMembers {
			target := m.attr("Target")
			if !strings.HasPrefix(target, "/") {
				target = path.Join("xl", target)
			}
			switch path.Base(m.attr("Type")) {
			case "worksheet":
				if len(m.attr("Id"))+len(target) > maxName {
					return errBrokenZip
				}
				targets[m.attr("Id")] = partName(target)
			case "sharedStrings":
				stringsPart = partName(target)
			}
		}
		return m.err
	})
	if err != nil {
		return nil, "", err
	}
	err = w.within(workbookPart, func(m *markup) error {
		for m.step() {
			if id := m.attr("id"); m.start.Name.Local == "sheet" && targets[id] != "" {
				if slices.ContainsFunc(sheets, func(s sheetName) bool { return s.part == targets[id] }) {
					return errBrokenZip // A part that is read again and again would get round the limit on unpacking.
				}
				sheets = append(sheets, sheetName{clip(m.attr("name")), targets[id]})
			}
		}
		return m.err
	})
	return sheets, stringsPart, err
}

func (w *workbook) within(part string, read func(*markup) error) error {
	if w.parts[part] == nil {
		return errBrokenZip
	}
	content, err := w.parts[part].Open()
	if err != nil {
		return errBrokenZip
	}
	defer content.Close()
	return read(newMarkup(contextReader{w.ctx, content}))
}

// endsText reports whether the step left a piece of a cell's text, other than a hint at its pronunciation.
func (m *markup) endsText() bool { return m.end == "t" && !m.inside("rPh") }

// sharedString counts each use of a string as unpacked, so that a long one cannot be read over and over.
func (w *workbook) sharedString(number string) (string, error) {
	text, err := w.strings.get(number)
	if err != nil {
		return "", err
	}
	return text, w.unpack(uint64(len(text)))
}

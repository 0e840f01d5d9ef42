package files

import (
	"archive/zip"
	"path"
	"slices"
	"strings"

	"sverka/internal/message"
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
		if err := w.readPart(stringsPart, w.strings.load); err != nil {
			return err
		}
	}
	w.skipWithoutCodes = f.skipWithoutCodes || len(sheets) > 1 && f.Column.number() == 0
	for _, s := range sheets {
		w.sheet = s.name
		before := f.entries
		err := w.readOnePart(func(f file) error {
			return w.readPart(s.part, func(x *xmlReader) error {
				rows := &sheet{workbook: w, xmlReader: x}
				return f.readTable(&lineReader{sheet: rows})
			})
		})
		if err != nil {
			return message.New("in_sheet", "sheet %s: %w", w.sheet, err)
		}
		if f.entries == before && w.sawRows {
			w.skip(0, errNoCodesInPart)
		}
		w.sawRows = false
	}
	return nil
}

// contents returns the sheets in their order, and the name of the part with the shared strings.
func (w *workbook) contents() (sheets []sheetName, stringsPart string, err error) {
	targets := map[string]string{}
	err = w.readPart("xl/_rels/workbook.xml.rels", func(x *xmlReader) error {
		for x.next() && len(targets) < maxMembers {
			target := x.attr("Target")
			if !strings.HasPrefix(target, "/") {
				target = path.Join("xl", target)
			}
			switch path.Base(x.attr("Type")) {
			case "worksheet":
				if len(x.attr("Id"))+len(target) > maxName {
					return errBrokenZip
				}
				targets[x.attr("Id")] = partName(target)
			case "sharedStrings":
				stringsPart = partName(target)
			}
		}
		return x.err
	})
	if err != nil {
		return nil, "", err
	}
	err = w.readPart(workbookPart, func(x *xmlReader) error {
		for x.next() {
			part := targets[x.attr("id")]
			if x.start.Name.Local != "sheet" || part == "" {
				continue
			}
			if slices.ContainsFunc(sheets, func(s sheetName) bool { return s.part == part }) {
				return errBrokenZip // A part that is read again and again would avoid the limit on unpacking.
			}
			sheets = append(sheets, sheetName{name: cleanName(x.attr("name")), part: part})
		}
		return x.err
	})
	return sheets, stringsPart, err
}

func (w *workbook) readPart(part string, read func(*xmlReader) error) error {
	if w.parts[part] == nil {
		return errBrokenZip
	}
	content, err := w.parts[part].Open()
	if err != nil {
		return errBrokenZip
	}
	defer content.Close()
	return read(newXMLReader(contextReader{w.ctx, content}))
}

// endsText reports whether the reader has just left a piece of a cell's text. A pronunciation guide is not one.
func (x *xmlReader) endsText() bool { return x.end == "t" && !x.inside("rPh") }

// sharedString returns the string that a cell refers to. Each use counts against the limit on
// unpacking, so that a long string cannot be read over and over.
func (w *workbook) sharedString(number string) (string, error) {
	text, err := w.strings.get(number)
	if err != nil {
		return "", err
	}
	return text, w.countUnpacked(uint64(len(text)))
}

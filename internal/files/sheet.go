package files

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"sverka/internal/message"
)

const maxColumns = 1000

var (
	errWideRow = message.New("wide_row", "a row has over 1,000 columns: save the column of codes alone")
	// escape is how a workbook writes a character that XML does not allow, such as GS.
	escape = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)
	// roundedNumber has zeros past the 15 digits that Excel keeps.
	roundedNumber = regexp.MustCompile(`^\d{15}0{3,}$`)
)

// sheet gives a worksheet's rows as lines.
type sheet struct {
	workbook *workbook
	*xmlReader
	row, column int
}

// nextRow returns the next row that is not empty, or io.EOF.
func (s *sheet) nextRow() (line, error) {
	var (
		cells []string
		kind  string
		value []byte
		size  int
	)
	for s.next() {
		switch {
		case s.start.Name.Local == "row":
			number, _ := strconv.Atoi(s.attr("r"))
			s.row = max(number, s.row+1)
			s.column = 0
		case s.start.Name.Local == "c":
			s.column = max(columnOf(s.attr("r")), s.column+1)
			kind = s.attr("t")
			value = value[:0]
		case s.end == "v", s.endsText():
			value = append(value, s.text...)
		case s.end == "c" && len(value) > 0:
			text, err := s.cellText(kind, string(value))
			if err != nil {
				return line{}, err
			}
			if s.column > maxColumns {
				return line{}, errWideRow
			}
			size += len(text)
			if text != "" && s.column > len(cells) {
				emptyCells := make([]string, s.column-1-len(cells))
				cells = append(cells, emptyCells...)
				cells = append(cells, text)
			}
		case s.end == "row" && len(cells) > 0:
			s.workbook.sawRows = true
			return line{number: s.row, cells: cells, text: strings.TrimLeft(strings.Join(cells, "\t"), "\t")}, nil
		}
		if size+len(value) > maxLineBytes {
			return line{}, fmt.Errorf("row %d: %w", s.row, errLongLine)
		}
	}
	return line{}, cmp.Or(s.err, io.EOF)
}

// cellText returns the text of a cell, given its type and the value that the sheet stores.
func (s *sheet) cellText(kind, value string) (text string, err error) {
	switch kind {
	case "s":
		value, err = s.workbook.sharedString(value)
	case "", "n":
		if len(value) >= 18 && roundedNumber.MatchString(value) { // Otherwise it would be read as a box's code.
			return fmt.Sprintf("%s.%sE+%d", value[:1], value[1:15], len(value)-1), nil
		}
	}
	if strings.Contains(value, "_x") {
		value = escape.ReplaceAllStringFunc(value, func(escaped string) string {
			code, _ := strconv.ParseUint(escaped[2:6], 16, 16)
			return string(rune(code))
		})
	}
	return strings.TrimSpace(value), err
}

// columnOf returns the number of a cell's column: 3 for C7.
func columnOf(cell string) (column int) {
	for i := 0; i < min(len(cell), 4) && 'A' <= cell[i] && cell[i] <= 'Z'; i++ {
		column = 26*column + int(cell[i]-'A'+1)
	}
	return column
}

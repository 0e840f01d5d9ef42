package files

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"sverka/internal/message"
)

const (
	maxArchiveSize = 1 << 30
	maxMembers     = 10_000
	// maxDirectory is in bytes, and fits that many members with long names. The zip package
	// loads an archive's whole directory before its members can be counted.
	maxDirectory = 8 << 20
	// maxArchiveDepth allows for a workbook, inside the archive of one document, inside an archive of many.
	maxArchiveDepth = 3
)

var (
	errLargeZip    = message.New("large_zip", "an archive or a workbook may be at most 1 GiB: split it into smaller files")
	errManyFiles   = message.New("many_files", "the archive holds over 10,000 files: split it")
	errDeepArchive = message.New("deep_archive", "archives are nested over 3 deep: unpack them first")
	errBrokenZip   = message.New("broken_zip", "the archive or workbook is damaged or cut short: get it again")
	errPassword    = message.New("password", "the archive has a password: unpack it first")
)

func (f file) readSpooledZip(r io.Reader) error {
	var s Spool
	defer s.Close()
	if _, err := io.Copy(&s, io.LimitReader(r, maxArchiveSize+1)); err != nil {
		return err
	}
	whole, err := s.Reader()
	if err != nil {
		return err
	}
	return f.readZip(whole)
}

// readZip reads an archive, or a workbook, which is also a zip archive.
func (f file) readZip(whole seekable) error {
	f.depth++
	if f.depth > maxArchiveDepth {
		return errDeepArchive
	}
	if whole.Size() > maxArchiveSize {
		return errLargeZip
	}
	source := &zipSource{ctx: f.ctx, ReaderAt: whole, left: maxDirectory}
	archive, err := zip.NewReader(source, whole.Size())
	if source.left < 0 {
		return errManyFiles
	}
	if err != nil {
		return errBrokenZip
	}
	source.left = math.MaxInt64
	f.members += len(archive.File)
	if f.members > maxMembers {
		return errManyFiles
	}
	parts := map[string]*zip.File{}
	for _, member := range archive.File {
		// The zip package fails a member that is longer than it declares. Packed bytes count too,
		// since many members can share the same ones and unpack them to nothing.
		if err := f.countUnpacked(max(member.UncompressedSize64, member.CompressedSize64)); err != nil {
			return err
		}
		const encrypted = 1
		if member.Flags&encrypted != 0 {
			return errPassword
		}
		parts[partName(member.Name)] = member
	}

	before := f.entries
	switch {
	case parts[workbookPart] != nil:
		err = f.readWorkbook(parts)
	case parts["mimetype"] != nil && parts["content.xml"] != nil:
		return errOpenDocument
	case parts["[content_types].xml"] != nil, parts["mimetype"] != nil:
		return errOffice
	default:
		err = f.readMembers(archive.File)
	}
	if err == nil && f.entries == before && !f.hasGoods {
		return errNoCodesInFile
	}
	return err
}

func (f file) readMembers(members []*zip.File) error {
	for _, member := range members {
		name := member.Name
		if member.NonUTF8 && !utf8.ValidString(name) {
			name, _ = charmap.CodePage866.NewDecoder().String(name) // as Russian Windows writes them
		}
		name = cleanName(name)
		isMacMetadata := strings.HasPrefix(path.Base(name), "._")
		if member.FileInfo().IsDir() || isMacMetadata {
			continue
		}
		inner := f
		inner.Name = strings.TrimPrefix(f.Name+"/"+name, "/")
		inner.skipWithoutCodes = true
		before := f.entries
		err := inner.readOnePart(func(f file) error { return readMember(member, f.read) })
		cause, isRefused := errors.AsType[kindError](err)
		switch {
		case isRefused && mayHideCodes(member, cause):
			unread := message.New("unread_file", "the file may hold codes, and was not read: %w", cause)
			err = inner.emit(Entry{Line: 1, Err: unread})
		case isRefused, err == nil && f.entries == before:
			inner.skip(0, cmp.Or(cause, errNoCodesInPart))
			err = nil
		}
		if err != nil {
			return message.New("in_file", "%s: %w", name, err)
		}
	}
	return nil
}

func readMember(member *zip.File, read func(io.Reader) error) error {
	content, err := member.Open()
	if err != nil {
		return errBrokenZip
	}
	defer content.Close()
	return read(content)
}

// mayHideCodes reports whether skipping a member of a refused kind could lose codes.
func mayHideCodes(member *zip.File, kind kindError) (found bool) {
	if kind == errOpenDocument || kind == errOtherArchive {
		return true // Their content is packed, and cannot be searched.
	}
	if !slices.Contains([]kindError{errOldExcel, errWebPage, errOtherXML, errJSONComment, errJSONFence}, kind) {
		return false
	}
	_ = readMember(member, func(r io.Reader) error {
		asASCII := runes.Remove(runes.Predicate(func(r rune) bool { return r == 0 })) // It may be UTF-16.
		found = codeFragment.MatchReader(bufio.NewReader(transform.NewReader(r, asASCII)))
		return nil
	})
	return found
}

// cleanName shortens a name that comes from a file and removes its control characters,
// since it is kept with each entry.
func cleanName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.300s", strings.TrimSpace(name)))
}

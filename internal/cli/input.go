package cli

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	"sverka/internal/code/cis"
	"sverka/internal/files"
	"sverka/internal/message"
	"sverka/internal/queue"
	"sverka/internal/usecase"
)

// input reads the codes in a command's files, and counts what it found.
type input struct {
	app  *app
	opts files.Options
	// With takesEmptyExports, a registry's export that has no codes is counted in emptyExports. Otherwise it is an error.
	takesEmptyExports bool
	emptyExports      int
	notes             files.Notes
	// onEntry, if set, is given each line, and the name of the file that it is from.
	onEntry func(name string, entry files.Entry)
	// quiet turns the warnings off, because they show codes.
	quiet bool

	read, rejected, skipped, warned, transportCodes int
	bytes                                           atomic.Int64
}

// newInput gives the command the flags that say how to read files.
func (a *app) newInput(cmd *cobra.Command) *input {
	in := &input{app: a}
	in.opts.Skipped = func(note *message.Message) {
		a.note("%s", a.lang.explain(note))
		in.notes.Add(note)
	}
	serialLengthFlag(cmd, &in.opts.Parser)
	columnFlag(cmd, &in.opts.Column, "column", "the codes (default: found by the content)")
	return in
}

// columnFlag adds a flag that says which column of a table holds something.
func columnFlag(cmd *cobra.Command, column *files.Column, name, holds string) {
	cmd.Flags().StringVar((*string)(column), name, "", "the number or the header of the `COLUMN` with "+holds)
}

func serialLengthFlag(cmd *cobra.Command, parser *cis.Parser) {
	cmd.Flags().IntVar(&parser.SerialLength, "serial-length", 0,
		"with 7, read 31 characters with 93 at positions 26-27 as a beer code that lost its GS")
}

func needFiles(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return worded("terminal.error.needs_file")
	}
	return nil
}

// totalSize returns the files' total length, or -1 if it is unknown. Commands call it first, so
// that a mistyped file name is reported before any work starts.
func totalSize(names []string) (total int, err error) {
	known := true
	for _, name := range names {
		if name == "-" {
			known = false
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return 0, usage("terminal.error.cannot_read", name, errors.Unwrap(err))
		}
		if info.IsDir() {
			return 0, usage("terminal.error.folder", name)
		}
		total += int(info.Size())
		known = known && info.Mode().IsRegular()
	}
	if !known {
		return -1, nil
	}
	return total, nil
}

// codes returns the files' codes for a use case. The word doing labels the progress bar.
func (in *input) codes(doing string, names []string) usecase.Codes {
	return func(ctx context.Context, take func([]string) error) error { return in.chunks(ctx, doing, names, take) }
}

// chunks passes the files' codes to take, a chunk at a time. Reading continues while take runs.
func (in *input) chunks(ctx context.Context, doing string, names []string, take func([]string) error) error {
	total, err := totalSize(names)
	if err != nil {
		return err
	}
	step, end := in.app.progress(doing, inBytes)
	defer end()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// After an error this function does not wait for the reader, because a read of standard input cannot be cancelled.
	codes := make(chan string, queue.ChunkSize/2)
	var readErr error
	go func() {
		defer close(codes)
		readErr = in.sendCodes(ctx, names, codes)
	}()
	err = queue.Chunks(ctx, codes, func(chunk []string) error {
		defer step(int(in.bytes.Load()), total)
		return take(chunk)
	})
	if err != nil {
		return err
	}
	in.noteOddCodes()
	return readErr
}

// sendCodes sends the files' codes to the channel, and reports the lines that are not codes.
func (in *input) sendCodes(ctx context.Context, names []string, codes chan<- string) error {
	for entry, err := range in.entries(ctx, names) {
		if err != nil {
			return err
		}
		if entry.Err != nil {
			in.reject(entry)
			continue
		}
		select {
		case codes <- entry.Code.CIS:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// entries returns the lines of all the files.
func (in *input) entries(ctx context.Context, names []string) iter.Seq2[files.Entry, error] {
	return func(yield func(files.Entry, error) bool) {
		for _, name := range names {
			if !in.readFile(ctx, name, yield) {
				return
			}
		}
	}
}

// entriesWithProgress is entries with a progress bar. The size is that which totalSize returns.
func (in *input) entriesWithProgress(ctx context.Context, names []string, size int) iter.Seq2[files.Entry, error] {
	const linesPerStep = 10_000
	return func(yield func(files.Entry, error) bool) {
		step, end := in.app.progress("reading", inBytes)
		defer end()
		for entry, err := range in.entries(ctx, names) {
			if !yield(entry, err) {
				return
			}
			if in.read%linesPerStep == 0 {
				step(int(in.bytes.Load()), size)
			}
		}
	}
}

// standardInput is the name of the file "-".
const standardInput = "standard input"

func inputName(name string) string {
	if name == "-" {
		return standardInput
	}
	return name
}

// readFile passes the lines of one file to yield, and reports whether the caller wants more.
func (in *input) readFile(ctx context.Context, name string, yield func(files.Entry, error) bool) (more bool) {
	var source io.Reader = countingReader{in.app.stdin, &in.bytes}
	opts := in.opts
	opts.Name = inputName(name)
	if name != "-" {
		opened, err := in.app.open(name, os.O_RDONLY)
		if err != nil {
			return yield(files.Entry{}, err)
		}
		file := opened.file
		defer file.Close()
		source = countingReader{opened, &in.bytes}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			// With ReadAt, an archive needs no temporary copy.
			source = io.NewSectionReader(countingFile{file, &in.bytes}, 0, info.Size())
		}
	}
	empty := true
	for entry, err := range files.Read(ctx, source, opts) {
		if in.takesEmptyExports && errors.Is(err, files.ErrEmptyExport) {
			in.emptyExports++
			return true
		}
		if err != nil {
			return yield(entry, worded("terminal.error.in_file", in.app.lang.withInputName(opts.Name), err))
		}
		in.read++
		empty = false
		if entry.NoCode {
			in.skipped++
		}
		if entry.Code.CIS != "" && entry.Code.Shape == cis.Unrecognized {
			in.transportCodes++
		}
		in.warn(entry)
		if in.onEntry != nil {
			in.onEntry(name, entry)
		}
		if !yield(entry, nil) {
			return false
		}
	}
	if empty {
		in.app.notify("terminal.input.empty", in.app.lang.withInputName(opts.Name))
	}
	return true
}

// maxWarnings is how many warnings are printed. A whole file of a new product group would have one on each line.
const maxWarnings = 10

func (in *input) warn(entry files.Entry) {
	if entry.Warning == nil || in.quiet {
		return
	}
	in.warned++
	if in.warned <= maxWarnings {
		in.app.notify("terminal.input.warning", in.app.lang.where(entry), entry.Warning, entry.Code.CIS)
	}
}

func (in *input) noteOddCodes() {
	if in.warned > maxWarnings {
		in.app.notify("terminal.input.warnings", in.warned, maxWarnings)
	}
	if in.transportCodes > 0 {
		in.app.notify("terminal.input.transport", in.transportCodes)
	}
}

func (in *input) reject(entry files.Entry) {
	lang := in.app.lang
	in.app.note("%s: %s%s", lang.where(entry), lang.explain(entry.Err), afterColon(entry.Text))
	in.rejected++
	if in.rejected == 1 && entry.Code.CIS == "" && !errors.Is(entry.Err, cis.ErrCapsLock) {
		in.app.notify("terminal.input.example", cis.Example)
	}
}

// findings returns errFindings if any line was rejected.
func (in *input) findings() error {
	if in.rejected > 0 {
		return errFindings
	}
	return nil
}

package report

import (
	"slices"

	"sverka/internal/code/rules"
)

// simulatedWriter says that the data is made up: at the top of the summary, and in each row,
// since rows get copied alone.
type simulatedWriter struct {
	writer
	opts Options
}

func (w simulatedWriter) table(t table) {
	t.columns = append(slices.Clip(t.columns), column{w.opts.say("note"), 62})
	w.writer.table(t)
}

func (w simulatedWriter) row(cells ...cell) {
	w.writer.row(append(cells, text(w.opts.say("simulated")))...)
}

func (w simulatedWriter) close(title string, summary [][]cell) error {
	notice := cell{text: w.opts.say("simulated"), style: style(rules.Warn)}
	return w.writer.close(title, append([][]cell{{notice}, nil}, summary...))
}

package files

import "sverka/internal/message"

// maxNotes is more than a person would read.
const maxNotes = 100

// Notes collects what Options.Skipped is given. The zero value is empty.
type Notes struct {
	Texts    []string           `json:"notes,omitempty" doc:"The parts of the file that were skipped"`
	Messages []*message.Message `json:"note_messages,omitempty" doc:"The same notes, by their codes"`
}

// Add keeps the first notes, and drops the others.
func (n *Notes) Add(note *message.Message) {
	if len(n.Texts) < maxNotes {
		n.Texts = append(n.Texts, note.Error())
		n.Messages = append(n.Messages, note)
	}
}

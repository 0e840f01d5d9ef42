// Package message gives an error a stable code and parameters, so that the page and the
// reports can say it in the reader's language. The words of each code are in report/words.
package message

import (
	"errors"
	"fmt"
)

// A Message is an error with a code. Its JSON leaves out the English text, which stands beside it in a reply.
type Message struct { //nolint:errname // It is also data: a reply holds it, and the OpenAPI description names it.
	Code   string   `json:"code" doc:"It does not change between releases. /words/words.json has its words under message.CODE"`
	Params []string `json:"params,omitempty" doc:"The values for {0}, {1} and so on in the words"`
	Cause  *Message `json:"cause,omitempty" doc:"Its words are the value that follows the params"`

	english error
}

// New formats the English text as fmt.Errorf does. Each argument becomes a parameter, except
// a last one that is an error with a code: that becomes the cause.
func New(code, format string, args ...any) *Message {
	m := &Message{Code: code, english: fmt.Errorf(format, args...)}
	for i, arg := range args {
		err, _ := arg.(error)
		isLast := i == len(args)-1
		if isLast && Of(err) != nil {
			m.Cause = Of(err)
		} else {
			m.Params = append(m.Params, fmt.Sprint(arg))
		}
	}
	return m
}

// Of returns the outermost message in an error, or nil.
func Of(err error) *Message {
	m, _ := errors.AsType[*Message](err)
	return m
}

// Error returns the English text. A message that was read from JSON has only its code.
func (m *Message) Error() string {
	if m.english == nil {
		return m.Code
	}
	return m.english.Error()
}

func (m *Message) Unwrap() error { return m.english }

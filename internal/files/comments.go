package files

import (
	"io"
	"regexp"
	"strings"

	"sverka/internal/message"
)

var (
	errJSONComment = kindError{message.New("json_comment", "the JSON has a comment, which JSON does not allow: remove the comment")}
	errJSONFence   = kindError{message.New("json_fence", "the JSON is inside a Markdown fence: remove the lines with ``` and all outside them")}

	commentLine = regexp.MustCompile(`^(//|#|/\*)|\*/$`)
)

// wrappedJSON returns the cause if the lines are JSON below a comment or a Markdown fence, or else nil.
func wrappedJSON(sample []line) error {
	var cause error
	for _, l := range sample {
		text := strings.TrimSpace(l.text)
		_, afterComment, _ := strings.Cut(text, "*/")
		switch {
		case jsonStart.MatchString(text):
			return cause
		case strings.HasPrefix(text, "/*") && jsonStart.MatchString(strings.TrimSpace(afterComment)):
			return errJSONComment
		case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			cause = errJSONFence
		case commentLine.MatchString(text):
			cause = errJSONComment
		case l.looksLikeCode():
			return nil
		}
	}
	return nil
}

// A commentFinder passes JSON on, and sees whether a comment starts outside its strings.
type commentFinder struct {
	io.Reader
	found             bool
	inString, escaped bool
	previous          byte
}

func (c *commentFinder) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for _, b := range p[:n] {
		switch {
		case c.escaped:
			c.escaped = false
		case b == '"':
			c.inString = !c.inString
		case c.inString:
			c.escaped = b == '\\'
		case b == '#' || c.previous == '/' && (b == '/' || b == '*'):
			c.found = true
		}
		c.previous = b
	}
	return n, err
}

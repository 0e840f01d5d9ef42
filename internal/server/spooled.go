package server

import (
	"io"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/files"
)

// spooled returns a reply's body that may be too large for memory. fill writes all of it
// first, so that a failure gives an error and not half a reply.
func spooled(mediaType string, fill func(io.Writer) error) (send func(huma.Context), err error) {
	var file files.Spool
	if err := fill(&file); err != nil {
		file.Close()
		return nil, err
	}
	body, err := file.Reader()
	if err != nil {
		file.Close()
		return nil, err
	}
	return func(ctx huma.Context) {
		defer file.Close()
		ctx.SetHeader("Content-Type", mediaType)
		ctx.SetHeader("Content-Length", strconv.FormatInt(body.Size(), 10))
		_, _ = io.Copy(ctx.BodyWriter(), body) // It fails if the caller has left.
	}, nil
}

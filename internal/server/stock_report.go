package server

import (
	"context"
	"io"
	"time"

	"sverka/internal/files"
	"sverka/internal/report"
	"sverka/internal/server/apikey"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

type stockReportInput struct {
	StockOptions
	StockColumns
	Upload
	ReportParams
}

// reportLoad is the dry run of a load, with all its moves and all its doubtful lines.
func (s *server) reportLoad(ctx context.Context, key *apikey.Key, in *stockReportInput) (*download, error) {
	body := stockRequest{StockOptions: in.StockOptions}
	in.stock = &in.StockColumns
	entries, release, err := in.open(s.uploads, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	var (
		moves   []stock.Move
		remarks []files.Entry
	)
	req := body.request(usecase.LoadStock, entries, in.StockColumns)
	req.DryRun = true
	req.OnMove = func(m stock.Move) { moves = append(moves, m) }
	req.OnLine = func(line files.Entry) {
		if line.Err != nil || line.Warning != nil {
			remarks = append(remarks, line)
		}
	}
	req.OnReject = req.OnLine
	done, err := s.cases.ChangeStock(ctx, key.Caller(), req)
	if err != nil {
		return nil, err
	}
	if body.IfDigest != "" && body.IfDigest != done.Digest {
		return nil, stock.ErrDifferenceChanged
	}
	name := "load-" + time.Now().In(s.Status.Timezone).Format(time.DateOnly)
	return s.download(ctx, name, in.ReportParams, func(w io.Writer, opts report.Options) error {
		return report.Moves(w, moves, done.Result, opts, remarks...)
	})
}

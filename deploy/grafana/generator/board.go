package main

import (
	"cmp"
	"encoding/json"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

// gridWidth is the number of columns in Grafana's grid. The panels of a row share them evenly.
const gridWidth = 24

var source = common.DataSourceRef{Type: new("prometheus"), Uid: new("$datasource")}

// board is a dashboard.
type board struct {
	name, title string
	rows        []row
}

// row is a line of panels. A row with no title continues the section above it.
type row struct {
	title  string
	panels []panel
}

type panel interface {
	build(id, width uint32) cog.Builder[dashboard.Panel]
}

func (b board) render() ([]byte, error) {
	tags := []string{"sverka"}
	builder := dashboard.NewDashboardBuilder("Sverka: " + b.title) //nolint:staticcheck // Only Grafana 12 and later know its successor.
	builder.Uid("sverka-"+b.name).Tags(tags).Time("now-6h", "now").Refresh("30s").
		Tooltip(dashboard.DashboardCursorSyncCrosshair)
	builder.Link(dashboard.NewDashboardLinkBuilder("Sverka").
		Type(dashboard.DashboardLinkTypeDashboards).Tags(tags).IncludeVars(true).KeepTime(true))
	builder.WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Prometheus").Type("prometheus"))
	builder.WithVariable(dashboard.NewQueryVariableBuilder("job").Label("Job").Datasource(source).
		Query(dashboard.StringOrMap{String: new("label_values(sverka_build_info, job)")}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged))
	// With only the default account, no metric has the label. "All" matches that too.
	builder.WithVariable(dashboard.NewQueryVariableBuilder("account").Label("Account").Datasource(source).
		Query(dashboard.StringOrMap{String: new(`label_values(sverka_codes{job="$job"}, account)`)}).
		Multi(true).IncludeAll(true).AllValue(".*").Refresh(dashboard.VariableRefreshOnTimeRangeChanged))

	var id uint32
	for _, r := range b.rows {
		if r.title != "" {
			id++
			builder.WithRow(dashboard.NewRowBuilder(r.title).Id(id))
		}
		for _, p := range r.panels {
			id++
			builder.WithPanel(p.build(id, gridWidth/uint32(len(r.panels))))
		}
	}
	built, err := builder.Build()
	if err != nil {
		return nil, err
	}
	built.Links[0].Placement = nil // The SDK's default hides them in a menu.
	text, err := json.MarshalIndent(built, "", "  ")
	return append(text, '\n'), err
}

// graph shows queries over time.
type graph struct {
	title, help, unit string
	queries           []query
	// stacked is for series that are parts of a whole.
	stacked bool
}

func (g graph) build(id, width uint32) cog.Builder[dashboard.Panel] {
	targets := make([]cog.Builder[variants.Dataquery], len(g.queries))
	for i, q := range g.queries {
		targets[i] = q.target(i, g.title).Range()
	}
	builder := timeseries.NewPanelBuilder().Id(id).Title(g.title).Description(g.help).Unit(g.unit).
		Span(width).Height(8).Datasource(source).Targets(targets).AxisSoftMin(0).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
	if g.stacked {
		builder.FillOpacity(40).Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
	}
	return builder
}

// figure shows the current value of a query. If the query has a legend, it shows the legend instead.
type figure struct {
	title, help, unit string
	query             query
	// no and yes are shown for 0 and 1.
	no, yes string
	colors  []dashboard.Threshold
}

func (f figure) build(id, width uint32) cog.Builder[dashboard.Panel] {
	if f.colors == nil {
		f.colors = []dashboard.Threshold{{Color: "text"}}
	}
	builder := stat.NewPanelBuilder().Id(id).Title(f.title).Description(f.help).Unit(f.unit).
		Span(width).Height(4).Datasource(source).WithTarget(f.query.target(0, f.title).Instant()).
		NoValue("–").GraphMode(common.BigValueGraphModeNone).Orientation(common.VizOrientationAuto).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		Thresholds(dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(f.colors))
	if f.query.legend != "" {
		builder.TextMode(common.BigValueTextModeName)
	}
	if f.yes != "" {
		words := dashboard.NewValueMap()
		words.Options = map[string]dashboard.ValueMappingResult{"0": {Text: &f.no}, "1": {Text: &f.yes}}
		builder.Mappings([]dashboard.ValueMapping{{ValueMap: words}})
	}
	return builder
}

func redFrom(limit float64) []dashboard.Threshold {
	return []dashboard.Threshold{{Color: "green"}, {Color: "red", Value: &limit}}
}

func redBelow(limit float64) []dashboard.Threshold {
	return []dashboard.Threshold{{Color: "red"}, {Color: "green", Value: &limit}}
}

// target builds the query as a panel's nth target. If the query has no legend, the panel's title is used.
func (q query) target(n int, title string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId(string(rune('A' + n))).
		Expr(q.narrowed()).LegendFormat(cmp.Or(q.legend, title))
}

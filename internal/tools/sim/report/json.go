package report

import (
	"math"
	"strings"
)

// Figures are a report as it goes into JSON. A figure's key is its name in camel case, and one
// with nothing to measure is null.
type Figures struct {
	Mode  string       `json:"mode"`
	About []string     `json:"about"`
	Runs  []RunFigures `json:"runs"`
}

// RunFigures are those of one config.
type RunFigures struct {
	Config  string         `json:"config"`
	Overall map[string]any `json:"overall"`
	// By has the groups of each breakdown.
	By map[string][]map[string]any `json:"by"`
	// Refusals counts the tickets that were refused, by the reason.
	Refusals map[string]int `json:"refusals"`
}

// Figures returns every figure, unrounded.
func (r Report) Figures() Figures {
	all := Figures{Mode: r.Mode, About: r.Details()}
	for _, run := range r.runs {
		figures := RunFigures{Config: run.File, Overall: valuesOf(r.whole(run), overallMetrics), By: map[string][]map[string]any{}, Refusals: countRefusals(run)}
		for _, b := range r.breakdowns {
			for _, g := range b.groups {
				values := valuesOf(g.summary(run), append([]metric{waitMean}, b.metrics...))
				values["name"] = g.name
				figures.By[camelCase(b.title)] = append(figures.By[camelCase(b.title)], values)
			}
		}
		all.Runs = append(all.Runs, figures)
	}
	return all
}

func valuesOf(s summary, metrics []metric) map[string]any {
	values := map[string]any{"tickets": s.tickets}
	for _, m := range metrics {
		values[camelCase(m.name)] = nil
		if value := m.of(s); !math.IsNaN(value) && !math.IsInf(value, 0) {
			values[camelCase(m.name)] = value
		}
	}
	return values
}

func camelCase(name string) string {
	words := strings.Fields(name)
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

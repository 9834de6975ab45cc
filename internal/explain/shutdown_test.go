package explain_test

import (
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/explain"
)

func TestAnalyzedNamesStayTextInTheGraph(t *testing.T) {
	const name = "a\"];\nevil [label=\\N&lt;\\"
	graph := explain.ShutdownGraph([]explain.Timeline{{Title: name, Steps: []explain.Step{
		{Name: name, Place: name, Needs: []string{name}, Late: []string{name}}, {Name: "last", Releases: []string{name}},
	}}})
	const escaped = `a\"]; evil [label=\\N&amp;lt;\\`
	if strings.Count(graph, escaped) != 6 || strings.Contains(strings.ReplaceAll(graph, escaped, ""), "evil") {
		t.Errorf("got\n%s", graph)
	}
}

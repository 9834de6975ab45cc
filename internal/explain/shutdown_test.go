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

func TestASequenceIsListedOnlyUnderItsFirstCall(t *testing.T) {
	inner := []explain.Step{{Name: "flush", Needs: []string{"log", "pool"}}, {Name: "log_fini", Releases: []string{"log"}}, {Name: "pool_fini", Releases: []string{"pool"}}}
	call := explain.Step{Name: "lib_fini", Releases: []string{"log", "pool"}, Steps: inner}
	text := explain.ShutdownText([]explain.Timeline{{Title: "one", Steps: []explain.Step{call, call}}, {Title: "two", Steps: []explain.Step{call}}})
	for _, once := range []string{"log_fini", "needs log, so it must precede step 1.2\n", "also needs pool\n", "has the same steps as 1\n", "has the same steps as 1 in \"one\"\n"} {
		if strings.Count(text, once) != 1 {
			t.Errorf("want %q once in\n%s", once, text)
		}
	}
}

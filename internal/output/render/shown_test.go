package render

import (
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

func TestSARIFWarnsOfResultsThatGitHubDoesNotShow(t *testing.T) {
	for count, wanted := range map[int]bool{5000: false, 5001: true} {
		issues := make([]finding.Issue, count)
		for i := range issues {
			issues[i] = finding.Issue{Severity: rules.Error, Finding: finding.Finding{Rule: rules.CDoubleRelease, Location: at("/p/a.c", i+1, 1, 2)}}
		}
		report, warning := newReport(nil, issues...), ""
		report.Warn = func(message string) { warning = message }
		log, err := report.Render("sarif")
		if err != nil {
			t.Fatal(err)
		}
		const notice = "shows only the 5,000"
		if strings.Contains(warning, notice) != wanted || strings.Contains(string(log), notice) != wanted || strings.Count(string(log), `"ruleId"`) != count {
			t.Errorf("%d results: the warning is %q", count, warning)
		}
	}
}

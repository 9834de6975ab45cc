//go:build unix

package analyzers_test

import (
	"go/build"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/teardownlint/teardown/analyzers"
	"github.com/teardownlint/teardown/analyzers/heldlock"
	"github.com/teardownlint/teardown/analyzers/leak"
)

// Since this test links the preview passes, the fixtures of the other rules show that they change nothing.
func TestPreviewRules(t *testing.T) {
	t.Parallel()
	both := &analysis.Analyzer{
		Name: "preview", Doc: "the preview rules", Requires: leak.Analyzer.Requires,
		Run: func(pass *analysis.Pass) (any, error) {
			if _, err := leak.Analyzer.Run(pass); err != nil {
				return nil, err
			}
			return heldlock.Analyzer.Run(pass)
		},
	}
	patterns := []string{"./leak/...", "./heldlock/..."}
	if build.Default.CgoEnabled {
		patterns = append(patterns, "./leaknative")
	}
	analysistest.Run(t, analysistest.TestData(), both, patterns...)
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), both, "./leakfixes")
}

func TestPreviewRulesRunBesideTheOthers(t *testing.T) {
	if err := analysis.Validate(append(analyzers.All(), leak.Analyzer, heldlock.Analyzer)); err != nil {
		t.Fatal(err)
	}
}

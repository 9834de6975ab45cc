// Package gopass presents the Go engine as go/analysis passes: one that analyzes a package
// and exports its facts, and one per rule that reports from the result.
package gopass

import (
	"go/token"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// LowConfidence is the Category of a diagnostic that should be shown only on request.
const LowConfidence = "low"

// New returns a fresh pass for each Go rule. They analyze each package with its own settings, and report at every confidence.
func New(settings func(*analysis.Pass) goengine.Settings) []*analysis.Analyzer {
	shared := newSummaryPass(settings)
	var passes []*analysis.Analyzer
	for _, rule := range rules.All() {
		if rule.Language == rules.Go {
			passes = append(passes, newRulePass(rule, shared, finding.Low))
		}
	}
	return passes
}

// defaultPreviews are the preview rules whose packages the program links. A driver allows one pass for each type
// of fact, so they share that of the other rules, whose findings they do not change.
var defaultPreviews []string

var defaultSummaryPass = newSummaryPass(func(*analysis.Pass) goengine.Settings { return goengine.Settings{Preview: defaultPreviews} })

// Default returns the pass for one Go rule, with the built-in models and at high confidence only.
// It is called only to initialize a package.
func Default(name string) *analysis.Analyzer {
	rule, _ := rules.Lookup(name)
	if rule.Preview {
		defaultPreviews = append(defaultPreviews, name)
	}
	return newRulePass(rule, defaultSummaryPass, finding.High)
}

// lazyOutput defers the analysis of a package whose facts nobody reads until a rule asks for its findings.
type lazyOutput func() goengine.Output

func newSummaryPass(settings func(*analysis.Pass) goengine.Settings) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "teardownsummary",
		Doc:        "summarize what each function closes, uses and keeps",
		FactTypes:  []analysis.Fact{new(packageFact), new(typeFact)},
		ResultType: reflect.TypeFor[lazyOutput](),
		Run: func(pass *analysis.Pass) (any, error) {
			input := goengine.Input{
				Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo,
				Settings: settings(pass), Facts: importFacts(pass),
			}
			output := sync.OnceValue(func() goengine.Output { return goengine.Analyze(input) })
			standard := pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std"
			if !goengine.FromTable(pass.Pkg.Path(), standard) {
				exportFacts(pass, output().Facts)
			}
			return lazyOutput(output), nil
		},
	}
}

func newRulePass(rule rules.Rule, shared *analysis.Analyzer, lowest finding.Confidence) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     rule.Name,
		Doc:      rule.Summary + "\n\n" + rule.Why + "\n\n" + rule.Advice,
		Requires: []*analysis.Analyzer{shared},
		Run: func(pass *analysis.Pass) (any, error) {
			output := pass.ResultOf[shared].(lazyOutput)()
			for _, found := range output.Findings {
				if found.Rule == rule.Name && found.Confidence <= lowest {
					pass.Report(diagnostic(pass, output, found))
				}
			}
			return nil, nil
		},
	}
}

func diagnostic(pass *analysis.Pass, output goengine.Output, found finding.Finding) analysis.Diagnostic {
	position := func(at finding.Location) token.Pos {
		return output.Positions[summary.Site{File: at.File, Line: at.Line, Column: at.Column}]
	}
	result := analysis.Diagnostic{Pos: position(found.Location), Message: found.Message}
	if found.Confidence == finding.Low {
		result.Category = LowConfidence
	}
	for _, cause := range found.Related {
		if pos := position(cause.Location); pos.IsValid() {
			result.Related = append(result.Related, analysis.RelatedInformation{Pos: pos, Message: cause.Message})
		}
	}
	if found.Fix == nil {
		return result
	}
	// cgo hands over a rewritten file, which is not the one to edit.
	file := pass.Fset.File(result.Pos)
	if file == nil || slices.ContainsFunc(found.Fix.Edits, func(edit finding.Edit) bool {
		return edit.Location.File != file.Name() || edit.Location.EndLine > file.LineCount()
	}) {
		return result
	}
	fix := analysis.SuggestedFix{Message: found.Fix.Message}
	for _, edit := range found.Fix.Edits {
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{
			Pos:     file.LineStart(edit.Location.Line) + token.Pos(edit.Location.Column-1),
			End:     file.LineStart(edit.Location.EndLine) + token.Pos(edit.Location.EndColumn-1),
			NewText: []byte(edit.NewText),
		})
	}
	result.SuggestedFixes = []analysis.SuggestedFix{fix}
	return result
}

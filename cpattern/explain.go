package cpattern

import (
	"context"

	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/teach"
	"github.com/teardownlint/teardown/cpattern/internal/timeline"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/model"
)

// Explain says what is known of the functions with that name. It returns "" when there is none.
func Explain(ctx context.Context, options Options, name string) (string, error) {
	functions, err := Describe(ctx, options, name)
	return explain.Text(functions, true), err
}

// Describe is Explain for this module's own use.
func Describe(ctx context.Context, options Options, name string) ([]explain.Function, error) {
	return run(ctx, options, func(project *front.Project, analysis *engine.Analysis) []explain.Function {
		sources := rules.NewSources(options.FS, options.Root)
		return teach.Program{
			Program: analysis.Program, Models: model.ExpandC(options.Models, functionNames(project.Files)),
			Summary:     func(function *link.Function) *summary.Summary { return &analysis.Outcome(function).Summary },
			Line:        func(span ir.Span) int { return sources.Locate(span).Line },
			IsMentioned: func(name string) bool { return analysis.Mentions([]string{name})[name] },
		}.Describe(name)
	})
}

// Shutdown returns what runs, in order, when each of the project's programs and libraries ends. It is for this module's own use.
func Shutdown(ctx context.Context, options Options) ([]explain.Timeline, error) {
	return run(ctx, options, func(_ *front.Project, analysis *engine.Analysis) []explain.Timeline {
		sources := rules.NewSources(options.FS, options.Root)
		return timeline.Describe(analysis.Shutdown(options.linkUnits()), func(span ir.Span) int { return sources.Locate(span).Line })
	})
}

// mostDrafts keeps a first config short.
const mostDrafts = 8

// Drafts guesses models for the unknown functions that hide the most. It is for this module's own use.
func Drafts(ctx context.Context, options Options) ([]explain.Draft, error) {
	return run(ctx, options, func(_ *front.Project, analysis *engine.Analysis) []explain.Draft {
		return teach.Drafts(analysis.Program, mostDrafts)
	})
}

package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/rules"
)

var severities = map[rules.Severity]protocol.DiagnosticSeverity{
	rules.Error: protocol.DiagnosticSeverityError, rules.Warning: protocol.DiagnosticSeverityWarning, rules.Note: protocol.DiagnosticSeverityInformation,
}

var ourName = protocol.NewOptional("teardown")

func (r result) diagnostic(issue finding.Issue) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range: r.rangeOf(issue.Location), Severity: severities[issue.Severity], Source: ourName,
		Code: protocol.String(issue.Rule), CodeDescription: protocol.CodeDescription{Href: uri.MustParse(render.RulePage(issue.Rule))},
		Message: protocol.String(render.Printable(issue.Message)),
	}
	for _, step := range issue.Related {
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: r.uriOf(step.Location.File), Range: r.rangeOf(step.Location)}, Message: render.Printable(step.Message),
		})
	}
	return out
}

// diagnostics returns those of each file, and an empty list for each open one that the analysis is about.
func (r result) diagnostics() map[uri.URI][]protocol.Diagnostic {
	byFile := map[uri.URI][]protocol.Diagnostic{}
	if r.Outcome == nil {
		return byFile
	}
	for _, issue := range r.Issues {
		name := r.uriOf(issue.Location.File)
		byFile[name] = append(byFile[name], r.diagnostic(issue))
	}
	for _, warning := range r.Warnings {
		if name := r.uriOf(warning.Location.File); warning.Location.File != "" {
			byFile[name] = append(byFile[name], protocol.Diagnostic{
				Range: r.rangeOf(warning.Location), Severity: protocol.DiagnosticSeverityWarning, Source: ourName,
				Message: protocol.String(render.Printable(warning.Message)),
			})
		}
	}
	return byFile
}

// publish sends the diagnostics of both languages for the files that a run has a bearing on, and says what it could not do.
func (s *server) publish(ctx context.Context, a *analysis, previous, next result) {
	s.reading.Lock()
	defer s.reading.Unlock()
	s.explainGaps(ctx, previous, next)
	shown := next.diagnostics()
	for path, open := range next.documents {
		if _, has := shown[open.uri]; !has && a.handles(path) {
			shown[open.uri] = nil
		}
	}
	affected := maps.Clone(shown)
	maps.Copy(affected, s.shown[a])
	s.shown[a] = shown
	for _, name := range slices.Sorted(maps.Keys(affected)) {
		params := &protocol.PublishDiagnosticsParams{URI: name, Diagnostics: []protocol.Diagnostic{}}
		for _, each := range s.analyses {
			for _, d := range s.shown[each][name] {
				if !slices.ContainsFunc(params.Diagnostics, func(other protocol.Diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }) {
					params.Diagnostics = append(params.Diagnostics, d)
				}
			}
		}
		if path, _ := pathOf(name); next.documents[path].uri == name {
			params.Version = protocol.NewOptional(next.documents[path].version)
		}
		_ = s.client.PublishDiagnostics(ctx, params) // a connection that has broken ends the session
	}
}

// explainGaps shows a new error once. What was skipped goes to the log: while a line is half typed, something always is.
func (s *server) explainGaps(ctx context.Context, previous, next result) {
	if next.err != nil && (previous.err == nil || previous.err.Error() != next.err.Error()) {
		_ = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "teardown: " + render.Printable(next.err.Error())})
	}
	if next.Outcome == nil {
		return
	}
	for _, skip := range next.Skips {
		if skip.Kind.IsFailure() && (previous.Outcome == nil || !slices.Contains(previous.Skips, skip)) {
			_ = s.client.LogMessage(ctx, &protocol.LogMessageParams{
				Type: protocol.MessageTypeInfo, Message: render.Printable(skip.Location.File + ": " + render.DescribeSkip(skip)),
			})
		}
	}
}

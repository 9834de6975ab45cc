package lsp

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/rules"
)

// CodeAction answers for the present text only: an edit that was worked out for older text would land in the wrong place.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	path, isFile := pathOf(params.TextDocument.URI)
	if only := params.Context.Only; !isFile || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	r, err := s.analysisOf(path).current(ctx)
	if err != nil || r.Outcome == nil {
		return actions, err
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	for _, issue := range r.Issues {
		at := r.rangeOf(issue.Location)
		if issue.Location.File != path || at.End.Line < params.Range.Start.Line || at.Start.Line > params.Range.End.Line {
			continue
		}
		for _, fix := range []*finding.Fix{issue.Fix, r.ignoring(issue)} {
			if edit := r.workspaceEdit(fix); edit != nil {
				actions = append(actions, &protocol.CodeAction{
					Title: render.Printable(fix.Message), Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(fix == issue.Fix),
					Diagnostics: []protocol.Diagnostic{r.diagnostic(issue)}, Edit: edit,
				})
			}
		}
	}
	return actions, nil
}

func (s *server) analysisOf(path string) *analysis {
	return s.analyses[slices.IndexFunc(s.analyses, func(a *analysis) bool { return a.handles(path) })]
}

// workspaceEdit returns nil for no fix, or one that touches code which is not the project's own.
func (r result) workspaceEdit(fix *finding.Fix) *protocol.WorkspaceEdit {
	if fix == nil {
		return nil
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range fix.Edits {
		if !r.Owns(edit.Location.File) {
			return nil
		}
		name := r.uriOf(edit.Location.File)
		changes[name] = append(changes[name], protocol.TextEdit{Range: r.rangeOf(edit.Location), NewText: edit.NewText})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}

// ignoring returns the edit that puts an ignore comment on a line of its own above the finding.
func (r result) ignoring(issue finding.Issue) *finding.Fix {
	at := issue.Location
	file := r.Sources.File(at.File)
	if file == nil || at.Line < 1 || issue.Rule == rules.UnusedIgnore {
		return nil
	}
	line := file.Line(at.Line)
	code := bytes.TrimLeft(line, " \t")
	form := "/* %s */"
	switch {
	case project.IsGo(at.File) && bytes.HasPrefix(code, []byte("//")):
		form = "// // %s" // in a cgo preamble
	case project.IsGo(at.File):
		form = "// %s"
	case bytes.HasSuffix(file.Line(at.Line-1), []byte(`\`)):
		form += ` \`
	}
	comment := fmt.Sprintf(form, "teardown:ignore "+issue.Rule+" TODO: say why this is safe")
	start := finding.Location{File: at.File, Line: at.Line, Column: 1, EndLine: at.Line, EndColumn: 1}
	return &finding.Fix{
		Message: "Ignore this " + issue.Rule + " finding with a comment",
		Edits:   []finding.Edit{{Location: start, NewText: string(line[:len(line)-len(code)]) + comment + "\n"}},
	}
}

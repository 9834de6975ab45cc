package cpattern

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/pattern"
	"github.com/teardownlint/teardown/internal/finding"
)

// compilePatterns parses the user's patterns, with the project's macros.
func (o *Options) compilePatterns(ctx context.Context) (patterns []*pattern.Pattern, warnings []finding.Warning, err error) {
	if len(o.Patterns) == 0 {
		return nil, nil, nil
	}
	macros := pattern.Macros{}
	for _, name := range o.Files {
		if extension := path.Ext(name); extension == ".h" || extension == ".c" {
			if text, err := o.FS.ReadFile(filepath.Join(o.Root, filepath.FromSlash(name))); err == nil {
				macros.Add(text)
			}
		}
	}
	for _, written := range o.Patterns {
		if err := written.Validate(); err != nil {
			return nil, nil, err
		}
		compiled, err := pattern.Compile(ctx, written, macros)
		if err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w", o.PatternsFile, written.Line, err)
		}
		if patterns = append(patterns, compiled); compiled.Unmatchable != "" {
			warnings = append(warnings, finding.Warning{
				Location: finding.Location{File: o.PatternsFile, Line: written.Line},
				Message: fmt.Sprintf("the pattern %s cannot match where `%s` is a macro, since that expands to control flow; match a part of its body",
					written.ID, compiled.Unmatchable),
			})
		}
	}
	return patterns, warnings, nil
}

// inFocus is true of every file when a header is in focus, since its macros can bring a pattern into any.
func (o *Options) inFocus() func(ir.Name) bool {
	if o.Focus == nil || slices.ContainsFunc(o.Focus, func(file string) bool { return path.Ext(file) != ".c" && path.Ext(file) != ".go" }) {
		return func(ir.Name) bool { return true }
	}
	focus := map[ir.Name]bool{}
	for _, file := range o.Focus {
		focus[ir.Hash(file)] = true
	}
	return func(file ir.Name) bool { return focus[file] }
}

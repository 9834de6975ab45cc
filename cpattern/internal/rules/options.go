package rules

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
)

// options tells which of the macros that the source tests nothing in the project can set.
type options struct {
	units   *link.LinkUnits
	program *link.Program
	// settings are the files that may set an option, or tell a user to. Their texts are in lower case.
	settings []string
	texts    map[string][]byte
	named    map[string]bool
	inSource map[optionIn]bool
}

type optionIn struct {
	macro string
	unit  *link.Unit
}

// maxSettings bounds the files that are searched. In a project with more, any option may be set.
const maxSettings = 2000

var (
	buildName   = regexp.MustCompile(`(?i)makefile|^(cmakelists|meson|configure|kconfig|kbuild|sconstruct|sconscript|wscript|build|jamfile)|\.(am|ac|m4|mk|mak|make|cmake|gn|gni|gyp|gypi|bazel|bzl|pro|vcxproj|vcproj|props)$`)
	settingName = regexp.MustCompile(`(?i)^(readme|install)|\.(h?in|sh|py|yml|yaml|def)$|(conf|opt|feature|setting|setup)[^/]*\.h$`)
)

func newOptions(program *link.Program, units *link.LinkUnits) *options {
	o, isBuilt := &options{units: units, program: program, texts: map[string][]byte{}, named: map[string]bool{}, inSource: map[optionIn]bool{}}, false
	for _, file := range units.Files {
		name := path.Base(file)
		if strings.HasSuffix(name, ".c") {
			continue
		}
		builds := buildName.MatchString(name)
		// Without a build file at its root, the project is a part of another, which has the settings.
		if isBuilt = isBuilt || builds && file == name && path.Ext(name) != ".am"; builds || path.Ext(name) == "" || settingName.MatchString(name) {
			o.settings = append(o.settings, file)
		}
		if len(o.settings) > maxSettings {
			return &options{}
		}
	}
	if !isBuilt {
		return &options{}
	}
	// Most options are set near the root, where the search then ends.
	slices.SortStableFunc(o.settings, func(x, y string) int { return strings.Count(x, "/") - strings.Count(y, "/") })
	return o
}

// needsUnsetOption reports whether the finding, or its cause, is in an arm of an #if that no build of the project takes.
func (r *reporter) needsUnsetOption(d *draft) bool {
	return slices.ContainsFunc(d.origins(), func(function *link.Function) bool {
		if function.Unit.Header || function.Extent.File != function.Unit.Path || r.file(function.Extent) == nil {
			return false
		}
		file := r.file(function.Extent)
		first, last := r.Locate(function.Extent).Line, r.Locate(function.Extent).EndLine
		return slices.ContainsFunc(append([]finding.Location{d.Location}, d.Causes...), func(at finding.Location) bool {
			if at.File != r.path(function.Extent.File) || at.Line < first || at.Line > last {
				return false
			}
			return slices.ContainsFunc(r.armsAround(function.Unit, file.Text, at.Line), func(around arm) bool {
				// An arm that the user's own defines have decided has left no trace.
				return around.macro != "" && (around.line < first && function.Conditional || around.line >= first && hasUndecidedArm(function)) &&
					r.options().isUnset(around.macro, function.Unit, file.Text)
			})
		})
	})
}

func (r *reporter) options() *options {
	if r.knownOptions == nil {
		r.knownOptions = newOptions(r.Program, r.LinkUnits)
	}
	return r.knownOptions
}

func hasUndecidedArm(function *link.Function) bool {
	return slices.ContainsFunc(function.Load().Exprs, func(e ir.Expr) bool { return e.Op == ir.OpConfig })
}

// isUnset reports whether a macro is the project's own, and nothing defines or offers it.
func (o *options) isUnset(macro string, unit *link.Unit, text []byte) bool {
	// A single word is mostly a platform's or a compiler's, or one like DEBUG that people pass by hand.
	if o.units == nil || !strings.Contains(macro, "_") || !layout.IsCommon(strings.ToLower(macro)+".c") || o.isNamed(macro) {
		return false
	}
	return !o.isInSource(macro, unit, text)
}

// generated is what build tools put around the name of an option, a library, a header or a function.
var generated = regexp.MustCompile(`^(?:\w*?_)??(?:have|has|use|with|enable|config)_(?:lib|sys_|decl_|struct_)?([a-z0-9]+)`)

func (o *options) isNamed(macro string) bool {
	named, known := o.named[macro]
	if !known {
		word := []byte(strings.ToLower(macro))
		if match := generated.FindSubmatch(word); match != nil {
			word = match[1]
		}
		named = o.mentions(word)
		o.named[macro] = named
	}
	return named
}

func (o *options) mentions(word []byte) bool {
	return slices.ContainsFunc(o.settings, func(file string) bool { return bytes.Contains(o.textOf(file), word) })
}

func (o *options) textOf(file string) []byte {
	if _, read := o.texts[file]; !read {
		o.texts[file] = bytes.ToLower(o.units.Read(file))
	}
	return o.texts[file]
}

// isInSource reports whether the unit, which has that text, or something that it includes defines or uses the macro.
func (o *options) isInSource(macro string, unit *link.Unit, text []byte) bool {
	key := optionIn{macro, unit}
	found, known := o.inSource[key]
	if !known {
		found = isUsedAsCode(text, macro) || slices.ContainsFunc(o.program.Units, func(other *link.Unit) bool {
			return other.Header && o.program.Sees(unit, other) && isUsedAsCode(o.units.Read(other.Name), macro)
		})
		o.inSource[key] = found
	}
	return found
}

var (
	conditionOrComment = regexp.MustCompile(`^\s*#\s*(if|el|endif|undef)|//|\bdefined\b`)
	endsInWord         = regexp.MustCompile(`\w$`)
)

// isUsedAsCode reports whether the macro stands anywhere but in a condition or a comment: in its definition, or as a library's constant.
func isUsedAsCode(text []byte, macro string) bool {
	for from := 0; ; from += len(macro) {
		at := bytes.Index(text[from:], []byte(macro))
		if at < 0 {
			return false
		}
		from += at
		before, after := text[:from], text[from+len(macro):]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		if !conditionOrComment.Match(line) && !endsInWord.Match(line) && !leadingWord.Match(after[:min(len(after), 1)]) &&
			bytes.LastIndex(before, []byte("/*")) <= bytes.LastIndex(before, []byte("*/")) {
			return true
		}
	}
}

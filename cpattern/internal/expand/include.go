package expand

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// How often one job replays a header. A guarded one comes again only when
// it was last met under conditions that may not hold now.
const (
	maxGuardedVisits   = 3
	maxUnguardedVisits = 64
	maxSelfInclusions  = 2
)

// visit is what a job has done with a file.
type visit struct {
	times, active int
	facts         *cond.Facts // of the last time
}

func (x *Expander) visit(file *index.File) *visit {
	v := x.visits[file]
	if v == nil {
		v = &visit{}
		x.visits[file] = v
	}
	return v
}

func (x *Expander) include(d *index.Directive, includer *index.File, emitting bool) {
	foreign := (*cond.Facts)(nil).Admit(x.facts) <= cond.Unlikely
	if foreign && !emitting {
		return
	}
	found := x.resolve(d, includer, emitting)
	if found == "" {
		x.defineStandIns(d)
		return
	}
	file := x.index.File(found, &x.lexer)
	inline := emitting && x.collecting == 0 && (d.Nested || x.isTemplate(file, includer))
	if inline && !d.Nested && path.Ext(found) == ".c" && layout.IsTest(x.job.Path) && !layout.IsTest(found) {
		x.enter(file, false) // it is read by itself, with its real callees and not the test's mocks
		return
	}
	if inline && foreign && !d.Nested {
		return // it is read by itself, as its platform's code
	}
	if emitting && !inline && !foreign && !slices.Contains(x.unit.Includes, found) {
		x.unit.Includes = append(x.unit.Includes, found)
	}
	x.enter(file, inline)
}

func (x *Expander) resolve(d *index.Directive, includer *index.File, emitting bool) string {
	match := x.resolved[d]
	if match == nil {
		args := d.Args
		computed := len(args) > 0 && args[0].Kind == lex.Word
		if computed {
			args = x.expandLine(args, asCode)
		}
		name, angled := headerName(args)
		match = x.index.Resolve(index.Request{
			Name: name, Angled: angled, Includer: includer.Path, Platform: x.job.Platform, Dirs: x.dirs,
		}, &x.lexer)
		if !computed && !emitting {
			x.resolved[d] = match
		}
	}
	x.unit.Searched = append(x.unit.Searched, match.Base)
	for _, examined := range match.Examined {
		x.visit(x.index.File(examined, &x.lexer))
	}
	if x.job.Host != "" {
		return match.Nearest(x.job.Host)
	}
	return match.Nearest(x.job.Path)
}

func headerName(args []lex.Token) (name string, angled bool) {
	if len(args) == 0 {
		return "", false
	}
	if args[0].Kind == lex.String {
		return strings.Trim(args[0].Sym.String(), `"`), false
	}
	end := slices.IndexFunc(args, func(t lex.Token) bool { return t.Sym == lex.Greater })
	if args[0].Sym != lex.Less || end < 0 {
		return "", false
	}
	return string(spell(nil, args[1:end], false)), true
}

// isTemplate reports whether a file's code depends on who includes it.
func (x *Expander) isTemplate(file, includer *index.File) bool {
	switch extension := path.Ext(file.Path); {
	case extension == ".c":
		return true
	case file.Guarded || file.CPlusPlus:
		return false
	case extension != ".h":
		return true
	}
	return slices.ContainsFunc(file.Words, func(word lex.Sym) bool {
		return word != includer.Guard && x.macros.definedIn(word) == includer
	})
}

// enter includes a file: with its code if inline, or if it is the header that the job is for.
func (x *Expander) enter(file *index.File, inline bool) {
	v := x.visit(file)
	if x.file == nil && file.Path == x.job.Path {
		x.emitOwnFile()
		return
	}
	if x.isRepeat(file, v, inline) {
		return
	}
	if x.depth++; x.depth > MaxIncludeDepth {
		panic(refusal{fmt.Errorf("includes nested past the limit of %d", MaxIncludeDepth)})
	}
	v.times, v.active, v.facts = v.times+1, v.active+1, x.facts
	for _, name := range file.Typedefs {
		x.macros.markType(name)
	}
	if inline {
		x.inline(file)
	} else {
		x.replay(file, 0, int32(len(file.Directives)), 0)
	}
	v.active--
	x.depth--
}

func (x *Expander) isRepeat(file *index.File, v *visit, inline bool) bool {
	switch {
	case v.times == 0:
		return false
	case !file.Guarded || file.Guard != 0 && x.macros.lookup(file.Guard, x.facts).defined == cond.No:
		return v.active > maxSelfInclusions || !inline && v.times >= maxUnguardedVisits
	}
	return v.active > 0 || v.times >= maxGuardedVisits || x.facts.Admit(v.facts) >= cond.Likely
}

func (x *Expander) inline(file *index.File) {
	if x.inlined++; x.inlined > MaxInlinedFiles {
		panic(refusal{fmt.Errorf("more than the limit of %d included files of code", MaxInlinedFiles)})
	}
	text, err := x.index.Read(file.Path, &x.lexer, nil)
	if err != nil {
		x.unit.Includes = append(x.unit.Includes, file.Path) // as a unit, it is reported
		return
	}
	x.spend(len(text.Tokens))
	x.emit(text)
}

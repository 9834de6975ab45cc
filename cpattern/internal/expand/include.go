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

// inclusion is what an #include has been found to mean.
type inclusion struct {
	searchPath int // as experience.searchPaths
	match      *index.Match
	standIns   []*index.Macro
	nearest    *header
}

// include takes what is known of the directive from earlier jobs, and adds to that.
func (x *Expander) include(d *index.Directive, includer *index.File, emitting bool, known *inclusion) {
	foreign := (*cond.Facts)(nil).Admit(x.facts) <= cond.Unlikely
	if foreign && !emitting {
		return
	}
	file := x.resolve(d, includer, known)
	if file == nil {
		for _, macro := range known.standIns {
			x.define(macro.Name, macro, nil)
		}
		return
	}
	inline := emitting && x.collecting == 0 && (d.Nested || x.isTemplate(file.File, includer))
	if inline && !d.Nested && path.Ext(file.Path) == ".c" && layout.IsTest(x.job.Path) && !layout.IsTest(file.Path) {
		x.enter(file, false) // it is read by itself, with its real callees and not the test's mocks
		return
	}
	if inline && foreign && !d.Nested {
		return // it is read by itself, as its platform's code
	}
	if emitting && !inline && !foreign && !slices.Contains(x.unit.Includes, file.Path) {
		x.unit.Includes = append(x.unit.Includes, file.Path)
	}
	x.enter(file, inline)
}

// resolve returns nil for an absent header.
func (x *Expander) resolve(d *index.Directive, includer *index.File, known *inclusion) *header {
	if known.match == nil || known.searchPath != x.searchPaths {
		args, searchPath := d.Args, x.searchPaths
		if len(args) > 0 && args[0].Kind == lex.Word {
			args, searchPath = x.expandLine(args, asCode), -1 // the name may differ next time
		}
		name, angled := headerName(args)
		*known = inclusion{searchPath: searchPath, standIns: standInsFor(d), match: x.index.Resolve(index.Request{
			Name: name, Angled: angled, Includer: includer.Path, Platform: x.job.Platform, Dirs: x.dirs,
		}, &x.lexer)}
	}
	match := known.match
	x.noteSearch(match.Listing)
	for _, examined := range match.Examined {
		x.meet(x.headerAt(examined))
	}
	if len(match.Files) == 0 {
		return nil
	}
	if len(match.Files) == 1 && known.nearest != nil {
		return x.meet(known.nearest)
	}
	if nearest := match.Nearest(x.compiled); known.nearest == nil || known.nearest.path != nearest {
		known.nearest = x.headerAt(nearest)
	}
	if len(match.Files) > 1 && includer != x.outermost.File {
		write(x, &x.choices, &x.at.choices, choice{match, known.nearest})
	}
	return x.meet(known.nearest)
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
func (x *Expander) enter(file *header, inline bool) {
	if x.file == nil && file.Path == x.job.Path {
		x.emitOwnFile()
		return
	}
	if x.isRepeat(file, inline) {
		return
	}
	if x.depth++; x.depth > MaxIncludeDepth {
		panic(refusal{fmt.Errorf("includes nested past the limit of %d", MaxIncludeDepth)})
	}
	if e := x.entryTo(file, inline); !x.pass(e) {
		x.visitWith(e, func(times int32) {
			if x.noteTypes(file.Typedefs); inline {
				x.inline(file.File)
			} else {
				x.replay(pass{file, times}, 0, int32(len(file.Directives)), 0)
			}
		})
	}
	x.depth--
}

func (x *Expander) entryTo(file *header, isEmitted bool) entry {
	return entry{header: file, facts: x.facts, depth: int32(x.depth), inHost: x.file == nil, isEmitted: isEmitted}
}

func (x *Expander) isRepeat(file *header, inline bool) bool {
	last := x.lastVisit(file)
	switch {
	case last.times == 0:
		return false
	case !file.Guarded || file.Guard != 0 && x.macros.isUndefined(file.Guard, x.facts):
		return file.active > maxSelfInclusions || !inline && last.times >= maxUnguardedVisits
	}
	return file.active > 0 || last.times >= maxGuardedVisits || x.facts.Admit(last.facts) >= cond.Likely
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

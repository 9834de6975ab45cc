package expand

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// definition is a #define or, with no macro, an #undef, and the conditions that it is under.
// Nothing is undone at the end of an arm: in the other arms, a definition's facts are false.
type definition struct {
	directive
	earlier int32 // a definition of the same name that may still hold, or 0
	last    int32 // the one that was the latest before
}

// directive is what the source says of a definition. It has four fields, and so travels in registers.
type directive struct {
	macro *index.Macro
	facts *cond.Facts
	file  *index.File
	name  lex.Sym
}

// maxAlternatives is how many definitions of one name are considered, the latest first.
const maxAlternatives = 24

type slot struct {
	latest   int32 // in macroTable.definitions
	typedefs uint16
	busy     bool
}

type macroTable struct {
	slots       []slot // by lex.Sym
	definitions []definition
	length      int32 // of those, so far: the rest lie ahead on the tape
	// While watching, consulted gets each name that is asked about.
	watching  bool
	consulted []lex.Sym
}

func (m *macroTable) consult(name lex.Sym) slot {
	if m.watching {
		m.consulted = append(m.consulted, name)
	}
	return m.get(name)
}

func (m *macroTable) rewind() {
	if m.length, m.watching = 1, false; m.definitions == nil {
		m.definitions = []definition{{}}
	}
}

func (m *macroTable) undo() {
	for i := len(m.definitions) - 1; i >= int(m.length); i-- {
		m.slots[m.definitions[i].name].latest = m.definitions[i].last
	}
	m.definitions = m.definitions[:m.length]
}

func (m *macroTable) get(name lex.Sym) (s slot) {
	if uint(name) < uint(len(m.slots)) {
		s = m.slots[name]
	}
	for s.latest >= m.length {
		s.latest = m.definitions[s.latest].last
	}
	return s
}

func (m *macroTable) slot(name lex.Sym) *slot {
	if int(name) >= len(m.slots) {
		m.slots = append(m.slots, make([]slot, int(name)+1-len(m.slots))...)
	}
	return &m.slots[name]
}

// isType holds only once the tape is cut.
func (m *macroTable) isType(name lex.Sym) bool { return m.get(name).typedefs > 0 }

func (m *macroTable) mayExpand(name lex.Sym) bool {
	return m.consult(name).latest != 0 || builtins.Get(name) != nil
}

func (m *macroTable) definedIn(name lex.Sym) *index.File {
	return m.definitions[m.get(name).latest].file
}

func (m *macroTable) add(d directive) {
	s, earlier := m.slot(d.name), int32(0)
	if d.facts != nil {
		if earlier = s.latest; m.definitions[earlier].facts == d.facts {
			earlier = m.definitions[earlier].earlier
		}
	}
	// Appending a whole definition would build it on the stack, and copy it under a slower write barrier.
	m.definitions = slices.Grow(m.definitions, 1)[:m.length+1]
	added := &m.definitions[m.length]
	added.macro, added.facts, added.file, added.name, added.earlier, added.last = d.macro, d.facts, d.file, d.name, earlier, s.latest
	s.latest, m.length = m.length, m.length+1
}

// follows is add, if the next definition on the tape says the same. Another file may have made that one.
func (m *macroTable) follows(d directive) bool {
	if int(m.length) == len(m.definitions) {
		return false
	}
	next := &m.definitions[m.length]
	if next.name != d.name || next.facts != d.facts || !next.macro.ActsAs(d.macro) {
		return false
	}
	next.macro, next.file, m.length = d.macro, d.file, m.length+1
	return true
}

var (
	// Projects define these away for compilers that lack them.
	languageWords = lex.Set(`__attribute__ __attribute __extension__ __builtin_expect __builtin_unreachable
		__builtin_offsetof offsetof typeof __typeof__ _Noreturn static const volatile inline asm __asm__ NULL errno
		__func__ __has_attribute __has_builtin __has_feature __has_include __has_c_attribute __has_extension`)
	// Projects redirect these to debugging wrappers and hooks, which mean the same.
	allocationWords = lex.Set("malloc calloc realloc free strdup strndup")
	// Projects wrap these to count branches, in builds that profile.
	branchWords = lex.Set("if likely unlikely")
	symExpect   = lex.Intern("__builtin_expect")
)

// define is given the name too, which spares it a look at most macros.
func (x *Expander) define(name lex.Sym, macro *index.Macro, in *index.File) {
	if languageWords.Get(name) || allocationWords.Get(name) && !x.changesMeaning(macro) || branchWords.Get(name) && x.facts != nil && isProfiling(macro) {
		return
	}
	x.addDefinition(directive{name: name, macro: macro, facts: x.facts, file: in})
}

// isProfiling reports whether a macro for a branch passes its condition to anything but the compiler's hint.
func isProfiling(macro *index.Macro) bool {
	return !slices.ContainsFunc(macro.Body, func(t lex.Token) bool { return t.Sym == symExpect }) &&
		slices.ContainsFunc(macro.Body, func(t lex.Token) bool { return t.Kind == lex.Word })
}

// changesMeaning reports whether a macro named as an allocation function clears its argument, or surely does nothing.
func (x *Expander) changesMeaning(macro *index.Macro) bool {
	if macro.Activity == index.Idle {
		return x.facts == nil
	}
	return slices.ContainsFunc(macro.Body, func(t lex.Token) bool { return t.Sym == lex.Assign })
}

// meaning is what a name stands for at one point.
type meaning struct {
	macro   *index.Macro // the preferred definition, or nil
	file    *index.File  // that has it, or nil
	defined cond.Truth   // MaybeNo when nothing is known
	settled cond.Truth   // how sure it is that macro is the definition
	known   bool         // the source says something about the name
	facts   *cond.Facts  // under which it is defined, if only one arm defines it
	rivalry rivalry
}

// lookup chooses among a name's definitions: the one that does most, or whose arm does, then the one that
// a build with no options would get, then the earliest.
func (m *macroTable) lookup(name lex.Sym, facts *cond.Facts) meaning {
	latest := &m.definitions[m.consult(name).latest]
	if latest.macro != nil && (latest.facts == nil || latest.facts == facts) {
		return meaning{macro: latest.macro, file: latest.file, defined: cond.Yes, settled: cond.Yes, known: true}
	}
	if latest == &m.definitions[0] && builtins.Get(name) == nil {
		return meaning{defined: cond.MaybeNo}
	}
	return m.weigh(name, facts)
}

func (m *macroTable) weigh(name lex.Sym, facts *cond.Facts) meaning {
	var (
		result       meaning
		storage      [maxAlternatives]*definition
		candidates   = storage[:0]
		best         *definition
		unshadowed   = cond.Yes // that no later definition holds
		mayBeForeign bool
	)
	for i, n := m.get(name).latest, 0; i != 0 && n < maxAlternatives && unshadowed > cond.Unlikely; i, n = m.definitions[i].earlier, n+1 {
		d := &m.definitions[i]
		holds := facts.Admit(d.facts)
		if holds <= cond.Unlikely {
			mayBeForeign = mayBeForeign || holds == cond.Unlikely && d.macro != nil
			unshadowed = min(unshadowed, holds.Not())
			continue
		}
		result.known = true
		if inForce := min(holds, unshadowed); d.macro != nil {
			// After `#ifndef X` and `#define X`, X is defined either way.
			orGiven := facts.Admit(d.facts.Without(ir.Name(name.Digest())))
			result.defined = max(result.defined, inForce, orGiven)
			candidates = append(candidates, d)
			if best == nil || cmp.Or(compareActivity(d.macro, best.macro), cmp.Compare(min(inForce, cond.MaybeYes), min(result.settled, cond.MaybeYes))) >= 0 {
				best, result.macro, result.settled = d, d.macro, inForce
			}
		}
		unshadowed = min(unshadowed, holds.Not())
	}
	if unshadowed > cond.Unlikely { // the command line or an absent header has a say
		if !result.known && mayBeForeign && !strings.HasPrefix(name.String(), "HAVE_") {
			result.defined = cond.Unlikely
		} else {
			result.defined = max(result.defined, cond.MaybeNo)
		}
		if len(candidates) == 1 && result.defined.Open() {
			result.facts = best.facts
		}
		if builtin := builtins.Get(name); builtin != nil && (best == nil || builtin.Activity > best.macro.Activity) {
			result.macro, result.settled = builtin, cond.Yes
			return result
		}
		if result.defined == cond.MaybeNo && best != nil && hidesName(best.macro) {
			result.macro = nil
			return result
		}
	} else if unshadowed == cond.Unlikely || mayBeForeign {
		result.defined = max(result.defined, cond.Unlikely)
	}
	if best != nil {
		result.file, result.rivalry = best.file, findRival(best, candidates, facts)
	}
	return result
}

// isUndefined reports whether lookup is sure that the name is not defined.
func (m *macroTable) isUndefined(name lex.Sym, facts *cond.Facts) bool {
	// Only an #undef can make it so.
	latest := &m.definitions[m.get(name).latest]
	return (latest.macro == nil || latest.earlier != 0) && m.lookup(name, facts).defined == cond.No
}

// hidesName reports whether a macro looks like one that takes a variable or a function out of some builds.
func hidesName(macro *index.Macro) bool {
	return !macro.Name.LooksLikeMacro() && (macro.Activity == index.Idle || macro.Activity == index.Computes && !macro.FunctionLike)
}

func compareActivity(a, b *index.Macro) int {
	if ofA, ofB := index.Diverge(a, b); ofA != nil {
		return cmp.Compare(ofA.Activity, ofB.Activity)
	}
	return cmp.Compare(a.Activity, b.Activity)
}

// rivalry is a reason to expand a use of a macro under two definitions.
type rivalry struct {
	when *cond.Formula // the preferred one holds; nil if there is no rival
	// follows says that the two release and jump alike, but go with other macros that do not.
	follows bool
}

func findRival(best *definition, candidates []*definition, facts *cond.Facts) (found rivalry) {
	for _, other := range candidates {
		follows := other.macro.Effects == best.macro.Effects
		if arm, _ := index.Diverge(best.macro, other.macro); follows && (!arm.EffectsDiffer() || other.macro.Digest == best.macro.Digest) {
			continue
		}
		when := best.facts.Formula(facts)
		if !facts.Eval(when).Open() {
			when = cond.Not(other.facts.Formula(facts))
		}
		if facts.Eval(when).Open() {
			found.consider(rivalry{when, follows})
		}
	}
	return found
}

// consider keeps the first rivalry, or the first that does not merely follow.
func (r *rivalry) consider(other rivalry) {
	if r.when == nil || r.follows && other.when != nil && !other.follows {
		*r = other
	}
}

//go:embed builtin.txt
var builtinHeader []byte

// builtins stand in for absent system headers. They give way to the project's own definitions.
var builtins = func() *lex.Table[*index.Macro] {
	table := &lex.Table[*index.Macro]{}
	for _, macro := range macrosIn(builtinHeader) {
		table.Set(macro.Name, macro)
	}
	for _, conversion := range "diouxX" {
		for _, width := range []string{"8", "16", "32", "64", "PTR", "MAX"} {
			format := string(conversion)
			if width == "64" || len(width) == 3 {
				format = "l" + format
			}
			for _, prefix := range []string{"PRI", "SCN"} {
				name := lex.Intern(prefix + string(conversion) + width)
				body := lex.Token{Sym: lex.Intern(`"` + format + `"`), Traits: lex.Traits{Kind: lex.String, Flags: lex.FromMacro}}
				table.Set(name, &index.Macro{Name: name, Body: []lex.Token{body}})
			}
		}
	}
	return table
}()

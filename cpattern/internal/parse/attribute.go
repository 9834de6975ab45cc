package parse

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// skipAttributes returns the index after any attributes at i, and notes those that matter, if into is not nil.
func (sc *scanner) skipAttributes(i int, into *Attributes) int {
	for {
		switch c := sc.class(i); {
		case c == extensionWord:
			i++
		case c == attributeWord && sc.sym(i+1) == lex.LParen:
			sc.noteAttributes(i+1, into)
			i = sc.after(i + 1)
		case sc.sym(i+1) == lex.LParen && isAnnotation(sc.at(i)):
			i = sc.after(i + 1)
		case sc.sym(i) == lex.LBracket && sc.sym(i+1) == lex.LBracket:
			sc.noteAttributes(i, into)
			i = sc.after(i)
		default:
			return i
		}
	}
}

// annotationWords start the names of Microsoft's source annotations, such as _Out_writes_(n) and the older __out_bcount(n). Their arguments are not C.
var annotationWords = strings.Fields(`In Out Inout Outptr Outref Ret Deref Pre Post At When Always On Success Return Field Struct Readable Writable
	Printf Scanf Acquires Releases Requires Guarded Analysis Function IRQL Kernel Dispatch`)

var olderAnnotationWords = strings.Fields("in out inout deref field")

func isAnnotation(t lex.Token) bool {
	if t.Kind != lex.Word {
		return false
	}
	name, leads := strings.CutPrefix(t.Sym.String(), "_")
	if !leads {
		return false
	}
	name, older := strings.CutPrefix(name, "_")
	first, rest, _ := strings.Cut(name, "_")
	if older {
		return slices.Contains(olderAnnotationWords, first) && (strings.Contains(rest, "bcount") || strings.Contains(rest, "ecount"))
	}
	return slices.Contains(annotationWords, first) && strings.HasSuffix(name, "_")
}

func (sc *scanner) noteAttributes(open int, into *Attributes) {
	if into == nil {
		return
	}
	if isOpener(sc.sym(open + 1)) {
		open++
	}
	for i := open + 1; i < sc.partner(open); i = sc.after(i) {
		if sc.in[i].Kind != lex.Word {
			continue
		}
		argument := lex.Token{}
		if sc.sym(i+1) == lex.LParen {
			argument = sc.at(i + 2)
		}
		switch name := strings.Trim(sc.sym(i).String(), "_"); name {
		case "noreturn", "Noreturn":
			into.NoReturn = true
		case "weak":
			into.Weak = true
		case "constructor", "destructor":
			into.Constructor = into.Constructor || name == "constructor"
			into.Destructor = into.Destructor || name == "destructor"
			if argument.Kind != lex.End {
				into.Priority = int32(sc.priority(i+2, sc.partner(i+1)))
			}
		case "cleanup":
			if argument.Kind == lex.Word {
				into.Cleanup = argument.Sym
			}
		case "malloc":
			if argument.Kind == lex.Word {
				into.Deallocator = lex.Intern(strings.TrimPrefix(argument.Sym.String(), "__builtin_")).Name()
			}
		}
	}
}

// priorityOperators are by precedence, the loosest first.
var priorityOperators = []map[string]func(x, y int64) int64{
	{"|": func(x, y int64) int64 { return x | y }},
	{"<<": func(x, y int64) int64 { return x << uint64(y) }, ">>": func(x, y int64) int64 { return x >> uint64(y) }},
	{"+": func(x, y int64) int64 { return x + y }, "-": func(x, y int64) int64 { return x - y }},
	{"*": func(x, y int64) int64 { return x * y }, "/": func(x, y int64) int64 { return x / max(y, 1) }},
}

// maxPriorityTokens bounds the work on an expression that is no priority at all.
const maxPriorityTokens = 200

// priority evaluates an expression of integers, and gives -1 for any other.
func (sc *scanner) priority(start, end int) int64 {
	if end-start > maxPriorityTokens {
		return -1
	}
	for _, operators := range priorityOperators {
		last := -1
		for i := start; i < end; i = sc.after(i) {
			if operators[sc.sym(i).String()] != nil {
				last = i
			}
		}
		if last >= 0 {
			if x, y := sc.priority(start, last), sc.priority(last+1, end); x >= 0 && y >= 0 {
				return operators[sc.sym(last).String()](x, y)
			}
			return -1
		}
	}
	if start >= end || sc.after(start) != end {
		return -1
	}
	if value, _, isInteger := sc.in[start].Integer(); isInteger {
		return value
	}
	if sc.sym(start) == lex.LParen {
		return sc.priority(start+1, sc.partner(start))
	}
	return -1
}

// noteUnknownMacro takes a macro of an absent header at its word if it is named for not returning, or for a cleanup.
func noteUnknownMacro(name lex.Sym, into *Attributes) {
	text := strings.ToLower(name.String())
	into.NoReturn = into.NoReturn || strings.Contains(text, "noreturn") || strings.Contains(text, "no_return")
	if into.Cleanup == 0 && strings.HasPrefix(text, "_") && strings.Contains(text, "_cleanup_") {
		into.Cleanup = name
	}
}

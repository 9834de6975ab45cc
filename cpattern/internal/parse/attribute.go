package parse

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// skipAttributes returns the index after any attributes at i, and notes those that matter, if into is not nil.
func (w *rewriter) skipAttributes(i int, into *Attributes) int {
	for {
		switch c := w.class(i); {
		case c == extensionWord:
			i++
		case c == attributeWord && w.sym(i+1) == lex.LParen:
			w.noteAttributes(i+1, into)
			i = w.after(i + 1)
		case w.sym(i+1) == lex.LParen && isAnnotation(w.at(i)):
			i = w.after(i + 1)
		case w.sym(i) == lex.LBracket && w.sym(i+1) == lex.LBracket:
			w.noteAttributes(i, into)
			i = w.after(i)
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

func (w *rewriter) noteAttributes(open int, into *Attributes) {
	if into == nil {
		return
	}
	if isOpener(w.sym(open + 1)) {
		open++
	}
	for i := open + 1; i < w.partner(open); i = w.after(i) {
		if w.in[i].Kind != lex.Word {
			continue
		}
		argument := lex.Token{}
		if w.sym(i+1) == lex.LParen {
			argument = w.at(i + 2)
		}
		switch name := strings.Trim(w.sym(i).String(), "_"); name {
		case "noreturn", "Noreturn":
			into.NoReturn = true
		case "weak":
			into.Weak = true
		case "constructor", "destructor":
			into.Constructor = into.Constructor || name == "constructor"
			into.Destructor = into.Destructor || name == "destructor"
			if argument.Kind != lex.End {
				into.Priority = int32(w.sum(i+2, w.partner(i+1)))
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

// sum evaluates a priority: integers, + and -, and parentheses. Anything else gives 0.
func (w *rewriter) sum(i, end int) int64 {
	total, sign := int64(0), int64(1)
	for ; i < end; i = w.after(i) {
		term, _, isInteger := w.in[i].Integer()
		switch sym := w.sym(i); {
		case sym == lex.Plus:
			continue
		case sym == lex.Minus:
			sign = -sign
			continue
		case sym == lex.LParen:
			term = w.sum(i+1, w.partner(i))
		case !isInteger:
			return 0
		}
		total, sign = total+sign*term, 1
	}
	return total
}

// noteUnknownMacro takes a macro of an absent header at its word if it is named for not returning, or for a cleanup.
func noteUnknownMacro(name lex.Sym, into *Attributes) {
	text := strings.ToLower(name.String())
	into.NoReturn = into.NoReturn || strings.Contains(text, "noreturn") || strings.Contains(text, "no_return")
	if into.Cleanup == 0 && strings.HasPrefix(text, "_cleanup_") {
		into.Cleanup = name
	}
}

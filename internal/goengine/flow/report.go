package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// FixKind names a change that is certain to mend a finding, if the syntax around it is plain enough.
type FixKind uint8

// The changes.
const (
	NoFix          FixKind = iota
	MoveDefer              // move the defer statement at Pos below the error check that follows it
	DeferKeepAlive         // defer runtime.KeepAlive of Parameters at the top of their function
	Disarm                 // stop the cleanup, or clear the finalizer, before the statement at Pos
)

// Step is a place and what happens there.
type Step struct {
	Site    summary.Site
	Message string
}

// Report is one finding.
type Report struct {
	Rule, Message, Advice string
	Pos                   token.Pos
	Function              *ssa.Function
	Related               []Step
	Inner                 summary.Site // where it happens inside a callee, if it does
	Low                   bool
	Former                *Report // that stood for it in the first release

	Fix FixKind
	// Parameters are those that the fix names. Stopper is the field of the first that holds its runtime.Cleanup.
	Parameters []*ssa.Parameter
	Stopper    string

	cause    token.Pos // the release, of which one finding is enough
	repeated bool      // it is about the error of a second Close
	stored   bool      // it is about a handle that is stored and closed
}

func (r *run) site() summary.Site { return r.program.Site(r.path.pos) }

func (r *run) inTest() bool { return r.program.isTest(r.function) }

func (r *run) newReport(rule, message, advice string) *Report {
	return r.newReportAt(r.path.pos, rule, message, advice)
}

func (r *run) newReportAt(pos token.Pos, rule, message, advice string) *Report {
	return &Report{Rule: rule, Message: message, Advice: advice, Pos: pos, Function: outermost(r.function)}
}

// addRelease gives a report the release that causes it.
func (r *run) addRelease(report *Report, closed *closing, message string) {
	if closed.deferred {
		message += ", on return"
	}
	report.cause = closed.pos
	report.Related = append(report.Related, Step{r.program.Site(closed.pos), message})
	if closed.inner.Line > 0 {
		report.Related = append(report.Related, Step{closed.inner, "which happens here"})
	}
}

func (r *run) report(report *Report) {
	if !r.path.doomed && !slices.ContainsFunc(r.reports, report.repeats) {
		r.reports = append(r.reports, report)
	}
}

func (a *Report) repeats(b *Report) bool {
	return a.Rule == b.Rule && (a.Pos == b.Pos || a.cause.IsValid() && a.cause == b.cause)
}

// describe names a value for a message.
func (r *run) describe(t *term) string {
	if text := r.spell(t.unbox()); text != "" {
		return "`" + text + "`"
	}
	if name := namedOf(t.unbox().typ); name != nil {
		return "the `" + strings.Replace(name.Name(), "_Ctype_", "C.", 1) + "`"
	}
	return "the value"
}

// spell returns an expression for a value, or "".
func (r *run) spell(t *term) string {
	switch t.kind {
	case loaded:
		return r.spell(t.base)
	case member:
		base := r.spell(t.base)
		switch {
		case base == "":
			return ""
		case t.name[0] == '[':
			return base + t.name
		}
		return base + "." + t.name
	case allocation:
		if !slices.Contains([]string{"", "new", "complit", "slicelit", "makeslice", "varargs"}, t.name) {
			return t.name
		}
	default:
		if t.name != "" {
			return t.name
		}
	}
	return assignedName(outermost(r.function).Syntax(), t.pos, int(t.index))
}

// assignedName returns the variable that receives a result of the call, or the literal, at pos.
func assignedName(syntax ast.Node, pos token.Pos, index int) (name string) {
	if syntax == nil || !pos.IsValid() {
		return ""
	}
	ast.Inspect(syntax, func(node ast.Node) bool {
		if node == nil || pos < node.Pos() || pos >= node.End() {
			return false
		}
		assignment, ok := node.(*ast.AssignStmt)
		if !ok {
			return true
		}
		for i, value := range assignment.Rhs {
			if i+index < len(assignment.Lhs) && isMadeAt(value, pos) {
				name = strings.TrimPrefix(types.ExprString(assignment.Lhs[i+index]), "_")
			}
		}
		return true
	})
	return name
}

func isMadeAt(value ast.Expr, pos token.Pos) bool {
	switch value := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		return isMadeAt(value.X, pos)
	case *ast.CompositeLit:
		return value.Lbrace == pos
	case *ast.CallExpr:
		if wrapper, ok := value.Fun.(*ast.FuncLit); ok { // as cgo writes them
			return wrapper.Pos() <= pos && pos < wrapper.End()
		}
		isPointerCast := len(value.Args) == 1 && types.ExprString(value.Fun) == "unsafe.Pointer"
		return value.Lparen == pos || isPointerCast && isMadeAt(value.Args[0], pos)
	}
	return false
}

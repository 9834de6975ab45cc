// Package pattern finds a project's own patterns in its code. A pattern is parsed
// as any C is, and compared with the IR, where macros are expanded and layout is gone.
package pattern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/model"
)

// The names under which a pattern's parts go through the parser.
const (
	variablePrefix = "teardown_variable_"
	ellipsisName   = "teardown_ellipsis"
)

var ellipsis = ir.Hash(ellipsisName)

// Pattern is a parsed pattern.
type Pattern struct {
	model.CPattern
	variables []string
	// forms are what it can look like in the IR: as written, and with the project's macros expanded.
	forms []*form
	// Unmatchable names a macro in the pattern that expands to more than a pattern can hold.
	Unmatchable string
}

// form is a function whose parameters are the variables, and whose one block is the pattern.
type form struct {
	*ir.Body
	symbols []ir.Name
	// returned is the value of the pattern's closing return statement, or 0.
	returned ir.ExprID
}

// Error is a pattern that cannot be used.
type Error struct {
	Pattern model.CPattern
	Reason  error
}

func (e *Error) Error() string { return fmt.Sprintf("the pattern %s %v", e.Pattern.ID, e.Reason) }

var (
	errSyntax  = errors.New("does not parse as C")
	errControl = errors.New("has control flow; it can be expressions and a return, without &&, ||, ?:, conditions or loops")
)

// Compile parses a pattern. macros holds the project's definitions of the names in it.
func Compile(ctx context.Context, p model.CPattern, macros Macros) (*Pattern, error) {
	compiled := &Pattern{CPattern: p, variables: p.Variables()}
	plain, err := compiled.parse(ctx, "")
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &Error{p, err})
	}
	compiled.forms = []*form{plain}
	preludes, names := macros.preludes(p.Match)
	for _, prelude := range preludes {
		if expanded, err := compiled.parse(ctx, prelude); err == nil {
			compiled.forms = append(compiled.forms, expanded)
		}
	}
	if preludes != nil && len(compiled.forms) == 1 {
		compiled.Unmatchable = names[0]
	}
	return compiled, ctx.Err()
}

func (p *Pattern) source(prelude string) string {
	var parameters []string
	for _, name := range p.variables {
		parameters = append(parameters, cmp.Or(p.TypeOf(name), "void *")+" "+variablePrefix+name)
	}
	code := model.PatternToken.ReplaceAllStringFunc(p.Match, func(token string) string {
		if token == "..." {
			return ellipsisName
		}
		if name, found := strings.CutPrefix(token, "$"); found {
			return variablePrefix + name
		}
		return token
	})
	return fmt.Sprintf("%s\nvoid teardown_pattern(%s)\n{\n%s\n;}\n", prelude, cmp.Or(strings.Join(parameters, ", "), "void"), code)
}

func (p *Pattern) parse(ctx context.Context, prelude string) (*form, error) {
	const name = "pattern.c"
	root, err := filepath.Abs(string(filepath.Separator) + "teardown-pattern") // only in the overlay
	if err != nil {
		return nil, err
	}
	text := source.Overlay(map[string]source.Change{filepath.Join(root, name): source.Text([]byte(p.source(prelude)))})
	project, err := front.Load(ctx, front.Options{FS: text, Root: root, Files: []string{name}, Platform: "linux", Jobs: 1})
	if err != nil {
		return nil, err
	}
	defer project.Close()
	if len(project.Skips) > 0 || len(project.Files) != 1 || len(project.Files[0].Functions) != 1 {
		return nil, errSyntax
	}
	function := project.Files[0].Functions[0]
	f := &form{Body: function.Load(), symbols: slices.DeleteFunc(slices.Clone(function.Symbols), func(n ir.Name) bool { return n == ellipsis })}
	return f, f.validate(len(p.variables))
}

func (f *form) validate(variables int) error {
	if len(f.Blocks) != 1 || f.Blocks[0].Exit != ir.Return && f.Blocks[0].Exit != ir.Stop {
		return errControl
	}
	if len(f.Locals) != variables {
		return errors.New("declares a variable; write an assignment, which matches an initializer too")
	}
	if f.returned = f.Blocks[0].Value; f.returned == 0 && len(f.Statements) == 0 {
		return errors.New("is empty, or a constant")
	}
	if top := f.uncast(f.first()); f.returned == 0 && len(f.Statements) == 1 && top.Op == ir.OpLocal {
		return errors.New("would match every expression")
	}
	for id, e := range f.Exprs {
		if e.Op == ir.OpSymbol && e.Name() == ellipsis && !slices.Contains(f.Args, ir.ExprID(id)) {
			return errors.New("has a ... that is not among the arguments of a call")
		}
	}
	return nil
}

func (f *form) first() ir.ExprID {
	if len(f.Statements) == 0 {
		return f.returned
	}
	return f.Statements[0]
}

func (f *form) uncast(id ir.ExprID) *ir.Expr {
	for f.Exprs[id].Op == ir.OpCast {
		id = f.Exprs[id].X
	}
	return &f.Exprs[id]
}

// mayOccurIn is a quick test that needs no body.
func (f *form) mayOccurIn(function *ir.Function) bool {
	return !slices.ContainsFunc(f.symbols, func(name ir.Name) bool { return !slices.Contains(function.Symbols, name) })
}

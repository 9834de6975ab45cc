// Package fallible says what can make a call return an error. Most functions have no SSA form, so it reads their syntax,
// and takes no account of the order of their statements.
package fallible

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Origins answers for the calls of one package.
type Origins struct {
	pkg      *types.Package
	files    []*ast.File
	info     *types.Info
	imported func(path string) *summary.Package
	own      map[string]summary.Origin
	bodies   map[*types.Func]*ast.FuncDecl
	known    map[*types.Func]summary.Origin
}

// New reads some files of a package. own holds what is known of the others, and imported returns the facts of another package, or nil.
func New(pkg *types.Package, files []*ast.File, info *types.Info, own map[string]summary.Origin, imported func(path string) *summary.Package) *Origins {
	return &Origins{pkg: pkg, files: files, info: info, own: own, imported: imported, known: map[*types.Func]summary.Origin{}}
}

// Publish adds the origins of the functions in the files, and of the package's interfaces, to its facts. It leaves out Outside.
func (o *Origins) Publish() {
	note := func(function *types.Func, origin summary.Origin) {
		if origin != summary.Outside {
			o.own[shape.FunctionKey(function)] = origin
		}
	}
	o.eachBody(func(function *types.Func, _ *ast.FuncDecl) { note(function, o.ofFunction(function)) })
	for _, name := range o.pkg.Scope().Names() {
		declared, ok := o.pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() || !shape.IsInterface(declared.Type()) {
			continue
		}
		for method := range declared.Type().Underlying().(*types.Interface).ExplicitMethods() {
			if shape.NamedOf(method.Signature().Recv().Type()) == declared && o.isIdle(method) {
				note(method, summary.Formal)
			}
		}
	}
}

// eachBody visits the functions in the files that return an error.
func (o *Origins) eachBody(visit func(*types.Func, *ast.FuncDecl)) {
	for _, file := range o.files {
		for _, declaration := range file.Decls {
			if body, ok := declaration.(*ast.FuncDecl); ok && body.Body != nil && !shape.IsCgoGlue(body.Name.Name) {
				if function, ok := o.info.Defs[body.Name].(*types.Func); ok && shape.ReturnsError(function.Signature()) {
					visit(function, body)
				}
			}
		}
	}
}

func (o *Origins) allBodies() map[*types.Func]*ast.FuncDecl {
	if o.bodies == nil {
		o.bodies = map[*types.Func]*ast.FuncDecl{}
		o.eachBody(func(function *types.Func, body *ast.FuncDecl) { o.bodies[function] = body })
	}
	return o.bodies
}

// isIdle reports whether the files implement an interface's method, and never so that it fails.
// Those for input and output, or that make something, are left out, since the package may hold only their stand-ins.
func (o *Origins) isIdle(method *types.Func) (idle bool) {
	if !shape.IsError(shape.FirstResult(method.Signature())) || byName(method.Name()) != summary.Unseen {
		return false
	}
	contract := method.Signature().Recv().Type().Underlying().(*types.Interface)
	for function := range o.allBodies() {
		if receiver := function.Signature().Recv(); receiver != nil && function.Name() == method.Name() {
			if o.ofFunction(function) != summary.Nowhere {
				return false
			}
			idle = idle || !shape.IsGeneric(receiver.Type()) && types.Implements(receiver.Type(), contract)
		}
	}
	return idle
}

// At returns the origin of the error of the call whose parenthesis opens at a position.
// One that is given an error may pass that on, wherever it came from.
func (o *Origins) At(pos token.Pos) summary.Origin {
	origin := summary.Outside
	for _, file := range o.files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && call.Lparen == pos && !slices.ContainsFunc(call.Args, o.isError) {
				origin = o.ofCall(call)
			}
			return node != nil && node.Pos() <= pos && pos < node.End()
		})
	}
	return origin
}

func (o *Origins) ofCall(call *ast.CallExpr) summary.Origin {
	var origin summary.Origin
	switch callee := typeutil.Callee(o.info, call).(type) {
	case *types.Func:
		if o.isStandard(callee) {
			origin = o.ofStandard(callee, call)
		} else {
			origin = o.ofFunction(callee.Origin())
		}
	case *types.Var:
		return byName(callee.Name())
	default:
		return summary.Unseen
	}
	switch {
	case origin != summary.Input || len(call.Args) == 0:
	case slices.ContainsFunc(call.Args, o.isData):
		return summary.Unseen
	case !slices.ContainsFunc(call.Args, o.varies) && o.parses(call):
		return summary.Formal
	}
	return origin
}

func (o *Origins) isError(argument ast.Expr) bool { return shape.IsError(o.info.TypeOf(argument)) }

func (o *Origins) isData(argument ast.Expr) bool { return shape.IsData(o.info.TypeOf(argument)) }

func (o *Origins) varies(argument ast.Expr) bool {
	known := o.info.Types[argument]
	return known.Value == nil && !known.IsNil()
}

// parses reports whether a call does more than to make an error.
func (o *Origins) parses(call *ast.CallExpr) bool { return shape.Is[*types.Tuple](o.info.TypeOf(call)) }

func (o *Origins) isStandard(function *types.Func) bool {
	pkg := function.Pkg()
	return pkg == nil || pkg != o.pkg && (summary.IsSys(pkg.Path()) || summary.LooksStandard(pkg.Path()) && o.imported(pkg.Path()) == nil)
}

// ofFunction answers for a function whose package has been read. A call that closes a cycle is out of sight.
func (o *Origins) ofFunction(function *types.Func) summary.Origin {
	origin, known := o.known[function]
	if known {
		return origin
	}
	published := o.own
	if function.Pkg() != o.pkg {
		if published = nil; o.imported(function.Pkg().Path()) != nil {
			published = o.imported(function.Pkg().Path()).Origins
		}
	}
	receiver := function.Signature().Recv()
	switch body := o.allBodies()[function]; {
	case body != nil:
		o.known[function] = summary.Unseen
		origin = o.read(function, body)
	case receiver != nil && shape.IsInterface(receiver.Type()):
		if origin = max(byName(function.Name()), published[shape.FunctionKey(function)]); function.Pkg() == o.pkg && o.isIdle(function) {
			origin = summary.Formal
		}
	default:
		origin = published[shape.FunctionKey(function)]
	}
	o.known[function] = origin
	return origin
}

// byName judges an interface's method, or a function in a variable.
func byName(name string) summary.Origin {
	switch {
	case names.GoReachesOutside.In(name):
		return summary.Outside
	case names.GoStreams.In(name):
		return summary.Stream
	}
	return summary.Unseen
}

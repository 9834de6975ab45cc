// Package library knows what calls do whose bodies are not read: from the tables and the user's models,
// from code for the standard functions that a row cannot describe, and from conventions. It knows no check.
package library

import (
	"go/types"
	"maps"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/model"
)

// Library is what is known while one package is analyzed. It is a flow.Library.
type Library struct {
	shape   *shape.Package
	models  map[string]*model.GoFunction
	handles map[string]bool // the types that the models close or flush
	library string          // the one with a table that the package is part of, if any

	userC     []model.CFunction
	cModels   map[string]*model.CFunction
	cClosers  map[string]bool
	cBodies   map[string]*model.CBody
	cFollowed map[string]bool // the names of the fields whose pointers some body goes through
}

// New returns the built-in models, under the user's.
func New(pkg *shape.Package, models []model.GoFunction, cModels []model.CFunction) *Library {
	l := &Library{shape: pkg, userC: cModels, library: model.GoLibraryOf(pkg.Types.Path())}
	l.models, l.handles = indexModels(models)
	return l
}

// Model returns the model of a function, or nil.
func (l *Library) Model(function *types.Func) *model.GoFunction {
	key := l.shape.Key(function)
	known := l.models[key]
	if known == nil && strings.Contains(key, "/v") {
		if known = l.models[model.Unversioned(key)]; known != nil && known.Library == "" {
			return nil
		}
	}
	// A library's own code does not keep to what it asks of its users.
	if known != nil && known.Library != "" && known.Library == l.library {
		return nil
	}
	return known
}

// IsHandle reports whether the models close or flush a type.
func (l *Library) IsHandle(typ types.Type) bool {
	key := shape.TypeKey(typ)
	return (l.handles[key] || l.handles[model.Unversioned(key)]) && (l.library == "" || !strings.HasPrefix(key, l.library))
}

// Call makes a call of C, of the standard library or of a function with a model, and reports whether callee is one.
func (l *Library) Call(w *flow.Walker, c *flow.Call, callee *types.Func, next flow.Then) bool {
	if l.callC(w, c, callee.Name(), next) || intrinsic(w, c, l.shape.Key(callee), next) {
		return true
	}
	known := l.Model(callee)
	if known == nil && !w.Catalog.IsTabled(callee.Pkg()) {
		return false
	}
	l.callModel(w, c, callee, known, next)
	return true
}

var builtinModels = sync.OnceValues(func() (map[string]*model.GoFunction, map[string]bool) {
	functions, handles := map[string]*model.GoFunction{}, map[string]bool{}
	addModels(functions, handles, model.BuiltinGo())
	return functions, handles
})

// indexModels returns the models by name, the user's over the built-in ones, and the types that they make handles.
func indexModels(user []model.GoFunction) (map[string]*model.GoFunction, map[string]bool) {
	functions, handles := builtinModels()
	if len(user) > 0 {
		functions, handles = maps.Clone(functions), maps.Clone(handles)
		addModels(functions, handles, user)
	}
	return functions, handles
}

func addModels(functions map[string]*model.GoFunction, handles map[string]bool, models []model.GoFunction) {
	for i := range models {
		known := &models[i]
		for _, name := range known.Names {
			name = model.GoName(name)
			functions[name] = known
			if known.Releases == model.Receiver || known.Flushes == model.Receiver || known.Revives == model.Receiver || len(known.Ignores) > 0 {
				handles[name[:max(0, strings.LastIndexByte(name, '.'))]] = true
			}
		}
	}
}

// Modelled returns a test of whether a function or a type, by its key, has a model.
func Modelled(user []model.GoFunction) func(key string) bool {
	functions, handles := indexModels(user)
	return func(key string) bool {
		plain := model.Unversioned(key)
		return functions[key] != nil || handles[key] || functions[plain] != nil || handles[plain]
	}
}

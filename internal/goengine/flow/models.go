package flow

import (
	"maps"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/internal/model"
)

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
	return func(key string) bool { return functions[key] != nil || handles[key] }
}

package model

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
)

// One file for each library, in the format that users write in their config.
//
//go:embed ctables/*.yaml
var cTables embed.FS

// BuiltinC returns the models of public C libraries. No name appears twice.
// The slice is shared: callers must not change it.
func BuiltinC() []CFunction { return builtinC() }

// The tables are part of the binary and tested, so an error in them is a bug.
var builtinC = sync.OnceValue(func() []CFunction {
	functions, err := readCTables(cTables)
	if err != nil {
		panic(err)
	}
	return functions
})

func readCTables(tables fs.FS) ([]CFunction, error) {
	paths, err := fs.Glob(tables, "ctables/*.yaml")
	if err != nil {
		return nil, err
	}
	var functions []CFunction
	for _, path := range paths {
		text, err := fs.ReadFile(tables, path)
		if err != nil {
			return nil, err
		}
		var table []CFunction
		if err := yaml.Unmarshal(text, &table); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		functions = append(functions, table...)
	}
	return slices.Clip(functions), nil
}

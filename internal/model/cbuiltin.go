package model

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"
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
	// In parallel, because a commit hook waits for this.
	libraries := make([][]CFunction, len(paths))
	var group errgroup.Group
	for i, path := range paths {
		group.Go(func() error {
			text, err := fs.ReadFile(tables, path)
			if err != nil {
				return err
			}
			if err := yaml.Unmarshal(text, &libraries[i]); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			for j := range libraries[i] {
				libraries[i][j].library = strings.TrimSuffix(strings.TrimPrefix(path, "ctables/"), ".yaml")
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Clip(slices.Concat(libraries...)), nil
}

// LibraryOf returns the name of the built-in table that a model is from, or "".
func LibraryOf(function *CFunction) string { return function.library }

// IsSystemLibrary reports whether a table is of the platform's own functions. A project that defines one of them only stands in for it.
func IsSystemLibrary(library string) bool {
	return slices.Contains([]string{"libc", "posix", "pthread", "dl", "linux"}, library)
}

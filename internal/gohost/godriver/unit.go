package godriver

import (
	"bytes"
	"encoding/json"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// unit is a package, its tests, or its external tests.
type unit struct {
	path, dir       string
	goVersion, arch string
	sources         []string          // as the user knows them
	files           []string          // as the type checker reads them
	generated       map[string][]byte // those of the files that are not on disk
	ignored         []string
	universe        *universe
	imports         map[string]*unit
	problem         string // found by the go command

	tested *unit // for tests, the package that they test
	base   *unit // for tests inside a package, the same: its files are checked with them

	target    bool // findings are wanted
	imported  bool // export data is wanted
	fromTable bool // importers do not read its facts
	installed bool // in GOROOT or the module cache
	cgo       bool // files still import "C"

	done   chan struct{} // closed when the fields below are set
	result result
	digest cache.Key // of all that an importer can see, here and below

	decodeOnce sync.Once
	decoded    *summary.Package
}

func (u *unit) name() string {
	if u.base != nil {
		return u.path + " (tests)"
	}
	return u.path
}

func (u *unit) needsBodies() bool { return u.target || !u.fromTable }

// facts returns the facts of a finished unit, or nil if it was not analyzed.
func (u *unit) facts() *summary.Package {
	u.decodeOnce.Do(func() {
		if facts := summary.NewPackage(); json.Unmarshal(u.result.facts, facts) == nil {
			u.decoded = facts
		}
	})
	return u.decoded
}

// functionNames lists, as a model would name them, the functions that have facts or that importers can see.
func (u *unit) functionNames() (names []string) {
	if pkg, err := gcexportdata.Read(bytes.NewReader(u.result.export), token.NewFileSet(), map[string]*types.Package{}, u.path); len(u.result.export) > 0 && err == nil {
		names = slices.Collect(goengine.FunctionNames(pkg))
	}
	if facts := u.facts(); facts != nil {
		names = slices.AppendSeq(names, maps.Keys(facts.Functions))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, u.path+".") })
}

// factsBelow returns a lookup of the facts of all that u imports, directly or not.
func (u *unit) factsBelow() func(path string) *summary.Package {
	below := map[string]*unit{}
	var visit func(*unit)
	visit = func(from *unit) {
		for _, imported := range from.imports {
			if !imported.fromTable && below[imported.path] == nil {
				below[imported.path] = imported
				visit(imported)
			}
		}
	}
	visit(u)
	if u.tested != nil && !u.tested.fromTable {
		below[u.tested.path] = u.tested
	}
	return func(path string) *summary.Package {
		if imported := below[path]; imported != nil {
			return imported.facts()
		}
		return nil
	}
}

package godriver

import (
	"bytes"
	"cmp"
	"errors"
	"go/token"
	"go/types"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
)

// universe holds the types that packages export. The units of one graph share one, so that each package is decoded once.
type universe struct {
	mutex    sync.Mutex
	fset     *token.FileSet // export data is written without positions
	packages map[string]*types.Package
	visited  map[*unit]bool
}

func newUniverse() *universe {
	return &universe{fset: token.NewFileSet(), packages: map[string]*types.Package{}, visited: map[*unit]bool{}}
}

// readWhole reads all that u imports first, so that no later read adds to a package that another unit is using.
func (v *universe) readWhole(u *unit) (*types.Package, error) {
	if !v.visited[u] {
		v.visited[u] = true
		for _, imported := range u.imports {
			_, _ = v.readWhole(imported) // a failure shows where it is imported
		}
	}
	return v.read(u)
}

func (v *universe) read(u *unit) (*types.Package, error) {
	if known := v.packages[u.path]; known != nil && known.Complete() {
		return known, nil
	}
	if len(u.result.export) == 0 {
		return nil, errors.New(cmp.Or(u.result.Problem, "no Go files"))
	}
	return gcexportdata.Read(bytes.NewReader(u.result.export), v.fset, v.packages, u.path)
}

type importer struct {
	unit *unit
	own  *universe // for external tests that see their package with its tests
}

func newImporter(u *unit) importer {
	i := importer{unit: u}
	// Other imports were exported against the package without its tests. The first to declare a type wins.
	if u.base == nil && u.tested != nil && u.tested.base != nil {
		i.own = newUniverse()
		_, _ = i.own.read(u.tested) // a failure shows again where it is imported
	}
	return i
}

func (i importer) Import(path string) (*types.Package, error) {
	imported, shared := i.unit.imports[path], i.unit.universe
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case imported == nil:
		return nil, errors.New("not found, or part of an import cycle")
	case i.own != nil:
		return i.own.read(imported)
	}
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	return shared.readWhole(imported)
}

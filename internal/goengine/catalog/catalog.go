// Package catalog holds what is known of types: which have hooks, how their fields are built on one
// another, and which goroutines they wait for. One function teaches it, and the others assume it.
package catalog

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Catalog is what is known while one package is analyzed.
type Catalog struct {
	// Own holds the facts of this package, and is added to.
	Own *summary.Package
	// Learned holds the types of which something new is known since it was last cleared.
	Learned map[string]bool

	pkg       *types.Package
	imported  func(path string) *summary.Package
	tabled    map[*types.Package]bool
	owned     *bool
	workers   map[shape.FieldKey][]Worker // by what joins them
	relations map[shape.FieldKey]Relation
	shares    map[shape.FieldKey][]share
}

// New starts from what is known of a package. imported returns the facts of another, or nil.
func New(pkg *types.Package, own *summary.Package, imported func(path string) *summary.Package) *Catalog {
	return &Catalog{
		Own: own, Learned: map[string]bool{}, pkg: pkg, imported: imported, tabled: map[*types.Package]bool{},
		workers: map[shape.FieldKey][]Worker{}, relations: map[shape.FieldKey]Relation{}, shares: map[shape.FieldKey][]share{},
	}
}

// FactsOf returns the facts of a package, or nil.
func (c *Catalog) FactsOf(pkg *types.Package) *summary.Package {
	switch pkg {
	case nil:
		return nil
	case c.pkg:
		return c.Own
	}
	return c.imported(pkg.Path())
}

// IsTabled reports whether what a package does comes from the table alone.
func (c *Catalog) IsTabled(pkg *types.Package) bool {
	if pkg == nil || pkg == c.pkg {
		return false
	}
	tabled, ok := c.tabled[pkg]
	if !ok {
		tabled = summary.IsSys(pkg.Path()) || summary.LooksStandard(pkg.Path()) && c.imported(pkg.Path()) == nil
		c.tabled[pkg] = tabled
	}
	return tabled
}

// Worker is a goroutine that a WaitGroup or a channel in a struct waits for, and a field of that struct which it uses.
type Worker struct {
	Field        string
	Started, Use summary.Site
}

// Workers returns the goroutines that a field joins.
func (c *Catalog) Workers(joinedBy shape.FieldKey) []Worker { return c.workers[joinedBy] }

// AddWorker records a goroutine, unless one is known that uses the same field.
func (c *Catalog) AddWorker(joinedBy shape.FieldKey, found Worker) {
	if !slices.ContainsFunc(c.workers[joinedBy], func(known Worker) bool { return known.Field == found.Field }) {
		c.workers[joinedBy], c.Learned[joinedBy.Type] = append(c.workers[joinedBy], found), true
	}
}

package gopass

import (
	"encoding/json"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// packageFact is a summary.Package in JSON, which unlike gob encodes maps in a fixed order.
type packageFact struct{ JSON []byte }

// typeFact is the part of a package's facts that concerns one type. Under go vet
// a package fact reaches only direct importers, but a type's goes wherever the type does.
type typeFact struct{ JSON []byte }

func (*packageFact) AFact()         {}
func (*typeFact) AFact()            {}
func (*packageFact) String() string { return "summaries" }
func (*typeFact) String() string    { return "summaries" }

func exportFacts(pass *analysis.Pass, facts *summary.Package) {
	pass.ExportPackageFact(&packageFact{facts.Encode()})
	byType := map[*types.TypeName]*summary.Package{}
	partFor := func(key string) *summary.Package {
		name, _, _ := strings.Cut(strings.TrimPrefix(key, pass.Pkg.Path()+"."), ".")
		object, ok := pass.Pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok {
			return summary.NewPackage()
		}
		if byType[object] == nil {
			byType[object] = summary.NewPackage()
		}
		return byType[object]
	}
	for key, function := range facts.Functions {
		partFor(key).Functions[key] = function
	}
	for key, duties := range facts.Duties {
		partFor(key).Duties[key] = duties
	}
	for key, origin := range facts.Origins {
		partFor(key).Origins[key] = origin
	}
	for key, owner := range facts.Owners {
		partFor(key).Owners[key] = owner
	}
	for object, part := range byType {
		pass.ExportObjectFact(object, &typeFact{part.Encode()})
	}
}

// importFacts collects the encoded facts at once, since a pass's methods are valid only while it runs.
func importFacts(pass *analysis.Pass) func(path string) *summary.Package {
	encoded := map[string][][]byte{}
	for _, fact := range pass.AllObjectFacts() {
		if part, ok := fact.Fact.(*typeFact); ok {
			path := fact.Object.Pkg().Path()
			encoded[path] = append(encoded[path], part.JSON)
		}
	}
	for _, imported := range pass.Pkg.Imports() {
		if whole := new(packageFact); pass.ImportPackageFact(imported, whole) {
			encoded[imported.Path()] = [][]byte{whole.JSON}
		}
	}
	decoded := map[string]*summary.Package{}
	return func(path string) *summary.Package {
		if decoded[path] == nil && encoded[path] != nil {
			decoded[path] = summary.NewPackage()
			for _, part := range encoded[path] {
				_ = json.Unmarshal(part, decoded[path]) // written by Encode, in this same binary
			}
		}
		return decoded[path]
	}
}

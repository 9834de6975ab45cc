package resultcache

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

func codeDependency(c *codec, d *Dependency) {
	name(c, &d.Key)
	name(c, &d.Digest)
}

func codeFunction(c *codec, f *Function) {
	name(c, &f.Surroundings)
	name(c, &f.SummaryHash)
	list(c, &f.Consulted, codeDependency)
	flags(c, &f.Notable)
	number(c, &f.Gap)
	text(c, &f.Reason)
	blob(c, &f.Outcome)
}

func codeNames(c *codec, names *[]ir.Name) { list(c, names, name) }

func codeDeclarations(c *codec, all *[]link.Declared) {
	list(c, all, func(c *codec, d *link.Declared) {
		name(c, &d.Name)
		name(c, &d.Digest)
	})
}

func codeFunctions(c *codec, functions *[]Function) { list(c, functions, codeFunction) }

func codeRecordsOfFiles(c *codec, records *[]record) {
	list(c, records, func(c *codec, r *record) {
		for _, n := range []*ir.Name{&r.Path, &r.Digest, &r.Offered, &r.Project, &r.Meanings, &r.Bearing} {
			name(c, n)
		}
		for _, data := range []*[]byte{&r.Declarations, &r.Lookups, &r.Survey, &r.Functions} {
			blob(c, data)
		}
	})
}

package model

import (
	"bytes"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed gotables/*.yaml
var goTables embed.FS

// goTable is the file of one library. go.go explains the fields of a row.
type goTable struct {
	// Modules are the import paths, without major versions, that a name which starts with "." or "/" follows.
	// The standard library and golang.org/x/sys have none: their names are written in full.
	Modules []string     `yaml:"modules"`
	Models  []GoFunction `yaml:"models"`
}

// BuiltinGo returns the models of the standard library and of the other libraries with a table. The caller must not change them.
var BuiltinGo = sync.OnceValue(func() (functions []GoFunction) {
	files, _ := goTables.ReadDir("gotables") // it is embedded
	for _, file := range files {
		text, _ := goTables.ReadFile(path.Join("gotables", file.Name()))
		var table goTable
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&table); err != nil {
			panic("model: " + file.Name() + ": " + err.Error())
		}
		if table.Modules == nil {
			functions = append(functions, table.Models...)
		}
		for _, module := range table.Modules {
			for _, function := range table.Models {
				function.Library, function.Names = module, slices.Clone(function.Names)
				for i, name := range function.Names {
					function.Names[i] = module + name
				}
				functions = append(functions, function)
			}
		}
	}
	return functions
})

var majorVersion = regexp.MustCompile(`/v[0-9]+([/.]|$)`)

// Unversioned returns a name or an import path without the major version of its module.
func Unversioned(name string) string {
	if !strings.Contains(name, "/v") {
		return name
	}
	return majorVersion.ReplaceAllString(name, "$1")
}

// GoLibraryOf returns the library with a table that a package, or its external test, belongs to, or "".
func GoLibraryOf(importPath string) string {
	importPath = strings.TrimSuffix(importPath, "_test") + "/"
	for _, function := range BuiltinGo() {
		if function.Library != "" && strings.HasPrefix(importPath, function.Library+"/") {
			return function.Library
		}
	}
	return ""
}

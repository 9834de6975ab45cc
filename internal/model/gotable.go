package model

import (
	"bytes"
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed go.yaml
var goTable []byte

// BuiltinGo returns the models of the standard library and golang.org/x/sys. The caller must not change them.
var BuiltinGo = sync.OnceValue(func() []GoFunction {
	var functions []GoFunction
	decoder := yaml.NewDecoder(bytes.NewReader(goTable))
	decoder.KnownFields(true)
	if err := decoder.Decode(&functions); err != nil {
		panic("model: go.yaml: " + err.Error())
	}
	return functions
})

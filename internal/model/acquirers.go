package model

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed acquirers.yaml
var acquirerTable []byte

// GoAcquirers returns the names of the standard functions whose result has to be released. The caller must not change them.
var GoAcquirers = sync.OnceValue(func() map[string]bool {
	var functions []GoFunction
	if err := yaml.Unmarshal(acquirerTable, &functions); err != nil {
		panic("model: acquirers.yaml: " + err.Error())
	}
	acquirers := map[string]bool{}
	for _, function := range functions {
		for _, name := range function.Names {
			acquirers[name] = function.Acquires == Result
		}
	}
	return acquirers
})

package link

import (
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// keyTable finds functions by their keys. Those are hashes already, and every run looks up each edge of the call graph.
type keyTable []keyed

type keyed struct {
	key      ir.Name
	function *Function
}

func newKeyTable(count int) keyTable { return make(keyTable, 1<<bits.Len(uint(count+count/2+1))) }

// place returns where the key is, or would go.
func (t keyTable) place(key ir.Name) *keyed {
	for i := int(key); ; i++ {
		if at := &t[i&(len(t)-1)]; at.key == key || at.function == nil {
			return at
		}
	}
}

// Function returns the function with that Key, or nil.
func (p *Program) Function(key ir.Name) *Function {
	if p.part != nil {
		return p.functionOfPart(key)
	}
	return p.byKey.place(key).function
}

// Package treesitter parses C with tree-sitter, and returns a tree as one flat array,
// because visiting its nodes through cgo one by one costs more than the parse.
package treesitter

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"math"
	"unsafe"

	_ "github.com/smacker/go-tree-sitter" // the runtime
	grammar "github.com/tree-sitter/tree-sitter-c/bindings/go"
)

// Node is a node of a tree in preorder: its children follow it, up to the index After.
type Node struct {
	Start, End uint32 // byte offsets
	After      uint32
	Kind       uint16 // an index into the kinds given to NewParser
}

// Parser parses C. It serves one goroutine at a time, and must be closed.
type Parser struct {
	parser *C.TSParser
	tree   *C.FlatTree
	wanted []C.bool // by the grammar's symbol
	kinds  []uint16
}

// NewParser returns a parser whose trees hold the named nodes of the given kinds.
// A node of any other kind is left out, with all that is below it.
func NewParser(kinds ...string) *Parser {
	p := &Parser{
		parser: C.flat_parser_new(grammar.Language()),
		tree:   (*C.FlatTree)(C.calloc(1, C.sizeof_FlatTree)),
		wanted: make([]C.bool, math.MaxUint16+1),
		kinds:  make([]uint16, math.MaxUint16+1),
	}
	for i, kind := range kinds {
		name := (*C.char)(unsafe.Pointer(unsafe.StringData(kind)))
		symbol := C.ts_language_symbol_for_name(grammar.Language(), name, C.uint32_t(len(kind)), true)
		if symbol == 0 {
			panic("the C grammar has no node " + kind)
		}
		p.wanted[symbol], p.kinds[symbol] = true, uint16(i)
	}
	return p
}

// Close frees the parser and its last tree.
func (p *Parser) Close() {
	C.ts_parser_delete(p.parser)
	C.free(unsafe.Pointer(p.tree.nodes))
	C.free(unsafe.Pointer(p.tree))
}

// Parse returns the tree of text, or false if it has a syntax error.
// The caller may change the nodes, which last until the next call.
func (p *Parser) Parse(text []byte) ([]Node, bool) {
	if !p.parse(text, p.tree) {
		return nil, false
	}
	nodes := unsafe.Slice((*Node)(unsafe.Pointer(p.tree.nodes)), p.tree.count)
	for i := range nodes {
		nodes[i].Kind = p.kinds[nodes[i].Kind]
	}
	return nodes, true
}

// BareParse builds the tree of text, drops it, and reports whether it was free of syntax errors.
// It is the floor that benchmarks compare the analysis with.
func (p *Parser) BareParse(text []byte) bool { return p.parse(text, nil) }

func (p *Parser) parse(text []byte, tree *C.FlatTree) bool {
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	return bool(C.flat_parse(p.parser, start, C.uint32_t(len(text)), &p.wanted[0], tree))
}

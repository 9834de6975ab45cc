// Package lower is the fourth stage of reading C: it turns the trees of a file into the IR.
package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

// MaxExpressionNest is how deep an expression may be, counting each operator of a chain.
const MaxExpressionNest = 20_000

// Lowerer lowers one file after another, on one goroutine. Its zero value is ready to use.
type Lowerer struct {
	*parse.Tree
	file      *ir.Draft
	fileNames []ir.Name // by lex.Token.File
	anonymous int       // structs and enums so far
	// How likely each declaration of file is to be compiled.
	functionRanks, prototypeRanks, globalRanks, recordRanks, typedefRanks, constantRanks []cond.Truth

	code        *ir.Code // Draft.Initializers, or that of the function
	unevaluated bool     // there are no blocks to put code in
	nest        int
	nextMacro   []int32 // for each token, the first from there on that came from a macro
	kept        ir.Body // the memory of the file's bodies
	function
}

// File parses and lowers a unit. The bodies last until the next call.
func (l *Lowerer) File(parser *parse.Parser, unit *expand.Unit) (*ir.Draft, []parse.Failure) {
	l.fileNames = l.fileNames[:0]
	for _, inlined := range unit.Files {
		l.fileNames = append(l.fileNames, ir.Intern(inlined.Path))
	}
	file := &ir.Draft{File: ir.File{Path: l.fileNames[0]}, Initializers: ir.Code{Exprs: []ir.Expr{{}}}}
	for _, header := range unit.Includes {
		file.Includes = append(file.Includes, ir.Intern(header))
	}
	l.file, l.anonymous = file, 0
	l.kept.Exprs, l.kept.Args, l.kept.Types, l.kept.Locals = l.kept.Exprs[:0], l.kept.Args[:0], l.kept.Types[:0], l.kept.Locals[:0]
	l.functionRanks, l.prototypeRanks, l.globalRanks, l.recordRanks, l.typedefRanks, l.constantRanks = nil, nil, nil, nil, nil, nil
	failures := parser.Parse(unit, l.topLevel)
	l.putPreferredFirst()
	return file, failures
}

func (l *Lowerer) topLevel(tree *parse.Tree) {
	l.Tree, l.code, l.unevaluated, l.nest = tree, &l.file.Initializers, true, 0
	l.leaveFunction()
	l.nextMacro = slices.Grow(l.nextMacro[:0], len(tree.Tokens))[:len(tree.Tokens)]
	next := int32(len(tree.Tokens))
	for i := next - 1; i >= 0; i-- {
		if tree.Tokens[i].Has(lex.FromMacro) {
			next = i
		}
		l.nextMacro[i] = next
	}
	for n := range tree.Children(0) {
		switch tree.Kind(n) {
		case parse.FunctionDefinition:
			l.definition(n)
		case parse.Declaration:
			l.declaration(n)
		default:
			l.refuse(n)
		}
	}
}

// refuse gives up on a tree that the grammar accepts but C does not.
func (l *Lowerer) refuse(n parse.Node) {
	panic(parse.Error{At: l.Token(n), Reason: "a syntax error"})
}

func (l *Lowerer) descend(n parse.Node) {
	if l.nest++; l.nest > MaxExpressionNest {
		l.refuseNest(n)
	}
}

func (l *Lowerer) refuseNest(n parse.Node) {
	panic(parse.Error{At: l.Token(n), Reason: fmt.Sprintf("an expression nested past the limit of %d", MaxExpressionNest)})
}

func (l *Lowerer) tokenSpan(t lex.Token) ir.Span {
	return ir.Span{File: l.fileNames[t.File], Start: t.Start, End: t.End}
}

func widen(start, end uint32, file uint16, other *lex.Token) (uint32, uint32) {
	if other.File != file {
		return start, end
	}
	return min(start, other.Start), max(end, other.End)
}

// at returns an expression with only the position of n filled in.
func (l *Lowerer) at(n parse.Node) (e ir.Expr) {
	e.Span, e.Flags = l.extent(l.Range(n))
	return e
}

func (l *Lowerer) extent(first, last int) (ir.Span, ir.Flags) {
	from, flags := &l.Tokens[first], ir.Flags(0)
	start, end := widen(from.Start, from.End, from.File, &l.Tokens[last])
	if macro := int(l.nextMacro[first]); macro <= last {
		start, end = widen(start, end, from.File, &l.Tokens[macro])
		flags = ir.FromMacro
	}
	return ir.Span{File: l.fileNames[from.File], Start: start, End: end}, flags
}

func (l *Lowerer) span(n parse.Node) ir.Span {
	span, _ := l.extent(l.Range(n))
	return span
}

// keep returns a copy of the items, at the end of the room.
func keep[T any](room *[]T, items []T) []T {
	*room = append(*room, items...)
	return slices.Clip((*room)[len(*room)-len(items):])
}

// clone copies a slice with no room to spare. An empty one becomes nil.
func clone[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return append(make([]T, 0, len(items)), items...)
}

// putPreferredFirst reorders the declarations that share a name. Of two bodies that are
// equally open, the longer is preferred: the other tends to be a stub.
func (l *Lowerer) putPreferredFirst() {
	f := l.file
	reorder(f.Functions, l.functionRanks, func(fn *ir.Function) (ir.Name, int) { return fn.Name, len(fn.Body.Exprs) })
	reorder(f.Prototypes, l.prototypeRanks, func(s ir.Signature) (ir.Name, int) { return s.Name, 0 })
	reorder(f.Globals, l.globalRanks, func(g ir.Global) (ir.Name, int) { return g.Name, 0 })
	reorder(f.Records, l.recordRanks, func(r ir.Record) (ir.Name, int) { return r.Name, len(r.Fields) })
	reorder(f.Typedefs, l.typedefRanks, func(t ir.Field) (ir.Name, int) { return t.Name, 0 })
	reorder(f.Constants, l.constantRanks, func(c ir.Constant) (ir.Name, int) { return c.Name, 0 })
}

func reorder[T any](items []T, ranks []cond.Truth, describe func(T) (name ir.Name, size int)) {
	if !slices.ContainsFunc(ranks, func(rank cond.Truth) bool { return rank != ranks[0] }) {
		return
	}
	places := map[ir.Name][]int{}
	for i, item := range items {
		name, _ := describe(item)
		places[name] = append(places[name], i)
	}
	original := slices.Clone(items)
	for _, slots := range places {
		if len(slots) == 1 {
			continue
		}
		preferred := slices.Clone(slots)
		slices.SortStableFunc(preferred, func(a, b int) int {
			_, sizeA := describe(original[a])
			_, sizeB := describe(original[b])
			if ranks[a].Open() && ranks[b].Open() && sizeA != sizeB {
				return cmp.Compare(sizeB, sizeA)
			}
			return cmp.Compare(ranks[b], ranks[a])
		})
		for i, slot := range slots {
			items[slot] = original[preferred[i]]
		}
	}
}

package parse

import (
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/support/treesitter"
)

// part is a piece of the normal form that parses alike by itself. Parts are listed in preorder.
type part struct {
	*setting
	start, end int // in the text
	after      int // the first part that is not within this one
}

// setting says how a sort of part is parsed by itself, and what stands for it in the part around it.
type setting struct {
	before, behind string
	root           int // of the part, in the tree of all that
	hole           string
	holeKind       Kind
	shortest       int // a shorter text is no part
	// Listed parts with only the separator between them are siblings, and one hole stands for them all.
	isListed  bool
	separator string
}

var (
	asWhole     = &setting{shortest: 1}
	asStatement = &setting{before: "{", behind: "}", root: 2, hole: "{}", holeKind: Compound, shortest: 1, isListed: true}
	asItem      = &setting{before: "{(", behind: ");}", root: 4, hole: operandText + " ", holeKind: Literal, shortest: 7}
	asElement   = &setting{before: "int a={", behind: "};", root: 6, hole: operandText + " ", holeKind: Literal, shortest: 1, isListed: true, separator: ","}
	asMember    = &setting{before: "struct{", behind: "};", root: 3, hole: "int a;", holeKind: FieldDeclaration, shortest: 1, isListed: true}
	asConstant  = &setting{before: "enum{", behind: "};", root: 3, hole: nameText + " ", holeKind: Enumerator, shortest: 1, isListed: true, separator: ","}
)

func (w *rewriter) openPart(as *setting) int {
	w.parts = append(w.parts, part{setting: as, start: len(w.text)})
	return len(w.parts) - 1
}

// item is expression, for all that lies between brackets or commas.
func (w *rewriter) item(i, end int) {
	if end-i < 3 || w.sym(i) == lex.LBrace {
		w.expression(i, end)
		return
	}
	index := w.openPart(asItem)
	w.expression(i, end)
	w.closePart(index)
}

func (w *rewriter) closePart(index int) {
	if p := &w.parts[index]; len(w.text)-p.start < p.shortest && len(w.parts) == index+1 {
		w.parts = w.parts[:index]
		return
	}
	w.parts[index].end, w.parts[index].after = len(w.text), len(w.parts)
}

// With no names in it, and its own parts left out, a part has one of few shapes. All parsers share the latest that each hash picks.
var remembered [1 << 17]atomic.Pointer[shapeTree]

const maxRememberedText = 400

type shapeTree struct {
	shape string
	nodes []treesitter.Node
}

// assembler builds a tree from those of its parts' shapes, so that the grammar sees most shapes only once.
type assembler struct {
	grammar *treesitter.Parser
	*rewriter
	out   []treesitter.Node
	shape []byte
}

// parse returns the tree of the rewriter's text, with token indexes for byte offsets. It lasts until the next call.
func (a *assembler) parse() ([]treesitter.Node, bool) {
	if a.out = a.out[:0]; a.addPart(0) {
		return a.out, true
	}
	// Only the whole has the last word on a syntax error.
	nodes, ok := a.parseText(a.text)
	for i := range nodes {
		nodes[i].Start, nodes[i].End = a.tokenAt[nodes[i].Start], a.tokenAt[nodes[i].End-1]
	}
	return nodes, ok
}

// parseText lets each node take in the space after it, which stands for the last token of a leaf.
func (a *assembler) parseText(text []byte) ([]treesitter.Node, bool) {
	nodes, ok := a.grammar.Parse(text)
	for i := range nodes {
		if end := &nodes[i].End; int(*end) < len(text) && text[*end] == ' ' {
			*end++
		}
	}
	return nodes, ok
}

// shapeCopy is a shape's tree on its way to the output.
type shapeCopy struct {
	nodes []treesitter.Node
	// The next part within, the end of those, and how much longer the text is than the shape up to that part.
	inner, after, shift int
}

func (a *assembler) addPart(index int) bool {
	p := &a.parts[index]
	c := shapeCopy{inner: index + 1, after: p.after, shift: p.start - len(p.before)}
	a.shape = append(a.shape[:0], p.before...)
	at := p.start
	for i := index + 1; i < p.after; i = a.parts[i].after {
		a.shape = append(append(a.shape, a.text[at:a.parts[i].start]...), a.parts[i].hole...)
		for a.isFollowed(i, p.after) {
			i = a.parts[i].after
		}
		at = a.parts[i].end
	}
	a.shape = append(append(a.shape, a.text[at:p.end]...), p.behind...)
	c.nodes = a.treeOfShape()
	return p.root < len(c.nodes) && int(c.nodes[p.root].After) == len(c.nodes) && a.addNode(&c, p.root) && c.inner == c.after
}

// isFollowed reports whether the next part before end shares this one's hole.
func (a *assembler) isFollowed(index, end int) bool {
	p := &a.parts[index]
	return p.isListed && p.after < end && a.parts[p.after].setting == p.setting && string(a.text[p.end:a.parts[p.after].start]) == p.separator
}

// treeOfShape returns nil for a syntax error.
func (a *assembler) treeOfShape() []treesitter.Node {
	slot := &remembered[xxhash.Sum64(a.shape)%uint64(len(remembered))]
	if known := slot.Load(); known != nil && known.shape == string(a.shape) {
		return known.nodes
	}
	nodes, _ := a.parseText(a.shape)
	if nodes = slices.Clone(nodes); nodes != nil && len(a.shape) <= maxRememberedText {
		slot.Store(&shapeTree{string(a.shape), nodes})
	}
	return nodes
}

func (a *assembler) addNode(c *shapeCopy, index int) bool {
	node := c.nodes[index]
	if c.inner < c.after && Kind(node.Kind) == a.parts[c.inner].holeKind && int(node.Start)+c.shift == a.parts[c.inner].start {
		return a.fillHole(c)
	}
	at := len(a.out)
	a.out = append(a.out, treesitter.Node{Start: a.tokenAt[int(node.Start)+c.shift], Kind: node.Kind})
	for child := index + 1; child < int(node.After); child = int(c.nodes[child].After) {
		if !a.addNode(c, child) {
			return false
		}
	}
	a.out[at].End, a.out[at].After = a.tokenAt[int(node.End)-1+c.shift], uint32(len(a.out))
	return true
}

func (a *assembler) fillHole(c *shapeCopy) bool {
	first := &a.parts[c.inner]
	for a.addPart(c.inner) {
		p, isLast := &a.parts[c.inner], !a.isFollowed(c.inner, c.after)
		if c.inner = p.after; isLast {
			c.shift += p.end - first.start - len(p.hole)
			return true
		}
	}
	return false
}

package parse

import (
	"iter"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/support/treesitter"
)

// Kind is the kind of a Node. Each is one of the grammar's.
type Kind uint16

// The kinds, in the order of kindNames.
const (
	TranslationUnit Kind = iota
	FunctionDefinition
	Declaration
	InitDeclarator
	PointerDeclarator
	ArrayDeclarator
	FunctionDeclarator
	ParenDeclarator
	AbstractPointer
	AbstractArray
	AbstractFunction
	AbstractParen
	ParameterList
	ParameterDeclaration
	VariadicParameter
	PlainType
	StructType
	FieldList
	FieldDeclaration
	EnumType
	EnumeratorList
	Enumerator
	TypeDescriptor

	Compound
	ExpressionStatement
	IfStatement
	ElseClause
	Switch
	Case
	While
	Do
	For
	Return
	Break
	Continue
	Goto
	Labeled

	Identifier
	FieldIdentifier
	Literal
	Paren
	Comma
	Conditional
	Assignment
	Binary
	Unary
	PointerExpression
	Update
	Cast
	Sizeof
	Subscript
	Call
	Arguments
	Field
	CompoundLiteral
	InitializerList
	InitializerPair
	FieldDesignator
	SubscriptDesignator
)

const kindNames = `translation_unit function_definition declaration init_declarator
	pointer_declarator array_declarator function_declarator parenthesized_declarator
	abstract_pointer_declarator abstract_array_declarator abstract_function_declarator abstract_parenthesized_declarator
	parameter_list parameter_declaration variadic_parameter primitive_type
	struct_specifier field_declaration_list field_declaration enum_specifier enumerator_list enumerator type_descriptor
	compound_statement expression_statement if_statement else_clause switch_statement case_statement
	while_statement do_statement for_statement return_statement break_statement continue_statement
	goto_statement labeled_statement
	identifier field_identifier number_literal parenthesized_expression comma_expression conditional_expression
	assignment_expression binary_expression unary_expression pointer_expression update_expression cast_expression
	sizeof_expression subscript_expression call_expression argument_list field_expression compound_literal_expression
	initializer_list initializer_pair field_designator subscript_designator`

// The kinds of token that parsing makes. Those with an index say what it is into.
const (
	TypeToken     = lex.FirstFreeKind + iota // starts a PlainType, StructType or EnumType: Tree.Specifiers
	NameToken                                // what a declarator declares: Tree.Names
	TextToken                                // adjacent string literals: Tree.Texts
	ConfigToken                              // the condition of an #if, as that of an IfStatement: Tree.Configs
	UnknownToken                             // a value that nothing is known of, or the target of a computed goto
	ArmToken                                 // a brace around an #if arm, which opens no scope
	OffsetofToken                            // the `sizeof` of offsetof(T, d), written sizeof(T): Tree.Designators
	StopToken                                // a statement or an expression that is never reached
)

// Attributes are those of a declaration.
type Attributes struct {
	ir.Attributes
	Cleanup lex.Sym
}

// Specifier is all that comes before a declaration's declarators.
//
// typeof(x) is written `enum { a = x }`, and typeof(T) `enum { a = sizeof(T) }`.
type Specifier struct {
	Attributes
	Kind     ir.BaseKind
	Base     ir.Name // 0 for a struct or enum with no tag
	Const    bool
	Extern   bool
	Typedef  bool
	Union    bool
	Inferred bool // from the initializer
	OfType   bool // the operand of typeof is a type
}

// Name is what a declarator declares. Sym is 0 if it has no name.
type Name struct {
	Attributes // the declarator's own and the Specifier's
	Sym        lex.Sym
	BitField   bool
}

// Tree is the syntax of one top-level declaration, or of one variant of it.
//
// The grammar sees a normal form of C, in which every ambiguity is settled: a type is one token,
// each clause of a `for` is present, a label is followed by an empty statement, a typedef is a
// declaration, and `case 1 ... 5` is `case (1, 5)` with a lex.Ellipsis for its comma. Whether a
// leaf is an Identifier or a Literal means nothing: its token says what it is. A leaf
// also covers the fields selected from it, as in `a->b.c`, and `x++` is a Field.
type Tree struct {
	Tokens      []lex.Token
	Specifiers  []Specifier
	Names       []Name
	Texts       []string
	Configs     []*cond.Formula
	Designators [][]lex.Sym // the fields named; a subscript is 0
	// OldParams are the parameters of a K&R definition. Its body starts with their declarations,
	// and ends with the real body.
	OldParams     []lex.Token
	LabelsAsValue []lex.Sym

	First, Last lex.Token  // as written
	Likelihood  cond.Truth // that this is compiled
	Varies      bool       // another arm of an #if in it was passed over

	nodes []treesitter.Node // with token indexes for byte offsets
}

// Node is a node of a Tree. Node 0 is the root, and stands for "none" as a child.
type Node uint32

// Kind returns the kind of n.
func (t *Tree) Kind(n Node) Kind { return Kind(t.nodes[n].Kind) }

// Range returns the indexes of the first and the last token of n.
func (t *Tree) Range(n Node) (first, last int) { return int(t.nodes[n].Start), int(t.nodes[n].End) }

// Token returns the first token of n.
func (t *Tree) Token(n Node) lex.Token { return t.Tokens[t.nodes[n].Start] }

// LastToken returns the last token of n.
func (t *Tree) LastToken(n Node) lex.Token { return t.Tokens[t.nodes[n].End] }

// TokenAfter returns the token that follows n: the operator, if n is a left operand.
func (t *Tree) TokenAfter(n Node) lex.Token { return t.Tokens[t.nodes[n].End+1] }

// Child returns the first child of n, or 0.
func (t *Tree) Child(n Node) Node {
	if uint32(n)+1 < t.nodes[n].After {
		return n + 1
	}
	return 0
}

// Next returns the child of parent that follows child, or 0.
func (t *Tree) Next(parent, child Node) Node {
	if next := t.nodes[child].After; child != 0 && next < t.nodes[parent].After {
		return Node(next)
	}
	return 0
}

// Parts returns the first three children of n.
func (t *Tree) Parts(n Node) (first, second, third Node) {
	first = t.Child(n)
	second = t.Next(n, first)
	return first, second, t.Next(n, second)
}

// Children yields the children of n.
func (t *Tree) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := t.Child(n); child != 0 && yield(child); {
			child = t.Next(n, child)
		}
	}
}

func (t *Tree) reset() {
	*t = Tree{
		Tokens: t.Tokens[:0], Specifiers: t.Specifiers[:0], Names: t.Names[:0], Texts: t.Texts[:0],
		Configs: t.Configs[:0], Designators: t.Designators[:0],
	}
}

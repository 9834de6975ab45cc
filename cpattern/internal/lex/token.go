// Package lex splits C source into preprocessing tokens with interned spellings.
package lex

// Kind is the class of a token.
type Kind uint8

// The lexer makes the kinds up to Invalid. Later stages add the others, whose Sym holds an Index.
const (
	End     Kind = iota
	Word         // an identifier or a keyword
	Number       // a preprocessing number
	Char         // with its prefix and quotes
	String       // with its prefix and quotes
	Punct        // digraphs have the Sym of what they stand for
	Invalid      // a stray character, an unclosed quote or comment, a merge conflict marker

	Param // a parameter in a macro's body
	If    // starts the first arm of an undecided #if
	Else  // starts a further arm
	EndIf

	// FirstFreeKind and up are for a stage's private use.
	FirstFreeKind
)

// Flags qualify a token.
type Flags uint8

// The flags of a token.
const (
	SpaceBefore Flags = 1 << iota
	LineStart         // the first token of its line
	FirstColumn
	FromMacro  // it came from a macro's body, and has the position of the macro's use
	NoExpand   // it named a macro during that macro's own expansion
	Unspaced   // it was written with no space before it, whatever expansion has put there
	TypeName   // a header in sight declares it with typedef
	LineNumber // it is the value of __LINE__
)

// Token is a token and where it was written.
type Token struct {
	Sym        Sym
	Start, End uint32 // byte offsets
	Traits
}

// Traits are apart so that a Token has four fields, which is the most that the compiler keeps in registers.
type Traits struct {
	File  uint16 // an index into the files of one expansion
	Kind  Kind
	Flags Flags
}

// IndexSym returns a Sym that carries an index, and equals no spelling.
func IndexSym(index int) Sym { return Sym(^index) }

// Index is the inverse of IndexSym.
func (t Token) Index() int { return int(^t.Sym) }

// Has reports whether the token has any of the flags.
func (t Token) Has(flags Flags) bool { return t.Flags&flags != 0 }

// IsMarker reports whether the token is an If, an Else or an EndIf.
func (t Token) IsMarker() bool { return t.Kind >= If && t.Kind <= EndIf }

// The punctuators, in the order of ir.Punctuators.
const (
	LParen Sym = iota + 1
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Comma
	Semicolon
	Colon
	Question
	Dot
	Arrow
	Ellipsis
	Hash
	Paste
	Not
	Tilde
	Increment
	Decrement
	AndAnd
	OrOr
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Plus
	Minus
	Star
	Slash
	Percent
	ShiftLeft
	ShiftRight
	Amp
	Pipe
	Caret
	Assign
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	ShiftLeftAssign
	ShiftRightAssign
	AmpAssign
	PipeAssign
	CaretAssign
)

// IsAssignment reports whether s is = or a compound assignment.
func (s Sym) IsAssignment() bool { return s >= Assign && s <= CaretAssign }

// Operator returns + for +=, and so on.
func (s Sym) Operator() Sym { return s - PlusAssign + Plus }

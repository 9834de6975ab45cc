package ir

// ExprID indexes Code.Exprs. Entry 0 is an OpUnknown that stands for "no expression".
type ExprID int32

// Op is the operator of an expression. Parentheses and unary plus are gone, and
// outside sizeof so are &&, ||, ?:, the comma and statement expressions: they
// are blocks and temporaries. Inside sizeof and typeof they are OpUnknown.
type Op uint8

// The comments say what X, Y and Value hold.
const (
	OpUnknown Op = iota // a value that nothing is known about, such as a float
	OpInt               // Value; also characters, NULL, true, false and folded constants
	OpString            // Value: the Name of the contents; Y: their length without the final NUL
	OpLocal             // X indexes Function.Locals
	OpSymbol            // Value: the Name of a global, function, enumerator or unknown macro
	OpConfig            // the truth of an undecided #if; Value: a Name that equal conditions share

	OpMember // X.Value
	OpArrow  // X->Value
	OpIndex  // X[Y]
	OpDeref  // *X
	OpAddr   // &X
	OpCast   // (Types[Y])X

	OpCall     // X(Args[Y : Y+Value]); inline assembly is a call of OpUnknown with the addresses of its outputs
	OpAssign   // X = Y
	OpUpdate   // X op= Y, where Value is the binary Op; ++X and --X have Y = 1
	OpPostfix  // X++ or X--; Value is 1 or -1
	OpDeclare  // the local X comes into scope; Y is its initializer, or 0
	OpInitList // { Args[Y : Y+Value] }, all OpInitItem; a compound literal is an OpCast of one
	OpInitItem // X, for the field Value; positional when Value is 0; Y: the [index], or 0; .a.b = nests

	OpSizeofExpr // sizeof X, which is not evaluated
	OpSizeofType // sizeof(Types[Y])
	OpOffsetof   // offsetof(Types[Y], Value), Value being the last field named; X: the designator, over expression 0

	OpNot // !X
	OpNeg // -X
	OpCompl

	OpAdd // X + Y, and so on
	OpSub
	OpMul
	OpDiv
	OpMod
	OpShl
	OpShr
	OpAnd // bitwise
	OpOr
	OpXor
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
)

// Flags qualify an expression.
type Flags uint8

// The flags of an expression.
const (
	// FromMacro says that some token came from a macro's body, so Span is not its exact text.
	FromMacro Flags = 1 << iota
	// Implicit marks what lowering made up: temporaries, switch tests and the calls of cleanup attributes.
	Implicit
	// Presumed says of an OpConfig that the source makes it true, unless a build says otherwise.
	Presumed
)

// Expr is one node. Operands come before the nodes that use them.
type Expr struct {
	Span  Span
	Value int64
	X, Y  ExprID
	Op    Op
	Flags Flags
}

// Name returns Value for the operators that keep a Name there.
func (e *Expr) Name() Name { return Name(e.Value) }

// Code is a pool of expressions.
type Code struct {
	Exprs []Expr
	Args  []ExprID
	Types []Type
}

// List returns the arguments of an OpCall or the items of an OpInitList.
func (c *Code) List(e *Expr) []ExprID { return c.Args[e.Y : int64(e.Y)+e.Value] }

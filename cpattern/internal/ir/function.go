package ir

// Attributes are the GNU attributes and specifiers that matter.
type Attributes struct {
	Static      bool
	Inline      bool
	Weak        bool
	NoReturn    bool
	Constructor bool
	Destructor  bool
	Priority    int32 // of a constructor or destructor; 0 when it has none, and below 0 when it is not known
	Deallocator Name  // from malloc(deallocator)
}

// Signature is a function's declaration.
type Signature struct {
	Name Name
	Span Span // of the name
	Attributes
	Result   Type
	Params   []Type // arrays have decayed to pointers
	Variadic bool
}

// Function is a definition. A file holds several of one name when #if arms or
// alternative macro definitions give it several bodies; the preferred one comes first.
type Function struct {
	Signature
	// Foreign says that only another platform or compiler gets this body: check it, but do not call it.
	Foreign bool
	// Conditional says that an undecided #if may leave this body out.
	Conditional bool
	Extent      Span   // the whole definition
	Symbols     []Name // every OpSymbol of the body, once, in order of appearance
	// Body is set only in a Draft. Elsewhere Decode reads it, from where Stored says.
	Body   *Body
	Decode func(f *Function, into *Body)
	Stored struct{ Start, Size uint32 }
}

// Load returns the function's code, decoded anew by each call.
func (f *Function) Load() *Body { return f.LoadInto(&Body{}) }

// LoadInto is Load, but may overwrite a body that is no longer needed.
func (f *Function) LoadInto(spare *Body) *Body {
	if f.Body != nil {
		return f.Body
	}
	f.Decode(f, spare)
	return spare
}

// Body is a function's code. Execution starts at Blocks[0].
type Body struct {
	Code
	Locals     []Local // the parameters first; each declaration has its own entry
	Statements []ExprID
	Blocks     []Block
}

// Local is a parameter, a variable or, with no Name, a temporary.
type Local struct {
	Name       Name
	Span       Span
	Type       Type // unknown for a temporary
	Static     bool // has no OpDeclare
	ArrayParam bool // a parameter that was written as an array
}

// BlockID indexes Body.Blocks.
type BlockID int32

// Exit is how a block ends.
type Exit uint8

// A switch is a chain of branches. Conditions have no &&, || or ! at the top, and
// a constant one (do ... while (0), for (;;)) is a Jump.
const (
	Jump   Exit = iota // to Then
	Goto               // to Then, by a goto that the user or a macro wrote; Label names it
	Branch             // to Then if Value is not zero, else to Else; Value 0 means either
	Return             // Value, or 0; cleanup attributes have run, after Value went into a temporary
	Stop               // unreachable
)

// LastCase is the Label of the last Branch of a switch that lists many cases and has no default. Mostly, one of them holds.
var LastCase = Hash("case")

// Block is straight-line code: Statements[First:End], then the exit.
type Block struct {
	First, End int32
	Exit       Exit
	Value      ExprID
	Then, Else BlockID
	Label      Name
	Span       Span // of the goto, the condition, the return or the closing brace
}

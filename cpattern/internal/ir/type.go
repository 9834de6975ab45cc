package ir

// BaseKind says what Type.Base names.
type BaseKind uint8

// The kinds of base type.
const (
	UnknownType BaseKind = iota
	Void
	Scalar  // Base is the canonical spelling: "char", "unsigned long", "double", "_Bool"
	Typedef // Base may well be defined nowhere, as size_t or FILE
	Struct  // structs and unions; an anonymous one gets a name that is unique in the project
	Enum
	Typeof // Base is the ExprID of the operand, in the same Code; also __auto_type
)

// Derivation is one step from a type to the type that it is made of.
type Derivation uint8

// None is the end of the steps.
const (
	None Derivation = iota
	Pointer
	Array
	Func
)

// Type is a type as it was declared; names are resolved at link time.
type Type struct {
	Base  Name
	Shape uint32 // two bits for each Derivation, the outermost lowest
	Kind  BaseKind
	Detail
}

// Detail is apart so that a Type has four fields, which is the most that the compiler keeps in registers.
type Detail struct {
	Length int32 // of the outermost array, or 0 when it is not a plain constant; 1 for a bit-field
	Const  bool  // the base type is const
}

// Outer returns the outermost derivation: Array for `char *a[3]`.
func (t Type) Outer() Derivation { return Derivation(t.Shape & 3) }

// IsBitField reports whether the declared type of a field is that of a bit-field.
func (t Type) IsBitField() bool { return t.Shape == 0 && t.Length != 0 }

// Inner returns the pointee, the element or the result.
func (t Type) Inner() Type {
	t.Shape >>= 2
	t.Length = 0
	return t
}

// Derive returns a pointer to t, an array of t, or a function that returns t.
func (t Type) Derive(d Derivation) Type {
	t.Shape = t.Shape<<2 | uint32(d)
	t.Length = 0
	return t
}

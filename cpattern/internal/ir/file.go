package ir

// File is what one source file defines. Included .c files and unguarded
// templates are part of each includer; a guarded header is a File of its own.
type File struct {
	Path       Name
	Digest     uint64 // changes whenever anything else in the File does, spans included
	Header     bool
	Includes   []Name // the Files that it includes directly
	Functions  []*Function
	Prototypes []Signature // also those inside functions
	Globals    []Global
	Records    []Record // also those inside functions, and so for Typedefs and Constants
	Typedefs   []Field
	Constants  []Constant
	Inits      Code // the initializers of Globals
}

// Global is a variable at file scope.
type Global struct {
	Name   Name
	Span   Span
	Type   Type
	Static bool
	Extern bool   // only declared here
	Init   ExprID // in File.Inits, or 0; a list that names no symbol may be OpUnknown
}

// Record is a struct or a union.
type Record struct {
	Name   Name
	Union  bool
	Fields []Field // of every #if arm; an anonymous member has no Name
}

// Field is a name with a type.
type Field struct {
	Name Name
	Type Type
}

// Constant is an enumerator, with the value of Base plus Offset.
type Constant struct {
	Name    Name
	Base    Name // another enumerator, or 0
	Offset  int64
	Unknown bool // the value could not be worked out
}

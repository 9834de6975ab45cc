package ir

// File is what one source file defines. Included .c files and unguarded
// templates are part of each includer; a guarded header is a File of its own.
type File struct {
	Path      Name
	Digest    uint64 // changes whenever anything else in the File does, spans included
	Header    bool
	Includes  []Name // the Files that it includes directly
	Functions []*Function
	Offers    []Offer
	Contents
}

// Contents are the parts of a File that stay on disk until they are needed.
type Contents interface {
	// Declared returns the same each time.
	Declared() *Declarations
	// Inits returns the initializers of the globals, decoded anew by each call.
	Inits() *Code
}

// Declarations are all that a file declares, but for the functions that it defines.
type Declarations struct {
	Prototypes []Signature // also those inside functions
	Globals    []Global
	Records    []Record // also those inside functions, and so for Typedefs and Constants
	Typedefs   []Field
	Constants  []Constant
}

// Draft is a file as it is lowered: whole and in memory, with no Offers and no Contents.
type Draft struct {
	File
	Declarations
	Initializers Code
}

// Draft returns the file whole again, but for the bodies.
func (f *File) Draft() *Draft { return &Draft{*f, *f.Declared(), *f.Inits()} }

// DeclarationKind says which list of the Declarations is meant.
type DeclarationKind uint8

// The kinds, in the order of the lists.
const (
	OfPrototype DeclarationKind = iota
	OfGlobal
	OfRecord
	OfTypedef
	OfConstant
	DeclarationKinds // their number
)

// Offer is a declaration that another file may mean.
type Offer struct {
	Name Name
	// Digest sums up the declaration, positions aside. Only Offered sets it.
	Digest Name
	Index  int32 // in its list
	Kind   DeclarationKind
}

// All returns an Offer for each declaration.
func (d *Declarations) All() []Offer {
	all := make([]Offer, 0, len(d.Prototypes)+len(d.Globals)+len(d.Records)+len(d.Typedefs)+len(d.Constants))
	for i := range d.Prototypes {
		all = append(all, Offer{d.Prototypes[i].Name, 0, int32(i), OfPrototype})
	}
	for i := range d.Globals {
		all = append(all, Offer{d.Globals[i].Name, 0, int32(i), OfGlobal})
	}
	for i := range d.Records {
		all = append(all, Offer{d.Records[i].Name, 0, int32(i), OfRecord})
	}
	for i := range d.Typedefs {
		all = append(all, Offer{d.Typedefs[i].Name, 0, int32(i), OfTypedef})
	}
	for i := range d.Constants {
		all = append(all, Offer{d.Constants[i].Name, 0, int32(i), OfConstant})
	}
	return all
}

// Offered returns all of a header's declarations, and of any other file the globals that it defines for the linker.
func (d *Draft) Offered() (offers []Offer) {
	for _, offer := range d.All() {
		if d.Header || offer.Kind == OfGlobal && !d.Globals[offer.Index].Static && !d.Globals[offer.Index].Extern {
			offer.Digest = d.DigestOf(offer)
			offers = append(offers, offer)
		}
	}
	return offers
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

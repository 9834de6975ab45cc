package index

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"weak"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/input/source"
)

// ErrOutsideProject refuses a file that a symbolic link puts outside the root.
var ErrOutsideProject = errors.New("a link to a file outside the project")

// Index gives access to a project's files, from any goroutine. Each is lexed when first needed.
type Index struct {
	// Borrowed are the files that only the search of a folder finds. It is set before the first use.
	Borrowed map[string]bool

	fs       *source.FS
	root     string
	ids      map[string]int
	entries  []entry
	byBase   func() map[string][]string // by the base name in lower case
	realRoot func() (string, error)
	searches sync.Map // of search to *Match

	mutex    sync.Mutex
	listings map[string]*Listing
	folders  map[string]string // their real paths
}

type entry struct {
	mutex           sync.Mutex
	file            *File // unless it is huge
	huge            weak.Pointer[File]
	contents, iface uint64
}

// load needs the mutex, and so does store.
func (e *entry) load() *File { return cmp.Or(e.file, e.huge.Value()) }

func (e *entry) store(file *File) {
	if e.contents, e.iface = file.Contents, file.Interface; file.IsHuge() {
		e.huge = weak.Make(file)
	} else {
		e.file = file
	}
}

// Text is a file with its code.
type Text struct {
	*File
	Source *source.File
	Tokens []lex.Token
}

// New returns the index of the files, whose paths are slash-separated and relative to root.
func New(fs *source.FS, root string, files []string) *Index {
	x := &Index{
		fs: fs, root: root, ids: make(map[string]int, len(files)), entries: make([]entry, len(files)),
		listings: map[string]*Listing{}, folders: map[string]string{},
	}
	for i, file := range files {
		x.ids[file] = i
	}
	x.realRoot = sync.OnceValues(func() (string, error) { return fs.Resolve(root) })
	x.byBase = sync.OnceValue(func() map[string][]string {
		byBase := make(map[string][]string, len(files))
		for _, file := range files {
			base := BaseKey(file)
			byBase[base] = append(byBase[base], file)
		}
		return byBase
	})
	return x
}

// BaseKey is what all the files that an #include might mean have in common with its name.
func BaseKey(name string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(name), templateSuffix))
}

// Listing stands for the files that have one BaseKey.
type Listing struct {
	Base   string
	ID     int    // counts from 0, in no fixed order
	Digest uint64 // of their paths
}

// Listing returns the same for each call with one BaseKey.
func (x *Index) Listing(base string) *Listing {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	listing := x.listings[base]
	if listing == nil {
		listing = &Listing{Base: base, ID: len(x.listings), Digest: x.ListingDigest(base)}
		x.listings[base] = listing
	}
	return listing
}

// ListingDigest returns the Digest of a Listing.
func (x *Index) ListingDigest(base string) (digest uint64) {
	for _, file := range x.byBase()[base] {
		digest += xxhash.Sum64String(file) + uint64(lex.Bit(x.Borrowed[file]))
	}
	return digest
}

// Len returns the number of files.
func (x *Index) Len() int { return len(x.entries) }

// ID returns the place of file in the list that New was given.
func (x *Index) ID(file string) (id int, found bool) {
	id, found = x.ids[file]
	return id, found
}

// Has reports whether file is one of the project's.
func (x *Index) Has(file string) bool {
	_, found := x.ids[file]
	return found
}

// Absolute returns the path of file on this machine.
func (x *Index) Absolute(file string) string { return filepath.Join(x.root, filepath.FromSlash(file)) }

// OnDisk reports whether the file's text is what the disk holds.
func (x *Index) OnDisk(file string) bool { return x.fs.OnDisk(x.Absolute(file)) }

// Contained returns the path of file with no symbolic link in it, if that is within the project.
func (x *Index) Contained(file string) (string, error) {
	root, err := x.realRoot()
	if err != nil {
		return "", err
	}
	resolved, err := x.resolve(x.Absolute(file))
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(relative) {
		return "", ErrOutsideProject
	}
	return resolved, nil
}

// resolve looks at each folder's links only once.
func (x *Index) resolve(path string) (string, error) {
	if mode, err := x.fs.Type(path); err != nil || !mode.IsRegular() {
		return x.fs.Resolve(path)
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	dir := filepath.Dir(path)
	if x.folders[dir] == "" {
		resolved, err := x.fs.Resolve(dir)
		if err != nil {
			return "", err
		}
		x.folders[dir] = resolved
	}
	return filepath.Join(x.folders[dir], filepath.Base(path)), nil
}

// Source reads a file, and returns it with a hash of its contents.
func (x *Index) Source(file string) (*source.File, uint64, error) {
	resolved, err := x.Contained(file)
	if err != nil {
		return nil, 0, err
	}
	contents, err := x.fs.Read(resolved)
	if err != nil {
		return nil, 0, err
	}
	return contents, xxhash.Sum64(contents.Text), nil
}

// Read reads and lexes a file, into buffer if there is room. Of a Go file it reads the cgo preamble.
func (x *Index) Read(file string, lexer *lex.Lexer, buffer []lex.Token) (*Text, error) {
	e := &x.entries[x.ids[file]]
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return x.read(e, file, lexer, buffer)
}

func (x *Index) read(e *entry, file string, lexer *lex.Lexer, buffer []lex.Token) (*Text, error) {
	contents, digest, err := x.Source(file)
	if err != nil {
		return nil, err
	}
	code := contents.Text
	if path.Ext(file) == ".go" {
		code = cgoPreamble(code)
	} else if strings.HasSuffix(file, templateSuffix) {
		code = withoutSubstitutions(code)
	}
	tokens, err := lexer.Append(buffer[:0], code)
	if err != nil {
		return nil, err
	}
	known := e.load()
	text := &Text{File: known, Source: contents, Tokens: tokens}
	if known == nil || known.Contents != digest { // or it has been written since
		text.File = NewFile(file, tokens)
		text.ID, text.Contents = x.ids[file], digest
	}
	if known == nil {
		e.store(text.File)
	}
	return text, nil
}

// Digests returns the Contents and the Interface of a File, or zeros if it has not been read.
func (x *Index) Digests(id int) (contents, iface uint64) {
	e := &x.entries[id]
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.contents, e.iface
}

var tokenBuffers = sync.Pool{New: func() any { return new([]lex.Token) }}

// File returns what including file does, and the same for as long as any caller holds it. One that cannot be read does nothing.
func (x *Index) File(file string, lexer *lex.Lexer) *File {
	e := &x.entries[x.ids[file]]
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if known := e.load(); known != nil {
		return known
	}
	buffer := tokenBuffers.Get().(*[]lex.Token)
	defer tokenBuffers.Put(buffer)
	text, err := x.read(e, file, lexer, *buffer)
	if err != nil {
		e.store(&File{Path: file, ID: x.ids[file], Guarded: true})
		return e.file
	}
	*buffer = text.Tokens
	return text.File
}

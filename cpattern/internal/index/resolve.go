package index

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// Request is an #include, and all else that decides what it means.
type Request struct {
	Name     string // between the quotes or the angle brackets
	Angled   bool
	Includer string
	Platform string
	Dirs     SearchPath // to search first
}

// SearchPath is a compiler's include folders, in a form that can be compared.
type SearchPath struct{ quoted, all, late string }

const dirSeparator = "\x00"

// NewSearchPath takes the folders for names in quotes, those for all names, and those that come after the system's.
func NewSearchPath(quoted, all, late []string) SearchPath {
	return SearchPath{strings.Join(quoted, dirSeparator), strings.Join(all, dirSeparator), strings.Join(late, dirSeparator)}
}

// Match is what an #include may mean.
type Match struct {
	Listing *Listing // of the name: only its files can change the match
	// Files are equally good from the includer's point of view, and sorted.
	Files []string
	// Examined are the files whose contents were looked at.
	Examined []string

	// fromAfar is the nearest to any file that is in none of the tops, the folders at the root that hold the Files.
	fromAfar string
	tops     []string
}

// Nearest returns the file to use when compiling unit, or "" if the header is absent.
func (m *Match) Nearest(unit string) string {
	if top, _, isInFolder := strings.Cut(unit, "/"); isInFolder && m.fromAfar != "" && !slices.Contains(m.tops, top) {
		return m.fromAfar
	}
	best, bestCloseness := "", -1
	for _, file := range m.Files {
		if closeness := layout.Closeness(file, unit); closeness > bestCloseness {
			best, bestCloseness = file, closeness
		}
	}
	return best
}

// Resolve finds a header: beside the includer, then in the given folders, then as
// the nearest file whose path ends the same way. Letter case matters only as a tie-break.
func (x *Index) Resolve(r Request, lexer *lex.Lexer) *Match {
	if match, found := x.searches.Load(r); found {
		return match.(*Match)
	}
	match := x.search(r, lexer)
	if len(match.Files) > 1 {
		for _, file := range match.Files {
			top, _, _ := strings.Cut(file, "/")
			match.tops = append(match.tops, top)
		}
		match.tops, match.fromAfar = slices.Compact(match.tops), match.Nearest("")
	}
	x.searches.Store(r, match)
	return match
}

func (x *Index) search(r Request, lexer *lex.Lexer) *Match {
	name := path.Clean(strings.ReplaceAll(r.Name, `\`, "/"))
	match := &Match{Listing: x.Listing(BaseKey(name))}
	candidates := slices.DeleteFunc(slices.Clone(x.byBase()[match.Listing.Base]), func(file string) bool {
		return file == r.Includer && r.Angled
	})
	if len(candidates) == 0 || path.IsAbs(name) {
		return match
	}
	slices.Sort(candidates)
	listed := slices.DeleteFunc(slices.Clone(candidates), func(file string) bool { return x.Borrowed[file] })
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if match.Files = inFolders(r, name, candidates, same); match.Files != nil {
			return match
		}
		if match.Files = nearest(r.Includer, byEnding(r, name, listed, same)); match.Files != nil {
			return match
		}
	}
	if strings.Contains(name, "/") && !isSystemHeader(name) && !strings.HasPrefix(name, "sys/") {
		x.searchInstalled(r, name, listed, match, lexer)
	}
	if match.Files == nil {
		x.searchTemplates(r, name, listed, match, lexer)
	}
	return match
}

// searchInstalled looks for <project/x.h> under the name that it has before the build installs it.
func (x *Index) searchInstalled(r Request, name string, candidates []string, match *Match, lexer *lex.Lexer) {
	prefix, rest, _ := strings.Cut(name, "/")
	if strings.Contains(rest, "/") {
		match.Files = nearest(r.Includer, byEnding(r, rest, candidates, strings.EqualFold))
		return
	}
	// With only the base name to go by, it must be in an include folder, or have a guard that says so.
	match.Examined = byEnding(Request{Includer: r.Includer, Platform: r.Platform}, rest, candidates, strings.EqualFold)
	match.Files = nearest(r.Includer, slices.DeleteFunc(slices.Clone(match.Examined), func(file string) bool {
		guard := strings.ToUpper(strings.TrimLeft(x.File(file, lexer).Guard.String(), "_"))
		return !strings.HasPrefix(guard, strings.ToUpper(prefix)+"_") && (path.Base(path.Dir(file)) != "include" || prefix == "linux")
	}))
}

func inFolders(r Request, name string, candidates []string, same func(a, b string) bool) []string {
	var folders []string
	add := func(joined string) {
		if joined != "" {
			folders = append(folders, strings.Split(joined, dirSeparator)...)
		}
	}
	if !r.Angled {
		add(path.Dir(r.Includer))
		add(r.Dirs.quoted)
	}
	if add(r.Dirs.all); !isSystemHeader(name) {
		add(r.Dirs.late)
	}
	for _, folder := range folders {
		wanted := path.Join(folder, name)
		if i := slices.IndexFunc(candidates, func(file string) bool { return same(file, wanted) }); i >= 0 {
			return candidates[i : i+1]
		}
	}
	return nil
}

func byEnding(r Request, name string, candidates []string, same func(a, b string) bool) []string {
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	var found []string
	for _, file := range candidates {
		cut := len(file) - len(name)
		if cut < 0 || !same(file[cut:], name) || cut > 0 && file[cut-1] != '/' || file == r.Includer {
			continue
		}
		folder := file[:cut]
		if r.Angled && isSystemHeader(name) && !overridesSystem(folder, r.Includer) {
			continue
		}
		// What the name itself says, as in "windows/io.h", was asked for.
		if layout.Serves(folder, r.Includer, r.Platform) {
			found = append(found, file)
		}
	}
	return found
}

// overridesSystem reports whether a string.h in folder may be what <string.h> means to includer.
func overridesSystem(folder, includer string) bool {
	parent, name := path.Split(path.Clean("/" + folder))
	return folder == "" || slices.Contains([]string{"include", "includes", "inc"}, name) && strings.HasPrefix("/"+includer, parent)
}

func nearest(includer string, files []string) []string {
	var best []string
	bestCloseness := -1
	for _, file := range files {
		switch closeness := layout.Closeness(file, includer); {
		case closeness > bestCloseness:
			best, bestCloseness = []string{file}, closeness
		case closeness == bestCloseness:
			best = append(best, file)
		}
	}
	return best
}

var systemHeaders = sync.OnceValue(func() map[string]bool {
	headers := map[string]bool{}
	for name := range strings.FieldsSeq(`net/ netinet/ arpa/ alloca assert byteswap complex ctype dirent dlfcn elf endian err
		errno error fcntl features float fnmatch getopt glob grp iconv ifaddrs inttypes libgen limits link locale malloc
		math memory netdb poll pthread pwd regex sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool
		stddef stdint stdio stdlib string strings syscall syslog termios threads time unistd utime wchar wctype
		conio direct io process share windows sys/cdefs sys/epoll sys/event sys/eventfd sys/file sys/ioctl sys/mman sys/mount
		sys/param sys/poll sys/queue sys/resource sys/select sys/socket sys/stat sys/syscall sys/sysctl sys/time sys/types
		sys/uio sys/un sys/utsname sys/wait`) {
		headers[name] = true
	}
	return headers
})

func isSystemHeader(name string) bool {
	return systemHeaders()[strings.TrimSuffix(name, ".h")] || systemHeaders()[name[:strings.IndexByte(name, '/')+1]]
}

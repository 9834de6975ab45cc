// Package layout tells from paths alone which files of a project belong together.
// Paths are slash-separated and relative to the project's root.
package layout

import (
	"path"
	"strings"
)

// DefaultPlatform is assumed when none is configured.
const DefaultPlatform = "linux"

const (
	forTests = "test" // stands beside the platforms, as a purpose that a file can have
	unix     = "unix" // any platform but Windows
	bsd      = "bsd"
)

var purposes = map[string]string{
	"linux": "linux", "unix": unix, "posix": unix, "bsd": bsd,
	"windows": "windows", "win": "windows", "win32": "windows", "win64": "windows", "w32": "windows",
	"winnt": "windows", "wince": "windows", "msvc": "windows", "mingw": "windows", "mingw32": "windows",
	"darwin": "darwin", "osx": "darwin", "macos": "darwin", "macosx": "darwin",
	"freebsd": "freebsd", "netbsd": "netbsd", "openbsd": "openbsd", "dragonfly": "dragonfly",
	"solaris": "solaris", "sunos": "solaris", "aix": "aix", "hpux": "hpux", "haiku": "haiku",
	"cygwin": "cygwin", "android": "android", "vms": "vms", "os400": "os400", "os390": "os390", "zos": "os390",
	"os2": "os2", "msdos": "msdos", "amiga": "amiga", "vxworks": "vxworks", "qnx": "qnx", "plan9": "plan9",

	"test": forTests, "tests": forTests, "testing": forTests, "testsuite": forTests, "testdata": forTests,
	"unittest": forTests, "unittests": forTests, "gtest": forTests, "fuzz": forTests, "fuzzers": forTests, "fuzzing": forTests,
	"mock": forTests, "mocks": forTests, "fake": forTests, "fakes": forTests, "stubs": forTests, "coverity": forTests,
}

// purposeOf returns the platform, or forTests, that a folder or file name stands for:
// as a whole, or by its first or last word.
func purposeOf(name string, isFile bool) string {
	if isFile {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.ToLower(name)
	if !isFile && (strings.HasSuffix(name, "bsd-compat") || strings.HasSuffix(name, "bsd_compat")) {
		return "" // it brings a BSD's functions to the other platforms
	}
	first := strings.IndexAny(name, "_-.")
	if first < 0 {
		if isFile && name == "win" { // as likely a window
			return ""
		}
		return purposes[name]
	}
	for _, word := range [...]string{name[strings.LastIndexAny(name, "_-.")+1:], name[:first]} {
		if purpose := purposes[word]; purpose != "" && (word != "win" || isFile && !strings.HasPrefix(name, "win")) {
			return purpose
		}
	}
	return ""
}

// restrictions calls visit for each part of file that has a purpose, with the folder that the
// purpose is confined to. It stops when visit returns false.
func restrictions(file string, visit func(purpose, folder string, isFile bool) bool) {
	for start := 0; ; {
		length := strings.IndexByte(file[start:], '/')
		if length < 0 {
			if purpose := purposeOf(file[start:], true); purpose != "" {
				visit(purpose, file[:start], true)
			}
			return
		}
		end := start + length
		if purpose := purposeOf(file[start:end], false); purpose != "" && !visit(purpose, file[:end+1], false) {
			return
		}
		start = end + 1
	}
}

func runsOn(purpose, platform string) bool {
	switch purpose {
	case platform:
		return true
	case unix:
		return platform != "windows"
	case bsd:
		return platform == "darwin" || platform == "dragonfly" || strings.HasSuffix(platform, bsd)
	case "linux":
		return platform == "android"
	}
	return false
}

// Platform returns the platform that file is written for: the configured one, unless its path names another.
func Platform(file, configured string) string {
	if configured == "" {
		configured = DefaultPlatform
	}
	platform := configured
	restrictions(file, func(purpose, _ string, _ bool) bool {
		if purpose != forTests && !runsOn(purpose, platform) {
			platform = purpose
		}
		return true
	})
	switch platform {
	case unix:
		return DefaultPlatform
	case bsd:
		return "freebsd"
	}
	return platform
}

// IsTest reports whether file is a test, a mock or a fuzzer.
func IsTest(file string) bool {
	found := false
	restrictions(file, func(purpose, _ string, _ bool) bool {
		found = purpose == forTests
		return !found
	})
	return found
}

// MayBeTest also holds for a name that only ends as a test's does, and for two top folders, which is too little to keep a file from serving others.
func MayBeTest(file string) bool {
	return IsTest(file) || strings.HasSuffix(file, "test.c") || strings.HasPrefix(file, "t/") || strings.HasPrefix(file, "testcases/")
}

// Serves reports whether the headers and definitions of provider are meant for the code in user.
// Those of a platform serve only code for that platform. Those in a folder of tests or mocks
// serve only that folder, and a file named as a test serves only other tests.
func Serves(provider, user, platform string) bool {
	serves := true
	restrictions(provider, func(purpose, folder string, isFile bool) bool {
		switch {
		case purpose != forTests:
			serves = runsOn(purpose, Platform(user, platform))
		case isFile:
			serves = IsTest(user)
		default:
			serves = strings.HasPrefix(user, folder)
		}
		// Within a folder of tests, what matters is that both are in it.
		return serves && purpose != forTests
	})
	return serves || provider == user
}

// Closeness is higher the nearer two files are: first by the folders that they share,
// then by how few further folders lie between them. A file is nearest to itself.
func Closeness(a, b string) int {
	const sharedWeight = 64
	shared, rest := 0, 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared, rest = shared+1, i+1
		}
	}
	closeness := (shared+1)*sharedWeight - 1
	if a == b {
		return closeness + 1
	}
	return closeness - min(strings.Count(a[rest:], "/")+strings.Count(b[rest:], "/"), sharedWeight-2)
}

// IsCommon reports whether a file serves all others: its path names no platform and no test.
func IsCommon(file string) bool {
	common := true
	restrictions(file, func(string, string, bool) bool {
		common = false
		return false
	})
	return common
}

// IsHeaderOf reports whether a header has the name of a source file.
func IsHeaderOf(header, source string) bool {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	return stem(header) == stem(source)
}

package names

import (
	"slices"
	"strings"
	"unicode"
)

// GoWords is a list of words in lower case.
type GoWords []string

// In reports whether one of the words is part of a name.
func (list GoWords) In(name string) bool {
	return slices.ContainsFunc(SplitGo(name), func(word string) bool { return slices.Contains(list, word) })
}

// Starts reports whether one of the words is the first of a name.
func (list GoWords) Starts(name string) bool {
	parts := SplitGo(name)
	return len(parts) > 0 && slices.Contains(list, parts[0])
}

// Ends reports whether one of the words is the last of a name.
func (list GoWords) Ends(name string) bool {
	parts := SplitGo(name)
	return len(parts) > 0 && slices.Contains(list, parts[len(parts)-1])
}

func goWords(text string) GoWords { return strings.Fields(text) }

// SplitGo splits an identifier at changes of case and at all that is no letter, and lowers it.
func SplitGo(name string) []string {
	var parts []string
	letters := []rune(name)
	start := 0
	for i := 0; i <= len(letters); i++ {
		separator := i == len(letters) || !unicode.IsLetter(letters[i])
		hump := !separator && i > start && unicode.IsUpper(letters[i]) &&
			(unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
		if (separator || hump) && i > start {
			parts = append(parts, strings.ToLower(string(letters[start:i])))
		}
		if separator {
			start = i + 1
		} else if hump {
			start = i
		}
	}
	return parts
}

// IsGoClose reports whether a function's name says that it ends something. The name only
// chooses where to look: what is closed always comes from a body or a model.
func IsGoClose(name string) bool {
	for _, verb := range [...]string{"close", "release", "free", "destroy", "dispose", "shutdown", "finalize", "commit", "rollback", "discard", "unmap"} {
		if len(name) >= len(verb) && strings.EqualFold(name[:len(verb)], verb) {
			return len(name) == len(verb) || !unicode.IsLower(rune(name[len(verb)]))
		}
	}
	return false
}

// IsGoFatal covers loggers and test frameworks, which end the program behind an interface or a hook.
func IsGoFatal(name string) bool {
	return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic") || name == "FailNow" || name == "Exit" || name == "Exitf"
}

// IsGoFatalAssertion reports whether a function of a package, both by name, ends the test if its error is set.
func IsGoFatalAssertion(pkg, name string) bool {
	return (pkg == "require" || pkg == "must") && strings.HasPrefix(name, "NoError") || pkg == "assert" && name == "NilError"
}

// IsGoCloseNotice reports whether a method is named like a hook that runs after a close, such as OnClose or ConnClosed.
func IsGoCloseNotice(name string) bool {
	return goHasClosed.Ends(name) || goClosing.Ends(name) && goAfterwards.In(name) && !goBeforehand.In(name)
}

// IsGoLog reports whether a function is named like one that only writes a message.
func IsGoLog(name string) bool {
	return slices.ContainsFunc([]string{"Log", "Print", "Debug", "Info", "Warn", "Error", "Trace"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// IsGoPreparation reports whether a method checks or sets up a handle, and leaves its work still to be done.
func IsGoPreparation(method string) bool {
	return method == "Stat" || strings.HasPrefix(method, "Ping") || strings.HasPrefix(method, "SetMax") || strings.HasPrefix(method, "SetConn")
}

// IsGoDescriptor reports whether a system call's parameter is named like a descriptor.
func IsGoDescriptor(name string) bool {
	return strings.HasSuffix(name, "fd") || name == "s" || name == "handle"
}

// IsGoSetter reports whether a function is named like one that only stores its argument.
func IsGoSetter(name string) bool { return strings.HasPrefix(name, "Set") }

// IsGoHookSetter reports whether a function is the runtime's way to set a hook, or is named like a wrapper of it.
func IsGoHookSetter(name string) bool {
	return strings.HasSuffix(name, "SetFinalizer") || name == "AddCleanup"
}

// IsGoTestImport reports whether a file that imports a path is test code.
func IsGoTestImport(path string) bool {
	return path == "testing" || strings.Contains(path, "/testify/") || strings.Contains(path, "/check.v1") || strings.Contains(path, "/gomega")
}

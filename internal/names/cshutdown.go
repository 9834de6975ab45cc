package names

import (
	"slices"
	"strings"
)

var cShutdownVerbs = strings.Fields(`fini finish finalize finalise cleanup clean shutdown deinit deinitialize uninit uninitialize teardown exit atexit quit
	term terminate stop close free destroy destruct destructor destructors dtor release unload done end dispose`)

// IsCShutdown reports whether a function is named as one that ends a program, a library or a part of one for good.
func IsCShutdown(name string) bool {
	words := SplitC(name)
	for i, word := range words {
		if word == "end" && i > 0 && i < len(words)-1 {
			continue // a noun, as in section_end_handler
		}
		if slices.Contains(cShutdownVerbs, word) || word == "down" && i > 0 && (words[i-1] == "shut" || words[i-1] == "tear") {
			return true
		}
	}
	return false
}

// CWake is an occasion on which a library calls back the functions that it was given.
type CWake uint8

// The occasions.
const (
	NoWake CWake = iota
	OnEvent
	OnLog
)

var cLibraryEndings = strings.Fields("cleanup quit terminate finalize shutdown deinit fini exit")

// CWakes returns the callbacks that a library's function is named as if it ran: those of an event loop, or the logger as the library ends.
func CWakes(words []string) CWake {
	switch last := words[len(words)-1]; {
	case slices.Contains([]string{"iteration", "iterate", "dispatch", "run", "loop"}, last):
		return OnEvent
	case slices.Contains([]string{"exit", "fini", "shutdown", "deinit", "finalize", "terminate"}, last):
		return OnLog
	}
	return NoWake
}

var cEventWords = strings.Fields("timeout timer idle watch source signal event io poll async")

// CTakesCallback returns when a library is likely to call the function that this one of its own is given.
func CTakesCallback(words []string) CWake {
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return word == "log" || word == "logger" || word == "logging" }):
		return OnLog
	case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(cEventWords, word) }):
		return OnEvent
	}
	return NoWake
}

// EndsCLibrary reports whether a function without arguments is named as the end of its whole library.
func EndsCLibrary(words []string) bool {
	return slices.Contains(cLibraryEndings, words[len(words)-1]) &&
		(len(words) == 2 || len(words) == 3 && slices.Contains([]string{"global", "lib", "library"}, words[1]))
}

var (
	cStartVerbs    = strings.Fields("init initialize startup setup start")
	cRenewalVerbs  = strings.Fields("construct constructor constructors reinit reset clear load zero")
	cRecordEndings = strings.Fields("destroy destruct destructor destructors fini deinit uninit")
)

// StartsCLibrary reports whether a function is named as one that may start its library again.
func StartsCLibrary(name string) bool {
	return hasCWord(name, cStartVerbs...)
}

// VisitsEach reports whether a function is named as one that calls the function which it is given, before it returns.
func VisitsEach(name string) bool {
	return hasCWord(name, "foreach", "each", "walk", "twalk", "tdestroy")
}

// DestroysCRecord reports whether a function is named as one after which its argument cannot be used, unlike one that only empties it.
func DestroysCRecord(name string) bool {
	return hasCWord(name, cRecordEndings...)
}

// SetsUpC reports whether a function is named as one that may make a record usable again.
func SetsUpC(name string) bool {
	return StartsCLibrary(name) || IsCCreator(SplitC(name)) || hasCWord(name, cRenewalVerbs...)
}

// CRoles are the parts that a name suggests for a function in shutdown code.
type CRoles uint16

// The roles.
const (
	RoleTearsDown CRoles = 1 << iota
	RoleFrees            // its argument is gone afterwards
	RoleEndsInPlace
	RoleSetsUp
	RoleStarts
	RoleRuns  // it is the work of the program
	RoleJoins // it waits for a thread to end
	RoleCounts
	RoleOnlyLooks // it need not read through a pointer
	RoleListEnd   // of a field or a variable
)

// Has reports whether any of the roles is among r.
func (r CRoles) Has(roles CRoles) bool { return r&roles != 0 }

var cRoleWords = func() map[string]CRoles {
	table := map[string]CRoles{}
	for roles, words := range map[CRoles][]string{
		RoleTearsDown:   slices.Concat(cShutdownVerbs, cHintWords[HintDestructor], []string{"down", "unwrap"}),
		RoleFrees:       {"destroy"},
		RoleEndsInPlace: cRecordEndings,
		RoleSetsUp:      slices.Concat(cStartVerbs, cCreationVerbs, cRenewalVerbs),
		RoleStarts:      cStartVerbs,
		RoleRuns:        strings.Fields("run loop mainloop main dispatch serve"),
		RoleJoins:       {"join"},
		RoleCounts:      cHintWords[HintDecrement],
		RoleOnlyLooks:   slices.Concat(cHintWords[HintLogs], []string{"likely", "unlikely", "expect"}),
		RoleListEnd:     strings.Fields("first last head tail top root front back list slist next prev parent"),
	} {
		for _, word := range words {
			table[word] |= roles
		}
	}
	return table
}()

// CRolesIn returns what the name suggests.
func CRolesIn(name string) (roles CRoles) {
	for _, word := range SplitC(name) {
		own := cRoleWords[word]
		if strings.HasSuffix(word, "free") {
			own |= RoleFrees | RoleTearsDown
		}
		// Of two verbs, the first is more likely a part of a noun, as in free_list_new.
		if slices.Contains(cCreationVerbs, word) || word == "get" {
			roles &^= RoleTearsDown | RoleFrees | RoleEndsInPlace
		}
		// What frees the children of an object leaves the object.
		if word == "children" || word == "contents" || word == "members" {
			roles &^= RoleFrees
		}
		roles |= own
	}
	if IsMacroLike(name) {
		roles |= RoleOnlyLooks
	}
	return roles
}

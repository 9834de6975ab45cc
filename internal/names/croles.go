package names

import (
	"slices"
	"strings"
)

// CRole is what a function's name says that it does with resources and locks.
type CRole uint8

// The roles.
const (
	RoleCreates CRole = 1 << iota
	RoleOpens         // a number that it returns may be a descriptor
	RoleAccesses
	RoleResizes
	RoleReleases
	RoleLocks
	RoleUnlocks
)

// Has reports whether any of the roles is among r.
func (r CRole) Has(roles CRole) bool { return r&roles != 0 }

var (
	cLockNouns   = strings.Fields("lock rwlock spinlock mutex mtx futex critical")
	cLockVerbs   = strings.Fields("lock rdlock wrlock rlock wlock trylock tryrdlock trywrlock timedlock timedrdlock timedwrlock clocklock")
	cUnlockVerbs = strings.Fields("unlock rdunlock wrunlock runlock wunlock")
	cTakeVerbs   = strings.Fields("get acquire take enter obtain grab")
	cGiveVerbs   = strings.Fields("release leave put give exit drop")
	cLockModes   = strings.Fields("read write reader writer shared exclusive try")
	// cLockChores are done to a lock without taking or releasing it.
	cLockChores = strings.Fields("init initialize new create alloc free destroy dealloc delete clear is has held assert check no without with unlocked locked")
	cEndVerbs   = strings.Fields("free destroy release close fini cleanup delete dispose unref decref deinit dealloc")
)

// CRoleOf returns what the name says.
func CRoleOf(name string) (role CRole) {
	words := SplitC(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case has(cLockChores...):
	case has(cUnlockVerbs...), has(cLockNouns...) && has(cGiveVerbs...):
		return RoleUnlocks
	case has(cLockVerbs...), has(cLockNouns...) && has(cTakeVerbs...):
		return RoleLocks
	}
	if hasCWordEnding(name, "realloc", "reallocarray") {
		return RoleResizes | RoleCreates
	}
	if has(cEndVerbs...) || hasCWordEnding(name, "free") || len(words) > 0 && words[len(words)-1] == "put" {
		return RoleReleases
	}
	if has("open", "socket", "accept") {
		role |= RoleOpens | RoleCreates
	}
	if IsCCreator(words) || has("allocate", "clone", "asprintf") {
		role |= RoleCreates
	}
	if IsCAccessor(words) || has("search", "peek", "top", "head", "tail", "last", "entry", "at", "data", "value") {
		role |= RoleAccesses
	}
	return role
}

// CLockStem returns what the names of a function that locks and of the one that unlocks have in common.
func CLockStem(name string) string {
	ofLocking := slices.Concat(cLockNouns, cLockVerbs, cUnlockVerbs, cTakeVerbs, cGiveVerbs, cLockModes)
	return strings.Join(slices.DeleteFunc(SplitC(name), func(word string) bool { return slices.Contains(ofLocking, word) }), "_")
}

package names

import (
	"slices"
	"strings"
)

var cAccessorVerbs = strings.Fields("get set add append insert find lookup next first print log write read copy to is has cast")

// IsCAccessor reports whether a function is named as one that reads or changes an object which lives on.
func IsCAccessor(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(cAccessorVerbs, word) })
}

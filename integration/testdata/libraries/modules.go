// Package libraries pins the modules that have built-in models. The folders beside it are buggy and correct twins.
package libraries

import _ "golang.org/x/sys/unix"

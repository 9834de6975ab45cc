//go:build unix

package ircache

import "golang.org/x/sys/unix"

// stampOf includes the time of the last change of any kind, which no program can set back.
func stampOf(path string) (stamp, bool) {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return stamp{}, false
	}
	return stamp{size: info.Size, modified: info.Mtim.Nano(), changed: info.Ctim.Nano(), inode: info.Ino}, true
}

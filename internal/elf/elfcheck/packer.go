package elfcheck

import (
	"bytes"

	"github.com/teardownlint/teardown/internal/elf/elffile"
)

// blamePacker replaces the guessed reason when the file carries a packer's mark.
func blamePacker(file *elffile.File, d defect) *defect {
	if hasUPXMark(file) {
		d.reason = "it carries the mark of the UPX packer, which is the likely cause"
		d.advice = "Ship it without UPX: `upx -d` restores the original, and a wheel or zip is compressed anyway."
	}
	return &d
}

// hasUPXMark looks near the two ends, where UPX writes its headers. In all of a large
// file, four bytes would too often turn up by chance.
func hasUPXMark(file *elffile.File) bool {
	window := min(file.Size, 1<<20)
	mark := []byte("UPX!")
	return bytes.Contains(file.Bytes(0, window), mark) || bytes.Contains(file.Bytes(file.Size-window, window), mark)
}

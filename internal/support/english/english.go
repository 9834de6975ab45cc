// Package english words what messages of every layer share.
package english

import "strconv"

// Count writes a number with its noun, as in "1 file" and "1,200 files".
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

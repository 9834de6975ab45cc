package godriver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// buildInputs are the endings of the files that go list and cgo read.
var buildInputs = strings.Fields(".go .mod .sum .work .c .h .inc .inl .def .cc .cpp .cxx .hh .hpp .hxx .m .s .S")

// writeOverlay tells the go command, through files in dir, of the text that is not on disk. It returns the file for -overlay.
func writeOverlay(dir string, options Options) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, name := range options.FS.Changed() {
		if !slices.Contains(buildInputs, filepath.Ext(name)) && filepath.Base(name) != "modules.txt" {
			continue
		}
		overlay.Replace[name] = ""
		if text, err := options.FS.ReadFile(name); err == nil {
			overlay.Replace[name] = filepath.Join(dir, strconv.Itoa(i)+filepath.Ext(name))
			if err := os.WriteFile(overlay.Replace[name], text, 0o600); err != nil {
				return "", err
			}
		}
	}
	for _, name := range options.Hidden {
		overlay.Replace[name] = ""
	}
	encoded, _ := json.Marshal(overlay) // plain data cannot fail
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, encoded, 0o600)
}

// readFile has no limit on the size of what is on disk: generated Go can be very large.
func (o *Options) readFile(name string) ([]byte, error) {
	if o.FS.OnDisk(name) {
		return os.ReadFile(name)
	}
	return o.FS.ReadFile(name)
}

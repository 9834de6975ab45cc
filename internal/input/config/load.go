package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/source"
)

const maxFileSize = 1 << 20

// FileName is the usual name of a config.
const FileName = ".teardown.yml"

var fileNames = []string{FileName, ".teardown.yaml"}

// In returns the path of the config file in dir, or "" if there is none.
func In(dir string) string {
	for _, name := range fileNames {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Find returns the path of the nearest config file from dir upward, going no
// further than the root of a git repository, or "" if there is none.
func Find(dir string) string {
	for {
		if path := In(dir); path != "" {
			return path
		}
		parent := filepath.Dir(dir)
		if parent == dir || git.IsRoot(dir) {
			return ""
		}
		dir = parent
	}
}

// Load reads a config file. The empty path gives the defaults.
func Load(path string) (*Config, error) {
	if path == "" {
		return Default(), nil
	}
	file, err := source.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config %s: %w", path, err)
	}
	config, err := parse(path, file.Text)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	config.Path = filepath.Join(folder, filepath.Base(absolute))
	return config, err
}

func parse(name string, text []byte) (*Config, error) {
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: a config may not be larger than %d MiB", name, maxFileSize>>20)
	}
	config := Default()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return config, nil
	} else if err != nil {
		return nil, locate(name, err)
	}
	if err := decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
		return nil, fmt.Errorf("%s:%d: a config is one YAML document, and this is a second", name, second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, locate(name, err)
	}
	root := document.Content[0]
	checker := checker{budget: maxNodes}
	if err := checker.check(root, reflect.TypeFor[Config](), "the config"); err != nil {
		return nil, locate(name, err)
	}
	if err := root.Decode(config); err != nil {
		return nil, locate(name, err)
	}
	if err := config.checkPatterns(root); err != nil {
		return nil, locate(name, err)
	}
	if config.External == nil { // a key with no value, as when its items are commented out
		config.External = Default().External
	}
	return config, nil
}

// locate turns "yaml: line 3: ..." into "name:3: ...", which editors can jump to.
func locate(name string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = mismatch.Errors[0]
	}
	if strings.Contains(message, "unknown anchor") || strings.Contains(message, "expected alphabetic or numeric") {
		message += `; a value that starts with * needs quotes, as in "*arg1" and "*.pb.go"`
	}
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s", name, rest)
	}
	return fmt.Errorf("%s: %s", name, message)
}

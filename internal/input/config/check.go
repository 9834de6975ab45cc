package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/internal/support/suggest"
)

// maxNodes bounds the document with its aliases expanded.
const maxNodes = 100_000

// checker compares a YAML tree with the Go type that it will be decoded into.
// The decoder's own strict mode offers no nearest name, and gives no line for a bad value.
type checker struct {
	budget int
}

type validator interface{ Validate() error }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// check validates node, which messages call what.
func (c *checker) check(node *yaml.Node, goType reflect.Type, what string) error {
	if c.budget--; c.budget < 0 {
		return errorAt(node, "the config has more than %d values once its aliases are expanded", maxNodes)
	}
	if node.Kind == yaml.AliasNode {
		return c.check(node.Alias, goType, what)
	}
	if isNull(node) {
		return nil
	}
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	var err error
	switch goType.Kind() {
	case reflect.Struct, reflect.Map:
		err = c.checkMapping(node, goType, what)
	case reflect.Slice:
		err = c.checkList(node, goType, what)
	default:
		if node.Kind != yaml.ScalarNode || node.Decode(reflect.New(goType).Interface()) != nil {
			err = errorAt(node, "%s must be %s", what, describeScalar(goType))
		}
	}
	if err != nil {
		return err
	}
	if value, ok := reflect.New(goType).Interface().(validator); ok {
		if err := node.Decode(value); err != nil {
			return err
		}
		if err := value.Validate(); err != nil {
			return errorAt(node, "%w", err)
		}
	}
	return nil
}

func describeScalar(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a single value"
	default:
		return "a number"
	}
}

func (c *checker) checkList(node *yaml.Node, goType reflect.Type, what string) error {
	if node.Kind != yaml.SequenceNode {
		return errorAt(node, "%s must be a list, such as [a, b]", what)
	}
	for _, item := range node.Content {
		if isNull(item) {
			return errorAt(item, "%s has an empty item", what)
		}
		if err := c.check(item, goType.Elem(), "an item of "+what); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkMapping(node *yaml.Node, goType reflect.Type, what string) error {
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "%s must be a mapping of keys to values", what)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		valueType, err := c.checkKey(key, goType)
		if err == nil {
			err = c.check(value, valueType, fmt.Sprintf("%q", key.Value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkKey returns the type of the value under key.
func (c *checker) checkKey(key *yaml.Node, goType reflect.Type) (reflect.Type, error) {
	if goType.Kind() == reflect.Map {
		return goType.Elem(), c.check(key, goType.Key(), "a key")
	}
	var names []string
	for name, field := range keys(goType) {
		if name == key.Value {
			return field.Type, nil
		}
		names = append(names, name)
	}
	return nil, errorAt(key, "%w", suggest.Check("key", key.Value, names))
}

// keys yields the YAML keys of a struct.
func keys(goType reflect.Type) func(func(string, reflect.StructField) bool) {
	return func(yield func(string, reflect.StructField) bool) {
		for field := range goType.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if name != "" && name != "-" && !yield(name, field) {
				return
			}
		}
	}
}

package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// checkPatterns gives the C patterns their lines, and checks their ids against each other and the rules' settings.
func (c *Config) checkPatterns(root *yaml.Node) error {
	names := c.RuleNames()
	for i, node := range valueOf(valueOf(root, "c"), "patterns").Content {
		pattern := &c.C.Patterns[i]
		pattern.Line = valueOf(node, "match").Line
		if slices.Index(names, rules.PatternPrefix+pattern.ID) != len(names)-len(c.C.Patterns)+i {
			return errorAt(node, "an earlier pattern has the id %s too", pattern.ID)
		}
	}
	for pair := range slices.Chunk(valueOf(root, "rules").Content, 2) {
		if name := pair[0].Value; rules.IsPattern(name) {
			if err := suggest.Check("rule", name, names); err != nil {
				return errorAt(pair[0], "%w", err)
			}
		}
	}
	return nil
}

// valueOf returns what a mapping has under a key, or an empty node.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(unalias(mapping).Content, 2) {
		if pair[0].Value == key {
			return unalias(pair[1])
		}
	}
	return &yaml.Node{}
}

func unalias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

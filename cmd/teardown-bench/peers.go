//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (p *plan) addBareParse(cold *job) (*job, error) {
	if !p.opts.hasPeer("parse") {
		return nil, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	list := filepath.Join(p.scratch, "parse.list")
	parse := p.add(&job{name: "bare parse", command: []string{self, bareParseFlag, list}})
	p.compare(cold, parse)
	return parse, writeList(list, p.tree.files)
}

func (p *plan) addCppcheck(cold *job) error {
	if !p.opts.hasPeer("cppcheck") {
		return nil
	}
	all, sample := p.tree.everyNth(".c", 1), p.tree.everyNth(".c", p.opts.sample)
	if countLines(sample) == 0 {
		return errors.New("there are no .c files for cppcheck")
	}
	list := filepath.Join(p.scratch, "cppcheck.list")
	j := &job{name: "cppcheck", command: []string{"cppcheck", "--quiet", "--language=c", "--enable=warning", "--library=posix", "--template={file}:{line}: {id}", "--file-list=" + list}}
	if p.opts.sample > 1 {
		j.name += " (estimated)"
		j.timeScale = float64(countLines(all)) / float64(countLines(sample))
		p.notes = append(p.notes, fmt.Sprintf("cppcheck: run on %d of %d .c files, and its times multiplied by %.1f", len(sample), len(all), j.timeScale))
	}
	p.compare(p.add(j), cold)
	return writeList(list, sample)
}

// One rule, for the simplest bug that teardown finds.
const doubleFreeRule = `@@
expression pointer, other;
@@
  free(pointer);
  ... when != pointer = other
* free(pointer);
`

func (p *plan) addSpatch(cold *job) error {
	if !p.opts.hasPeer("spatch") {
		return nil
	}
	rule := filepath.Join(p.scratch, "double-free.cocci")
	command := []string{"spatch", "--very-quiet", "--no-includes", "--timeout", "60", "--sp-file", rule, "--dir", "."}
	p.compare(p.add(&job{name: "spatch with one rule", command: command}), cold)
	return os.WriteFile(rule, []byte(doubleFreeRule), 0o644)
}

func (p *plan) addStaticcheck(cold *job) {
	if p.opts.hasPeer("staticcheck") {
		j := &job{name: "staticcheck cold", command: append([]string{"staticcheck"}, p.opts.packages...), maxStatus: 1, warmUp: true}
		p.compare(cold, p.withCache(j, "STATICCHECK_CACHE", false))
	}
}

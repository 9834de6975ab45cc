package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/elf/elfcheck"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/support/atomicfile"
)

// destination is a file that a flag asks to write.
type destination struct{ flag, path string }

func (f *rootFlags) destinations() []destination {
	all := []destination{
		{"--sarif-file", f.sarifFile}, {"--write-baseline", f.writeBaseline}, {"--cpuprofile", f.cpuProfile}, {"--memprofile", f.memProfile},
	}
	if !f.toStdout() && (f.format != "sarif" || f.output != f.sarifFile) { // the same report twice loses nothing
		all = slices.Insert(all, 0, destination{"--output", f.output})
	}
	return slices.DeleteFunc(all, func(d destination) bool { return d.path == "" || atomicfile.IsStream(d.path) })
}

// refuseOverwrites catches a forgotten value, as in `--write-baseline a.c b.c`, before it costs a file.
func (f *rootFlags) refuseOverwrites(ctx context.Context, projects []*project.Project) error {
	flagOf := map[string]string{}
	for _, d := range f.destinations() {
		path := resolved(d.path)
		if other := flagOf[path]; other != "" {
			return fmt.Errorf("%s and %s would both write %s", other, d.flag, d.path)
		}
		flagOf[path] = d.flag
		if what := f.worthKeeping(ctx, d, projects); what != "" {
			return fmt.Errorf("%s would overwrite %s, which is %s; give the flag a file of its own", d.flag, d.path, what)
		}
	}
	return nil
}

// resolved returns one name for a file, which need not exist.
func resolved(path string) string {
	dir, name := filepath.Split(path)
	if !filepath.IsAbs(dir) {
		working, _ := os.Getwd() // without it, no target has been found
		dir = working + string(filepath.Separator) + dir
	}
	return project.Real(filepath.Join(project.Real(dir), name))
}

// worthKeeping says what a file is, or returns "" if it may be replaced.
func (f *rootFlags) worthKeeping(ctx context.Context, d destination, projects []*project.Project) string {
	info, err := os.Stat(d.path)
	if err != nil || info.Size() == 0 {
		return ""
	}
	is := func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(info, other)
	}
	switch {
	case is(f.baseline) && d.flag != "--write-baseline":
		return "the baseline"
	case is(f.config):
		return "the config"
	case isConfigName(d.path), isConfigName(resolved(d.path)): // an empty compilation database reads as an empty report
		return "a config"
	case isReport(d.path):
		return ""
	case elfcheck.Handles(d.path):
		return "a built file"
	}
	for _, name := range []string{d.path, resolved(d.path)} {
		if kind := kindByName(name); kind != "" {
			return kind
		}
	}
	for _, p := range projects {
		if slices.ContainsFunc(p.Targets, func(t project.Target) bool { return is(t.Path) }) {
			return "a target"
		}
		if what := useIn(ctx, p, resolved(d.path), is); what != "" {
			return what
		}
	}
	return ""
}

// reportStart matches how text, annotations, a patch, a profile, SARIF, JSON, a baseline, GitLab's report and the page begin.
var reportStart = regexp.MustCompile(`^(?:/?[^/*#\s].*: (?:error|warning|note): .*\[[a-z/-]+\]` +
	`|::(?:error|warning|notice) |--- "?a/|\x1f|\{\s*"(?:version|\$schema|runs)":` +
	`|\[\s*(?:\]\s*$|\{\s*"description":)|<!doctype html>(?s:.{0,200})"generator" content="teardown )`)

var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func isReport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	const longestFirstLine = 4096
	start, _ := io.ReadAll(io.LimitReader(file, longestFirstLine)) // what cannot be read is no report
	return reportStart.Match(colours.ReplaceAll(start, nil))
}

var (
	sourceExtensions = strings.Fields(`.c .h .inl .inc .def .tbl .tmpl .i .in .go .s .asm .y .l .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .tcc .ipp
		.m .mm .cu .cuh .rs .py .sh .pl .java .js .ts .proto`)
	configExtensions = strings.Fields(".mk .cmake .am .ac .m4 .rsp")
	configNames      = strings.Fields(`.teardown.yml .teardown.yaml go.mod go.sum go.work go.work.sum compile_commands.json
		.gitignore .gitattributes .gitmodules .golangci.yml .golangci.yaml .custom-gcl.yml .pre-commit-config.yaml
		makefile gnumakefile cmakelists.txt meson.build kbuild kconfig`)
)

func isConfigName(path string) bool {
	return slices.Contains(configNames, strings.ToLower(filepath.Base(path)))
}

func kindByName(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case slices.Contains(sourceExtensions, extension):
		return "a source file"
	case isConfigName(path), slices.Contains(configExtensions, extension):
		return "a config"
	}
	return ""
}

// useIn finds a file that is source or a config under any name: one that C includes, or that a link leads to.
func useIn(ctx context.Context, p *project.Project, path string, is func(string) bool) string {
	if !project.Contains(p.Root, path) {
		return ""
	}
	listing, _ := p.List(ctx) // the analysis reports an interruption
	name := filepath.Base(path)
	include := regexp.MustCompile(`(?m)#\s*(?:include\w*|import|embed|define\s+\w+)\s*["<](?:[^"<>\n]*[/\\])?` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `[">]`)
	for _, file := range listing.Files {
		kind := kindByName(file)
		if kind == "" {
			continue
		}
		if is(file) {
			return kind + " by the name " + project.Relative(p.Root, file)
		}
		if text, err := source.Read(file); err == nil && bytes.Contains(text.Text, []byte(name)) && include.Match(text.Text) {
			return "included by " + project.Relative(p.Root, file)
		}
	}
	return ""
}

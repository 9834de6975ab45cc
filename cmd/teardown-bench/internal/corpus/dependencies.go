package corpus

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// withDependencies names the project's packages, and all that they import outside the standard library, or from some modules.
func withDependencies(ctx context.Context, tree string, target runs.Target, modules []string) (runs.Target, error) {
	list := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-tags", strings.Join(target.Tags, ","),
		"-f", "{{if and .Module (not .Error)}}{{.ImportPath}} {{if not .Module.Main}}{{.Module.Path}}{{end}}{{end}}", "./...")
	list.Dir, list.Env = filepath.Join(tree, target.Module), trees.Environ()
	out, err := list.Output()
	if err != nil {
		return target, fmt.Errorf("go list in %s: %w", list.Dir, err)
	}
	target.Packages = packagesOf(string(out), modules)
	return target, nil
}

// packagesOf reads lines that name a package and, unless it is the project's, its module.
func packagesOf(listing string, modules []string) (packages []string) {
	for line := range strings.Lines(listing) {
		if names := strings.Fields(line); len(names) == 1 || len(names) == 2 && (modules == nil || slices.Contains(modules, names[1])) {
			packages = append(packages, names[0])
		}
	}
	return packages
}

// onlyLacksPackages reports whether the run was whole but for packages that do not load, as the tests of a dependency often do not.
func onlyLacksPackages(out runs.Output) bool {
	report, err := out.Parse()
	return err == nil && len(report.Errors) > 0 && !slices.ContainsFunc(report.Errors, func(text string) bool { return !strings.HasSuffix(text, "does not load") })
}

var inModuleCache = regexp.MustCompile(`/pkg/mod/(.+?)@([^/]+)/(.+)$`)

// dependencyFault gives a finding in the module cache the module for its repository, and the version for its commit.
func (f Finding) dependencyFault() (Fault, bool) {
	at := inModuleCache.FindStringSubmatch(f.Location.String())
	if at == nil {
		return Fault{}, false
	}
	fault := Fault{Repo: at[1], Commit: at[2], At: at[3], Rule: f.Rule}
	for _, step := range f.Related {
		if related := inModuleCache.FindStringSubmatch(step.Location.String()); related != nil && related[1] == at[1] {
			fault.Related = append(fault.Related, related[3])
		}
	}
	return fault, true
}

// onceEach leaves a dependency's findings to the first project that has any in it, whatever the version.
func onceEach(findings []Finding) []Finding {
	first := map[string]string{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		fault, inDependency := f.dependencyFault()
		if inDependency && first[fault.Repo] == "" {
			first[fault.Repo] = f.Project.Name
		}
		return inDependency && first[fault.Repo] != f.Project.Name
	})
}

//go:build integration && linux

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newHookedProject has pre-commit install the hooks from the published repository.
// The tests share pre-commit's home, so it builds teardown once.
func newHookedProject(t *testing.T, ids []string, content ...files) shell {
	config := fmt.Sprintf("repos:\n- repo: file://%s\n  rev: %s\n  hooks:\n", published(t), version)
	for _, id := range ids {
		config += "  - id: " + id + "\n"
	}
	project := newProject(t, append(content, files{".pre-commit-config.yaml": config})...)
	project.env = []string{
		"PRE_COMMIT_HOME=" + filepath.Join(scratch, "pre-commit"),
		// pre-commit builds in a GOPATH of its own, and would download every module again.
		"GOMODCACHE=" + strings.TrimSpace(project.run("go", "env", "GOMODCACHE")),
	}
	project.run("pre-commit", "install", "--install-hooks")
	return project
}

// commitIs tries a real git commit of the change, and undoes the change if that is blocked.
func commitIs(project shell, status int, change ...files) string {
	project.t.Helper()
	project.write(change...)
	project.run("git", "add", "--all")
	output := project.expect(status, "git", "commit", "--message", "Change")
	project.run("git", "reset", "--hard", "--quiet")
	return output
}

const (
	allowed = 0
	blocked = 1
)

func TestPreCommitBlocksBugsAndLetsFixesThrough(t *testing.T) {
	checkout(t).run("pre-commit", "validate-manifest", ".pre-commit-hooks.yaml")
	project := newHookedProject(t, []string{"teardown"}, cLibrary, goLibrary)
	contains(t, commitIs(project, blocked, cBug), cFinding...)
	contains(t, commitIs(project, allowed, cFix), "Passed")
	contains(t, commitIs(project, blocked, goBug), goFinding...)
	contains(t, commitIs(project, allowed, goFix), "Passed")
}

func TestPreCommitSeesBugsThatAreReportedInOtherFiles(t *testing.T) {
	included := files{
		"native/steps.inl": "static void finish(char *text)\n{\n\ttext[0] = 0;\n}\n",
		"native/steps.h":   "static inline void reset(char *text)\n{\n\ttext[0] = 0;\n}\n",
		"native/macros.h":  "#define LOG(text) puts(text)\n",
		"native/steps.c": `#include <stdio.h>
#include <stdlib.h>
#include "macros.h"
#include "steps.h"
#include "steps.inl"

void steps_run(char *text)
{
	LOG(text);
	reset(text);
	finish(text);
	free(text);
}
`}
	project := newHookedProject(t, []string{"teardown"}, cTable, included)
	contains(t, commitIs(project, blocked, cFreeingDestructor), "c-destructor-order")
	contains(t, commitIs(project, blocked, files{"native/steps.inl": "static void finish(char *text)\n{\n\tfree(text);\n}\n"}), "c-double-release")
	contains(t, commitIs(project, blocked, files{"native/steps.h": "static inline void reset(char *text)\n{\n\tfree(text);\n}\n"}), "c-use-after-release")
	contains(t, commitIs(project, blocked, files{"native/macros.h": "#define LOG(text) free(text)\n"}), "c-use-after-release")
}

func TestPreCommitPassesOverOldBugsAndWhatItCannotAnalyze(t *testing.T) {
	project := newHookedProject(t, []string{"teardown"}, cLibrary, cBug, goLibrary, goBug)
	for _, change := range []files{
		{"native/new.c": "int answer(void) { return 42; }\n"},
		{"testdata/broken.go": "package broken\nfunc (", "third_party/job.c": cBug["native/job.c"]},
		{"save_windows.go": "package app\n\nimport \"syscall\"\n\nvar _ syscall.Handle\n"},
		{"page.tmpl": "<p>{{.Title}}</p>\n"},
	} {
		contains(t, commitIs(project, allowed, change), "Passed")
	}
}

func TestPreCommitHooksForOneLanguage(t *testing.T) {
	for id, test := range map[string]struct{ own, other []string }{"teardown-c": {cFinding, goFinding}, "teardown-go": {goFinding, cFinding}} {
		output := commitIs(newHookedProject(t, []string{id}, cLibrary, goLibrary), blocked, cBug, goBug)
		contains(t, output, test.own...)
		lacks(t, output, test.other...)
	}
}

func TestPreCommitHookWithAnInstalledBinary(t *testing.T) {
	project := newHookedProject(t, []string{"teardown-system"}, cLibrary, goLibrary)
	project.env = append(project.env, "PATH="+filepath.Dir(teardown(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	contains(t, commitIs(project, blocked, cBug, goBug), append(cFinding, goFinding...)...)
	contains(t, commitIs(project, allowed, cFix, goFix), "Passed")
}

//go:build integration && linux

package integration

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const exampleWorkflow = "examples/github/teardown.yml"

func TestActionlint(t *testing.T) {
	source := checkout(t)
	source.run("actionlint")
	source.run("actionlint", exampleWorkflow)

	// actionlint knows an action's inputs and outputs only when the action is local.
	local := replace(t, source.read(exampleWorkflow), "teardownlint/teardown@"+version, "./")
	project := newProject(t, files{"action.yml": source.read("action.yml"), ".github/workflows/teardown.yml": local})
	project.run("actionlint")
	project.write(files{".github/workflows/teardown.yml": replace(t, local, "outputs.sarif-file", "outputs.sarif-path")})
	contains(t, project.expect(1, "actionlint"), "sarif-path")
}

type compositeAction struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Using string
		Steps []struct {
			ID, Shell, Run   string
			WorkingDirectory string `yaml:"working-directory"`
			Env              map[string]string
		}
	}
}

type actionRun struct {
	log     string
	status  int
	outputs map[string]string
}

var expression = regexp.MustCompile(`\$\{\{ *(.*?) *\}\}`)

// runAction runs the steps of action.yml as GitHub's runner does.
func runAction(workspace shell, with map[string]string) actionRun {
	t := workspace.t
	t.Helper()
	actionPath := published(t)
	action := decodeYAML[compositeAction](t, in(t, actionPath).read("action.yml"))
	if action.Runs.Using != "composite" {
		t.Fatalf("the action uses %q", action.Runs.Using)
	}
	values := map[string]string{}
	for name, input := range action.Inputs {
		values["inputs."+name] = input.Default
	}
	for name, value := range with {
		if _, known := action.Inputs[name]; !known {
			t.Fatalf("the action has no input %q", name)
		}
		values["inputs."+name] = value
	}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string { return values[expression.FindStringSubmatch(match)[1]] })
	}

	temp := in(t, filepath.Join(scratch, "runner temp"))
	result := actionRun{outputs: map[string]string{}}
	for _, step := range action.Runs.Steps {
		temp.write(files{"step.sh": expand(step.Run), "output": ""})
		env := []string{"CI=true", "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + actionPath, "GITHUB_WORKSPACE=" + workspace.dir,
			"RUNNER_TEMP=" + temp.dir, "GITHUB_OUTPUT=" + filepath.Join(temp.dir, "output")}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		log, status := in(t, filepath.Join(workspace.dir, expand(step.WorkingDirectory)), env...).
			try(step.Shell, "--noprofile", "--norc", "-eo", "pipefail", filepath.Join(temp.dir, "step.sh"))
		for line := range strings.Lines(temp.read("output")) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
		if result.log, result.status = result.log+log, status; status != 0 {
			break
		}
	}
	for name, output := range action.Outputs {
		result.outputs[name] = expand(output.Value)
	}
	return result
}

func (r actionRun) expect(t *testing.T, status int, exitCode, sarifFile string) {
	t.Helper()
	if want := (map[string]string{"exit-code": exitCode, "sarif-file": sarifFile}); r.status != status || !maps.Equal(r.outputs, want) {
		t.Fatalf("got status %d and outputs %v, want %d and %v\n%s", r.status, r.outputs, status, want, r.log)
	}
}

func TestActionFailsOnFindingsAndLeavesSARIFToUpload(t *testing.T) {
	workspace := newProject(t, cLibrary, cBug, goLibrary, goBug)
	got := runAction(workspace, nil)
	got.expect(t, 1, "1", filepath.Join(workspace.dir, "teardown.sarif"))
	contains(t, got.log, "::error file=native/job.c,line=10", "file=save.go,line=17")
	checkSARIF(t, workspace.read("teardown.sarif"), "c-double-release", "useafterclose")

	// The SARIF file of the run before is still there, and must not be uploaded.
	runAction(workspace, map[string]string{"targets": "missing"}).expect(t, 2, "2", "")

	workspace.write(cFix, goFix)
	runAction(workspace, map[string]string{"sarif-file": ""}).expect(t, 0, "0", "")
}

func TestActionInputs(t *testing.T) {
	workspace := newProject(t, cLibrary, cBug, cTable, files{"native/two words/empty.c": "int unused;\n"})
	got := runAction(workspace, map[string]string{
		"working-directory": "native", "targets": "two words\njob.c\n", "fail-on": "never", "sarif-file": "my report.sarif", "args": "--lang c\n--no-cache",
	})
	got.expect(t, 0, "0", filepath.Join(workspace.dir, "native", "my report.sarif"))
	contains(t, got.log, "file=native/job.c")

	workspace.write(cFreeingDestructor)
	workspace.commit()
	got = runAction(workspace, map[string]string{"new-from-rev": "HEAD~1", "sarif-file": ""})
	got.expect(t, 1, "1", "")
	contains(t, got.log, "file=native/cleanup.c")
	lacks(t, got.log, "job.c")
}

//go:build integration && linux

package integration

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func checkInstalled(t *testing.T, program string) {
	t.Helper()
	project := newProject(t, cLibrary, cBug, goLibrary, goBug)
	contains(t, project.run(program, "--version"), strings.TrimPrefix(version, "v"))
	contains(t, project.expect(1, program), append(cFinding, goFinding...)...)
	contains(t, project.expect(1, "go", "vet", "-vettool="+program, "./..."), "save.go:17")
	project.write(cFix, goFix)
	project.run(program)
}

func TestGoInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in(t, dir,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+published(t)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath,
		"GOPRIVATE="+modulePath, "GOBIN="+filepath.Join(dir, "bin"),
		// The test's tag must never enter the real module cache.
		"GOMODCACHE="+filepath.Join(dir, "modules"),
	).run("go", "install", modulePath+"/cmd/teardown@"+version)
	checkInstalled(t, filepath.Join(dir, "bin", "teardown"))
}

func TestReleaseArchive(t *testing.T) {
	t.Parallel()
	dist := in(t, t.TempDir())
	checkout(t).run("scripts/release", version, dist.dir)
	name := "teardown_" + strings.TrimPrefix(version, "v") + "_linux_" + runtime.GOARCH
	dist.run("sha256sum", "--check", name+".tar.gz.sha256")
	dist.run("tar", "-xzf", name+".tar.gz")
	unpacked := in(t, filepath.Join(dist.dir, name))
	contains(t, unpacked.read("LICENSE"), "Apache License")
	contains(t, unpacked.read("THIRD_PARTY_LICENSES"), "==== go: LICENSE", "tree-sitter-c", "golang.org/x/tools")
	program := filepath.Join(unpacked.dir, "teardown")
	checkInstalled(t, program)

	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if file.Section(".interp") != nil || file.Section(".dynamic") != nil {
		t.Error("the binary is not static")
	}
	unpacked.run(program, "teardown") // its own headers are sound

	// No container is older than an empty one: no libc, no /proc, no Go, no git.
	unpacked.write(files{"src/buffer.c": cLibrary["native/buffer.c"], "src/job.c": cBug["native/job.c"]})
	command := exec.CommandContext(t.Context(), "/teardown")
	command.Dir, command.Env = "/src", []string{}
	command.SysProcAttr = &syscall.SysProcAttr{Chroot: unpacked.dir}
	if os.Geteuid() != 0 {
		command.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	}
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 {
		t.Errorf("in an empty root: %v\n%s", err, output)
	}
	contains(t, string(output), "c-double-release")
}

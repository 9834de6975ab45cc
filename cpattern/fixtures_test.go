package cpattern_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
)

// fixture is one program: a file, or a folder of them. Its name ends in _bad or _ok.
type fixture struct {
	name, root string
	files      []string
}

func fixtures(t *testing.T) []fixture {
	t.Helper()
	base, err := filepath.Abs("../testdata/c")
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(base, "*", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	var all []fixture
	for _, path := range paths {
		f := fixture{name: strings.TrimSuffix(path[len(base)+1:], ".c"), root: filepath.Dir(path), files: []string{filepath.Base(path)}}
		if !strings.HasSuffix(path, ".c") {
			f.root, f.files = path, filesBelow(t, path)
		}
		all = append(all, f)
	}
	return all
}

func filesBelow(t *testing.T, root string) []string {
	t.Helper()
	var files []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (f fixture) isBuggy() bool { return strings.HasSuffix(f.name, "_bad") }

func (f fixture) read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(f.root, file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// confident returns the findings that are shown by default.
func confident(t *testing.T, options cpattern.Options) []finding.Finding {
	t.Helper()
	report, err := cpattern.Analyze(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	for _, skip := range report.Skips {
		if skip.Kind != finding.PartialFunction {
			t.Errorf("skipped: %+v", skip)
		}
	}
	return slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Confidence == finding.Low })
}

var wantComment = regexp.MustCompile(`// want (\S+)(?: "(.*)")?`)

func TestFixturesGiveTheFindingsTheyWant(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			wanted := map[string][]string{}
			for _, file := range f.files {
				for i, line := range strings.Split(f.read(t, file), "\n") {
					if match := wantComment.FindStringSubmatch(line); match != nil {
						wanted[fmt.Sprintf("%s:%d", filepath.Join(f.root, file), i+1)] = match[1:]
					}
				}
			}
			if f.isBuggy() != (len(wanted) > 0) {
				t.Fatal("a buggy twin must want a finding, and a correct one none")
			}
			for _, got := range confident(t, cpattern.Options{Root: f.root, Files: f.files, Preview: f.preview()}) {
				place := fmt.Sprintf("%s:%d", got.Location.File, got.Location.Line)
				if want := wanted[place]; want == nil || want[0] != got.Rule || !strings.Contains(got.Message, want[1]) {
					t.Errorf("%s: got %s %q, want %q", place, got.Rule, got.Message, want)
				}
				delete(wanted, place)
			}
			for place, want := range wanted {
				t.Errorf("%s: missing %q", place, want)
			}
		})
	}
}

func TestFixturesComeInTwins(t *testing.T) {
	twins := map[string]int{}
	for _, f := range fixtures(t) {
		twins[strings.TrimSuffix(strings.TrimSuffix(f.name, "_bad"), "_ok")]++
	}
	for name, count := range twins {
		if count != 2 {
			t.Errorf("%s needs one _bad and one _ok", name)
		}
	}
}

// sanitized compiles a program with AddressSanitizer. Uninitialized variables get a pattern that no release accepts.
func sanitized(t *testing.T, dir string, sources ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	compile := exec.CommandContext(t.Context(), "cc", "-w", "-fsanitize=address", "-fno-builtin", "-ftrivial-auto-var-init=pattern", "-o", program)
	compile.Args, compile.Dir = append(compile.Args, sources...), dir
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func runSanitized(t *testing.T, program string) ([]byte, error) {
	t.Helper()
	run := exec.CommandContext(t.Context(), program)
	run.Env = []string{"ASAN_OPTIONS=detect_leaks=0:symbolize=0:handle_abort=1"}
	return run.CombinedOutput()
}

func TestBuggyTwinsFailAndCorrectOnesPass(t *testing.T) {
	for _, f := range fixtures(t) {
		sources := slices.DeleteFunc(slices.Clone(f.files), func(file string) bool { return !strings.HasSuffix(file, ".c") })
		if !slices.ContainsFunc(sources, func(file string) bool { return strings.Contains(f.read(t, file), "int main(") }) {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			output, err := runSanitized(t, sanitized(t, f.root, sources...))
			if f.isBuggy() && !strings.Contains(string(output), "ERROR: AddressSanitizer") {
				t.Errorf("the buggy twin did not fail under the sanitizer: %v\n%s", err, output)
			} else if !f.isBuggy() && err != nil {
				t.Errorf("the correct twin failed: %v\n%s", err, output)
			}
		})
	}
}

//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/teardownlint/teardown/internal/rules"
)

// Each bad example gives one finding, of its own rule, and each good one none.
func TestRuleExamples(t *testing.T) {
	cacheDir := t.TempDir()
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			if rule.Language == rules.ELF && runtime.GOOS != "linux" {
				t.Skip("cc makes no ELF files here")
			}
			if got := checkExample(t, rule, rule.Bad, cacheDir); !slices.Equal(got, []string{rule.Name}) {
				t.Errorf("the bad example gives %v", got)
			}
			if got := checkExample(t, rule, rule.Good, cacheDir); got != nil {
				t.Errorf("the good example gives %v", got)
			}
		})
	}
}

func checkExample(t *testing.T, rule rules.Rule, example, cacheDir string) (found []string) {
	dir, target := t.TempDir(), "example."+rule.Syntax()
	writeFile(t, filepath.Join(dir, target), example)
	writeFile(t, filepath.Join(dir, "go.mod"), "module example.com/example\n\ngo 1.26\n")
	if rule.Language == rules.ELF {
		build := exec.Command("sh", "-e", target)
		build.Dir, target = dir, "libanswer.so"
		must(t, build.Run())
	}
	result := runIn(t, dir, cacheDir, "--strict", "--enable", "preview", "--format", "json", target)
	var report struct{ Findings []struct{ Rule string } }
	if err := json.Unmarshal([]byte(result.stdout), &report); err != nil || result.status == exitTrouble {
		t.Fatal(result)
	}
	for _, finding := range report.Findings {
		found = append(found, finding.Rule)
	}
	return found
}

func TestManualHasEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command-line.md")
	must(t, err)
	newRootCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && !strings.Contains(string(manual), "`--"+flag.Name) {
			t.Errorf("docs/command-line.md lacks --%s", flag.Name)
		}
	})
}

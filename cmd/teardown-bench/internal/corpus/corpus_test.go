package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// finding is at the first line, and relates the others.
func finding(project string, lines ...int) Finding {
	f := Finding{Project{Name: project, Repo: "o/" + project, Commit: "1"}, runs.Finding{Rule: "r", Confidence: "high", Location: runs.Place{File: "a.c", Line: lines[0]}}}
	for _, line := range lines[1:] {
		f.Related = append(f.Related, runs.Step{Location: runs.Place{File: "a.c", Line: line}})
	}
	return f
}

func TestSameFault(t *testing.T) {
	const helper, release, otherRelease, caller, otherCaller = 10, 20, 21, 30, 40
	inHelper := finding("p", helper, release, caller)
	otherRule := finding("p", helper, release, caller)
	otherRule.Rule = "s"
	for name, test := range map[string]struct {
		other Finding
		same  bool
	}{
		"moved to its caller":                {finding("p", caller, release, helper), true},
		"with one more related place":        {finding("p", helper, release, 25, caller), true},
		"another caller of the helper":       {finding("p", otherCaller, release, helper), false},
		"the helper, through another caller": {finding("p", helper, release, otherCaller), false},
		"the caller, after another release":  {finding("p", caller, otherRelease, helper), false},
		"the caller, in another helper":      {finding("p", caller, release, 11), false},
		"the helper, after another release":  {finding("p", helper, otherRelease, caller), false},
		"another rule":                       {otherRule, false},
		"another project":                    {finding("q", helper, release, caller), false},
	} {
		a, b := inHelper.Fault(), test.other.Fault()
		if a.Same(b) != test.same || b.Same(a) != test.same {
			t.Errorf("%s: got %v and %v, want %v", name, a.Same(b), b.Same(a), test.same)
		}
	}
}

func TestChanges(t *testing.T) {
	low := func(f Finding) Finding { f.Confidence = "low"; return f }
	before := []Finding{finding("p", 1), finding("p", 2), low(finding("p", 3)), finding("p", 4), finding("p", 10, 20, 30)}
	after := []Finding{finding("p", 1), finding("p", 3), low(finding("p", 4)), finding("p", 40, 20, 10), finding("p", 30, 20, 10)}
	var got []string
	for _, change := range Changes(before, after) {
		got = append(got, fmt.Sprint(change.Kind, " ", change.Finding.Location.Line))
	}
	if want := "vanished 2, raised 3, lowered 4, appeared 40, moved 30"; strings.Join(got, ", ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestSample(t *testing.T) {
	var all []Finding
	for line := range 50 {
		all = append(all, finding("large", line))
	}
	all = append(all, finding("small", 1))
	ids := func(s Sample, findings []Finding) (ids []string) {
		for _, f := range s.Draw(findings) {
			ids = append(ids, f.ID())
		}
		return ids
	}
	capped := Sample{Seed: 1, PerProject: 5}
	drawn := ids(capped, all)
	if len(drawn) != 6 || drawn[5] != all[50].ID() {
		t.Errorf("5 of the large project and 1 of the small were due: %v", drawn)
	}
	if slices.Equal(drawn, ids(Sample{Seed: 2, PerProject: 5}, all)) {
		t.Error("another seed draws the same")
	}
	if got := ids(Sample{Size: 4, PerProject: 5}, all); len(got) != 4 {
		t.Errorf("4 were due: %v", got)
	}
	fewer := slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Location.Line%2 == 0 && !slices.Contains(drawn, f.ID()) })
	if got := ids(capped, fewer); !slices.Equal(got, drawn) {
		t.Errorf("losing other findings turned the draw %v into %v", drawn, got)
	}
}

func TestAFindingInADependencyCountsOnceAndNamesNoMachine(t *testing.T) {
	in := func(project, version string) Finding {
		f := finding(project, 7)
		f.Location.File = "/home/go/pkg/mod/example.com/dep@" + version + "/sub/a.go"
		return f
	}
	kept := onceEach([]Finding{in("p", "v1.0.0"), finding("p", 1), in("q", "v1.1.0"), finding("q", 1)})
	if len(kept) != 3 {
		t.Fatalf("got %v", kept)
	}
	if got, want := kept[0].Fault(), (Fault{Repo: "example.com/dep", Commit: "v1.0.0", At: "sub/a.go:7", Rule: "r"}); !got.Equal(want) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheChosenModulesAreReportedOn(t *testing.T) {
	const listing = "a.com/old/x a.com/old\n\na.com/new a.com/new\nown/pkg \n"
	if got := packagesOf(listing, []string{"a.com/new"}); !slices.Equal(got, []string{"a.com/new", "own/pkg"}) {
		t.Errorf("got %v", got)
	}
	if got := packagesOf(listing, nil); len(got) != 3 {
		t.Errorf("with no choice, got %v", got)
	}
}

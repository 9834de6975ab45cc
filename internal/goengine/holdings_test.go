//go:build unix

package goengine

import (
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

var previews = []string{rules.Leak, rules.HeldLock}

func TestPreviewRulesChangeNothingElse(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/doubts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		in := load(t, "p.go", string(file.Data))
		in.Doubts = doubt.Switches{ShowDropped: true}
		off := Analyze(in)
		in.Preview = previews
		on := Analyze(in)
		others := slices.DeleteFunc(on.Findings, func(found finding.Finding) bool { return slices.Contains(previews, found.Rule) })
		if len(others)+len(off.Findings) > 0 && !reflect.DeepEqual(others, off.Findings) || !reflect.DeepEqual(on.Facts.Functions, off.Facts.Functions) {
			t.Errorf("%s: got %+v, and without them %+v", file.Name, others, off.Findings)
		}
	}
}

func TestModelThatAcquires(t *testing.T) {
	in := load(t, "p.go", `package p
type Slot struct{ id int }
func Take() (*Slot, error)
func Give(*Slot)
func Work(step func() error) error {
	slot, err := Take()
	if err != nil { return err }
	if err := step(); err != nil { return err }
	Give(slot)
	return nil
}
`)
	in.Preview = previews
	if found := Analyze(in).Findings; found != nil {
		t.Errorf("without the model: %+v", found)
	}
	in.Models = []model.GoFunction{{Names: []string{"p.Take"}, Acquires: model.Result}, {Names: []string{"p.Give"}, Releases: "arg1"}}
	if found := Analyze(in).Findings; len(found) != 1 || found[0].Rule != rules.Leak || found[0].Location.Line != 8 {
		t.Errorf("with it: %+v", found)
	}
}

func TestHoldingsAreSilentPastABound(t *testing.T) {
	in := load(t, "p.go", `package p
import "sync"
func Work(mu *sync.Mutex, early bool, step func()) {
	mu.Lock()
	if early { return }
	mu.Unlock()
	step(); step(); step(); step(); step(); step(); step(); step(); step(); step()
}
`)
	in.Preview = previews
	if out := Analyze(in); len(out.Findings) != 1 || out.Skips != nil {
		t.Fatalf("within the bounds: %+v", out)
	}
	in.bounds = state.DefaultBounds
	in.bounds.Steps = 10
	if out := Analyze(in); out.Findings != nil || len(out.Skips) != 1 {
		t.Errorf("past them: %+v", out)
	}
}

package front

import (
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// checkInvariants checks what the analysis takes for granted.
func checkInvariants(t *testing.T, project *Project) {
	t.Helper()
	for _, skip := range project.Skips {
		if strings.Contains(skip.Reason, "internal error") {
			t.Fatal(skip.Reason)
		}
	}
	for _, file := range project.Files {
		checkCode(t, file.Inits(), 0)
		for _, g := range file.Declared().Globals {
			checkIndex(t, "initializer", int(g.Init), len(file.Inits().Exprs))
		}
		for _, f := range file.Functions {
			checkBody(t, f, f.Load())
		}
	}
}

func checkIndex(t *testing.T, what string, index, limit int) {
	if index < 0 || index >= limit {
		t.Fatalf("%s %d is not below %d", what, index, limit)
	}
}

func checkBody(t *testing.T, f *ir.Function, body *ir.Body) {
	checkCode(t, &body.Code, len(body.Locals))
	checkIndex(t, "parameter count", len(f.Params), len(body.Locals)+1)
	checkIndex(t, "entry", 0, len(body.Blocks))
	for _, local := range body.Locals {
		if local.Type.Kind == ir.Typeof {
			checkIndex(t, "operand of typeof", int(local.Type.Base), len(body.Exprs))
		}
	}
	for _, b := range body.Blocks {
		for _, id := range append([]ir.ExprID{b.Value}, body.Statements[b.First:b.End]...) {
			checkIndex(t, "statement", int(id), len(body.Exprs))
		}
		checkIndex(t, "successor", int(b.Then), len(body.Blocks))
		checkIndex(t, "successor", int(b.Else), len(body.Blocks))
	}
}

func checkCode(t *testing.T, code *ir.Code, locals int) {
	for id := 1; id < len(code.Exprs); id++ {
		e := &code.Exprs[id]
		checkIndex(t, "start of a span", int(e.Span.Start), int(e.Span.End)+1)
		if e.Op == ir.OpLocal || e.Op == ir.OpDeclare {
			checkIndex(t, "local", int(e.X), locals)
		} else {
			checkIndex(t, "operand", int(e.X), id)
		}
		switch e.Op {
		case ir.OpString:
		case ir.OpCall, ir.OpInitList:
			for _, item := range code.List(e) {
				checkIndex(t, "item", int(item), id)
			}
		case ir.OpCast, ir.OpSizeofType, ir.OpOffsetof:
			if typ := code.Types[e.Y]; typ.Kind == ir.Typeof {
				checkIndex(t, "operand of typeof", int(typ.Base), id)
			}
		default:
			checkIndex(t, "operand", int(e.Y), id)
		}
	}
}

func FuzzLower(f *testing.F) {
	for _, path := range archives(f) {
		files, _, _ := readArchive(f, path)
		f.Add(files["a.c"])
		for declaration := range strings.SplitAfterSeq(files["a.c"], "\n}\n") {
			f.Add(declaration)
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, code string) {
		checkInvariants(t, load(t, Options{Root: write(t, root, map[string]string{"a.c": code}), Jobs: 1}))
	})
}

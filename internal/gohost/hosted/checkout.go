package hosted

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
)

// With -trimpath, Go's build cache hands out the cgo output of any checkout with the same text, and that names its own files.

// sourceName returns the name of the file that the user wrote, also after cgo.
func (w *workspace) sourceName(pass *analysis.Pass, syntax *ast.File) string {
	name := pass.Fset.Position(syntax.Package).Filename
	if name == pass.Fset.File(syntax.Package).Name() {
		return name
	}
	dir := w.folderOf(pass)
	own := filepath.Join(dir, filepath.Base(name))
	if _, err := os.Stat(own); dir == "" || err != nil || project.Real(own) == project.Real(name) {
		return name
	}
	return own
}

// folderOf returns the folder of a pass's package, or "". A host that does not give its module's is taken to run inside that.
func (w *workspace) folderOf(pass *analysis.Pass) string {
	if pass.Module == nil || pass.Module.Path == "" {
		return ""
	}
	root := pass.Module.Dir
	if root == "" && modulePath(w.module) == pass.Module.Path {
		root = w.module
	}
	below, inside := strings.CutPrefix(pass.Pkg.Path(), pass.Module.Path)
	if root == "" || !inside {
		return ""
	}
	return filepath.Join(root, filepath.FromSlash(below))
}

func modulePath(root string) string {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod")) // without it there is no module
	return modfile.ModulePath(text)
}

// relocate moves the places of a diagnostic from another checkout into this one.
func (w *workspace) relocate(pass *analysis.Pass, diagnostic *analysis.Diagnostic) {
	move := func(pos *token.Pos) {
		at := pass.Fset.Position(*pos)
		for _, syntax := range pass.Files {
			if *pos < syntax.FileStart || syntax.FileEnd < *pos || at.Filename != pass.Fset.Position(syntax.Package).Filename {
				continue
			}
			if own := w.sourceName(pass, syntax); own != at.Filename {
				if place := placesIn(pass.Fset, own); place != nil {
					*pos = place(at.Line, max(at.Column, 1))
				}
			}
			return
		}
	}
	move(&diagnostic.Pos)
	for i := range diagnostic.Related {
		move(&diagnostic.Related[i].Pos)
	}
}

// placesIn adds a file to a set, which may hold only cgo's rewriting of it. It returns nil if the file cannot be read.
func placesIn(fset *token.FileSet, name string) func(line, column int) token.Pos {
	file, err := source.Read(name)
	if err != nil {
		return nil
	}
	positions := fset.AddFile(name, -1, len(file.Text))
	positions.SetLinesForContent(file.Text)
	return func(line, column int) token.Pos { return positions.Pos(file.Offset(line, column)) }
}

package parse

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/internal/support/treesitter"
)

func TestPartsMakeTheTreeOfTheWhole(t *testing.T) {
	root, _ := filepath.Abs("../../../testdata/c")
	if other := os.Getenv("TEARDOWN_TEST_TREE"); other != "" {
		root = other
	}
	var files []string
	_ = filepath.WalkDir(root, func(path string, _ os.DirEntry, _ error) error {
		if relative, _ := filepath.Rel(root, path); filepath.Ext(path) == ".c" || filepath.Ext(path) == ".h" {
			files = append(files, filepath.ToSlash(relative))
		}
		return nil
	})
	expander, p := expand.New(index.New(nil, root, files)), NewParser()
	defer p.Close()
	trees, assembled := 0, 0
	for _, file := range files {
		unit, err := expander.Expand(expand.Job{Path: file, Config: expand.Config{Platform: "linux"}})
		if err != nil {
			continue
		}
		p.Parse(unit, func(tree *Tree) {
			trees++
			if &tree.nodes[0] == &p.assembler.out[:1][0] {
				assembled++
			}
			got := slices.Clone(tree.nodes)
			whole, ok := p.assembler.parseText(p.rewriter.text)
			if !ok || !slices.EqualFunc(got, whole, func(a, b treesitter.Node) bool {
				b.Start, b.End = p.rewriter.tokenAt[b.Start], p.rewriter.tokenAt[b.End-1]
				return a == b
			}) {
				t.Errorf("%s: the trees differ for %s", file, p.rewriter.text)
			}
		})
	}
	if trees < 1000 || assembled < trees*99/100 {
		t.Errorf("%d of %d trees were made from parts", assembled, trees)
	}
}

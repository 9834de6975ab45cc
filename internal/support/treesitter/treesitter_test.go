package treesitter

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	p := NewParser("translation_unit", "declaration", "identifier")
	defer p.Close()
	got, ok := p.Parse([]byte("int a; int b, c;"))
	want := []Node{{0, 16, 6, 0}, {0, 6, 3, 1}, {4, 5, 3, 2}, {7, 16, 6, 1}, {11, 12, 5, 2}, {14, 15, 6, 2}}
	if !ok || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, ok, want)
	}
	if _, ok := p.Parse([]byte("int a = ;")); ok || p.BareParse([]byte("int (")) || !p.BareParse(nil) {
		t.Error("syntax errors are misjudged")
	}
}

func TestParserIsUsableAfterManyErrors(t *testing.T) {
	p := NewParser("translation_unit")
	defer p.Close()
	if _, ok := p.Parse([]byte("void f() {" + strings.Repeat("x = = + / x ? : ;", 5000) + "}")); ok {
		t.Error("no error was found")
	}
	if nodes, ok := p.Parse([]byte("int a;")); !ok || nodes[0].End != 6 {
		t.Errorf("got %v, %v", nodes, ok)
	}
}

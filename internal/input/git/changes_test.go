package git

import (
	"reflect"
	"testing"
)

func TestParsePatch(t *testing.T) {
	got := parsePatch("diff --git a/a b.c b/a b.c\n--- a/a b.c\t\n+++ b/a b.c\t\n" +
		"@@ -1 +1,2 @@ x +9\n-old\n+++ b/content.c\n+@@ -7 +7 @@\n@@ -5,2 +5,0 @@\n-gone\n-gone\n" +
		"diff --git \"a/\\303\\251.c\" \"b/\\303\\251.c\"\n--- /dev/null\n+++ \"b/\\303\\251.c\"\n@@ -0,0 +1 @@\n+new\n")
	want := Changes{"a b.c": {{1, 2}, {5, 0}}, "é.c": {{1, 1}}}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v", got)
	}
	for line, want := range map[int]bool{1: true, 2: true, 3: false, 4: false, 5: true, 6: false} {
		if got.Touch("a b.c", line, line) != want {
			t.Errorf("line %d: want %v", line, want)
		}
	}
	if !got.Touch("a b.c", 3, 6) || got.Touch("a b.c", 3, 4) {
		t.Error("ranges are misjudged")
	}
}

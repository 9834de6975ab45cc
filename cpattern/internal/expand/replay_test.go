package expand

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/index"
)

func randomDirectives(random *rand.Rand, headers, depth int) string {
	var text strings.Builder
	name := func() string { return string(rune('A' + random.IntN(4))) }
	for range random.IntN(5) {
		switch roll := random.IntN(10); {
		case roll < 3:
			fmt.Fprintf(&text, "#include <h%d.h>\n", random.IntN(headers))
		case roll < 6:
			fmt.Fprintf(&text, "#define %s %s\n", name(), []string{"", "0", "1", name(), "free(p)", "__COUNTER__"}[random.IntN(6)])
		case roll < 7:
			fmt.Fprintf(&text, "#undef %s\n", name())
		case depth > 0:
			test := []string{"ifdef %.1s", "ifndef %.1s", "if %.1s", "if %s", "if !defined(%.1s) || _WIN32"}[random.IntN(5)]
			fmt.Fprintf(&text, "#"+test+"\n%s#else\n%s#endif\n", name()+" > "+name(), randomDirectives(random, headers, depth-1), randomDirectives(random, headers, depth-1))
		}
	}
	return text.String()
}

func TestEarlierJobsChangeNoResult(t *testing.T) {
	const headers, sources = 5, 30
	recalled := 0
	for seed := range uint64(40) {
		random, root := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		var paths []string
		add := func(path, text string) {
			paths = append(paths, path)
			if err := os.MkdirAll(filepath.Join(root, filepath.Dir(path)), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(root, path), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for i := range sources {
			add(fmt.Sprintf("%c/s%d.c", "xy"[i%2], i), randomDirectives(random, headers, 1)+"#include <h0.h>\n#include <h1.h>\nA B\n#if C\nD\n#endif\n")
		}
		for i := range headers {
			for _, folder := range [][]string{{"z"}, {"x", "y"}}[i%2] {
				add(fmt.Sprintf("%s/h%d.h", folder, i), fmt.Sprintf("#ifndef H%d\n#define H%[1]d\n%s#endif\n", i, randomDirectives(random, headers, 2)))
			}
		}
		files := index.New(nil, root, paths)
		veteran := New(files)
		for _, path := range slices.Repeat(paths[:sources], 2) {
			job := Job{Path: path, Config: Config{Platform: []string{"linux", "windows"}[random.IntN(5)/4]}}
			if random.IntN(4) == 0 {
				job.Path, job.Host = paths[sources+random.IntN(len(paths)-sources)], path
			}
			got, err := veteran.Expand(job)
			want, _ := New(files).Expand(job)
			if err != nil || got.Digest() != want.Digest() || !slices.Equal(got.Replayed, want.Replayed) || !slices.Equal(got.Searched, want.Searched) {
				t.Fatalf("seed %d: %+v differs after other jobs: %v", seed, job, err)
			}
		}
		for _, h := range veteran.headers {
			if h != nil && slices.ContainsFunc(h.conditions, func(c condition) bool { return c.usual.platform != nil }) {
				recalled++
			}
		}
	}
	if recalled < 40 {
		t.Errorf("only %d headers had a condition kept, which shows little", recalled)
	}
}

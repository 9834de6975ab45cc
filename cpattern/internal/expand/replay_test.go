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
		switch roll := random.IntN(12); {
		case roll < 3:
			fmt.Fprintf(&text, "#include <h%d.h>\n", random.IntN(headers))
		case roll < 6:
			fmt.Fprintf(&text, "#define %s %s\n", name(), []string{"", "0", "1", name(), "free(p)", "__COUNTER__"}[random.IntN(6)])
		case roll < 7:
			fmt.Fprintf(&text, "#undef %s\n", name())
		case roll < 8:
			fmt.Fprintf(&text, "typedef int T%s;\n", name())
		case roll < 9 && random.IntN(2) == 0:
			fmt.Fprintf(&text, "#include <s%d.c>\n", 1+5*random.IntN(6))
		case depth > 0:
			test := []string{"ifdef %.1s", "ifndef %.1s", "if %.1s", "if %s", "if !defined(%.1s) || _WIN32"}[random.IntN(5)]
			fmt.Fprintf(&text, "#"+test+"\n%s#else\n%s#endif\n", name()+" > "+name(), randomDirectives(random, headers, depth-1), randomDirectives(random, headers, depth-1))
		}
	}
	return text.String()
}

func TestEarlierJobsChangeNoResult(t *testing.T) {
	const headers, sources = 5, 30
	recalled, followed := 0, 0
	for seed := range uint64(60) {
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
		opening := ""
		for i := range sources {
			if i%5 == 0 {
				opening = randomDirectives(random, headers, 0) + fmt.Sprintf("#include <h%d.h>\n", random.IntN(headers))
			}
			add(fmt.Sprintf("%c/s%d.c", "xy"[i/3%2], i), opening+randomDirectives(random, headers, 1)+"#include <h0.h>\n#include <h1.h>\nA B TA TB\n#if C\nD\n#endif\n")
		}
		for i := range headers {
			for _, folder := range [][]string{{"z"}, {"x", "y"}}[i%2] {
				text := randomDirectives(random, headers, 2) + "A B\n"
				if random.IntN(6) > 0 {
					text = fmt.Sprintf("#ifndef H%d\n#define H%[1]d\n%s#endif\n", i, text)
				}
				add(fmt.Sprintf("%s/h%d.h", folder, i), text)
			}
		}
		files := index.New(nil, root, paths)
		veteran := New(files)
		for _, path := range slices.Repeat(paths[:sources], 2) {
			job := Job{Path: path, Config: Config{Platform: []string{"linux", "windows"}[random.IntN(10)/9]}}
			if random.IntN(4) == 0 {
				job.Path, job.Host = paths[sources+random.IntN(len(paths)-sources)], path
			}
			got, err := veteran.Expand(job)
			want, wantErr := New(files).Expand(job)
			if (err == nil) != (wantErr == nil) || got.Digest() != want.Digest() || !slices.Equal(got.Replayed, want.Replayed) || !slices.Equal(got.Searched, want.Searched) {
				t.Fatalf("seed %d: %+v differs after other jobs: %v", seed, job, err)
			}
			for _, file := range got.Replayed {
				if file.Path != path {
					followed++
				}
			}
		}
		for _, h := range veteran.headers {
			if h == nil {
				continue
			}
			if followed -= int(h.jobs); slices.ContainsFunc(h.conditions, func(c condition) bool { return c.usual.platform != nil }) {
				recalled++
			}
		}
	}
	if recalled < 40 || followed < 1000 {
		t.Errorf("only %d headers had a condition kept, and %d were found on the tape, which shows little", recalled, followed)
	}
}

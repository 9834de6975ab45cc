package lex

import (
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for code, want := range map[string]string{
		"a+++b->c...d<<=1":               "a ++ + b -> c ... d <<= 1",
		"1.5e+3f 0x1p-2 1'000 .5 1..2":   "1.5e+3f 0x1p-2 1'000 .5 1..2",
		`L"a\"b" u8'x' U "s"`:            `L"a\"b" u8'x' U "s"`,
		"a/* // */b// /* \\\nc\rd":       "a b d",
		"fr\\\nee-\\\r\n>x \"a\\ \nb\"":  `free -> x "ab"`,
		"<% <: :> %> %: %:%:":            "{ [ ] } # ##",
		"größe $x \\u00e9t\f\vz":         `größe $x \u00e9t z`,
		"don't\nx":                       "don a quote that is never closed x",
		"a\n<<<<<<< HEAD\nb\n=======\nc": "a a merge conflict marker b a merge conflict marker c",
	} {
		tokens, err := new(Lexer).Append(nil, []byte(code))
		var got []string
		for _, token := range tokens {
			got = append(got, token.Sym.String())
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", code, got, err)
		}
	}
}

func TestOffsetsSpanSplices(t *testing.T) {
	const code = "a\\\n b\\\nc\\\n\\\n;"
	tokens, _ := new(Lexer).Append(nil, []byte(code))
	for i, want := range []string{"a", "b\\\nc", ";"} {
		if got := code[tokens[i].Start:tokens[i].End]; got != want {
			t.Errorf("token %d is at %q, want %q", i, got, want)
		}
	}
}

func TestIntegers(t *testing.T) {
	for code, want := range map[string]int64{"0x1fUL": 31, "017": 15, "0b101": 5, "1'000": 1000, `'\n'`: 10, `'\x41'`: 65, `'\377'`: -1, "L'é'": 0xe9} {
		tokens, _ := new(Lexer).Append(nil, []byte(code))
		if got, _, ok := tokens[0].Integer(); !ok || got != want {
			t.Errorf("%s is %d, %v", code, got, ok)
		}
	}
}

func FuzzLexer(f *testing.F) {
	f.Add("#define a(b) 0x1p+3 \"s\\\"\" 'c' /* x */ // y\\\n z\r\n<%%:\\u00e9")
	lexer := new(Lexer)
	f.Fuzz(func(t *testing.T, code string) {
		tokens, _ := lexer.Append(nil, []byte(code))
		end := uint32(0)
		for _, token := range tokens {
			if token.Start < end || token.End <= token.Start || int(token.End) > len(code) {
				t.Fatalf("token %+v is out of place", token)
			}
			written := code[token.Start:token.End]
			if token.Kind < Punct && !strings.Contains(written, `\`) && written != token.Sym.String() {
				t.Fatalf("%q is spelled %q", written, token.Sym)
			}
			if end = token.End; token.Kind == String {
				Unquote(token.Sym.String())
			}
			token.Integer()
		}
	})
}

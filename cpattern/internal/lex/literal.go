package lex

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Integer returns the value of a Number or a Char, or false if it is no plain integer.
func (t Token) Integer() (value int64, unsigned, ok bool) {
	text := t.Sym.String()
	if t.Kind == Char {
		contents := Unquote(text)
		if text[0] != '\'' {
			char, size := utf8.DecodeRuneInString(contents)
			return int64(char), false, size == len(contents) && char != utf8.RuneError
		}
		if len(contents) != 1 {
			return 0, false, false
		}
		return int64(int8(contents[0])), false, true
	}
	if t.Kind != Number {
		return 0, false, false
	}
	if len(text) == 1 {
		return int64(text[0] - '0'), false, true
	}
	digits := strings.TrimRight(strings.TrimSuffix(text, "i64"), "uUlLzZ")
	n, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
	return int64(n), n > math.MaxInt64 || strings.ContainsAny(text[len(digits):], "uU"), err == nil
}

// Unquote returns the contents of a String or a Char, with its escapes decoded.
func Unquote(literal string) string {
	text := literal[strings.IndexAny(literal, `"'`)+1 : len(literal)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	contents := make([]byte, 0, len(text))
	for text != "" {
		if text[0] != '\\' || len(text) == 1 {
			contents, text = append(contents, text[0]), text[1:]
			continue
		}
		var code uint64
		switch c := text[1]; {
		case c >= '0' && c <= '7':
			code, text = leadingNumber(text[1:], 8, 3)
		case c == 'x':
			code, text = leadingNumber(text[2:], 16, 16)
		case c == 'u' || c == 'U':
			digits := 4
			if c == 'U' {
				digits = 8
			}
			code, text = leadingNumber(text[2:], 16, digits)
			contents = utf8.AppendRune(contents, rune(code))
			continue
		default:
			if i := strings.IndexByte("abefnrtv", c); i >= 0 {
				c = "\a\b\x1b\f\n\r\t\v"[i]
			}
			code, text = uint64(c), text[2:]
		}
		contents = append(contents, byte(code))
	}
	return string(contents)
}

func leadingNumber(text string, base, maxDigits int) (value uint64, rest string) {
	for ; maxDigits > 0 && text != ""; maxDigits-- {
		digit := strings.IndexByte("0123456789abcdef"[:base], text[0]|0x20)
		if digit < 0 {
			break
		}
		value, text = value*uint64(base)+uint64(digit), text[1:]
	}
	return value, text
}

// Fold applies a binary operator to two constants, or reports that the result is undefined.
func Fold(operator Sym, a, b int64, unsigned bool) (result int64, ok bool) {
	switch operator {
	case Plus:
		return a + b, true
	case Minus:
		return a - b, true
	case Star:
		return a * b, true
	case Amp:
		return a & b, true
	case Pipe:
		return a | b, true
	case Caret:
		return a ^ b, true
	case Equal:
		return Bit(a == b), true
	case NotEqual:
		return Bit(a != b), true
	}
	if unsigned {
		return foldOrdered(operator, uint64(a), uint64(b))
	}
	return foldOrdered(operator, a, b)
}

func foldOrdered[T int64 | uint64](operator Sym, a, b T) (result int64, ok bool) {
	switch {
	case operator == Less:
		return Bit(a < b), true
	case operator == LessEqual:
		return Bit(a <= b), true
	case operator == Greater:
		return Bit(a > b), true
	case operator == GreaterEqual:
		return Bit(a >= b), true
	case operator == Slash && b != 0:
		return int64(a / b), true
	case operator == Percent && b != 0:
		return int64(a % b), true
	case operator == ShiftLeft && uint64(b) < 64:
		return int64(a << b), true
	case operator == ShiftRight && uint64(b) < 64:
		return int64(a >> b), true
	}
	return 0, false
}

// Bit is C's value for a truth.
func Bit(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}

package mutate

import (
	"regexp"
	"strings"
)

// The sites are picked from the text, so that the choice owes nothing to the analyzer.
var (
	plainCall    = regexp.MustCompile(`^\s+(\w+) ?\((\w+(?:->\w+)*)\);\s*$`)
	releaseName  = regexp.MustCompile(`(?i)free|destroy|close|release|delete`)
	counted      = regexp.MustCompile(`(?i)ref_?c|refs\b|_ref\b|unref|atomic|users|--\s*\w+->\w*(count|cnt)\s*[>=)]`)
	failure      = regexp.MustCompile(`^\s+return ?\(?\s*(-\s*\w+|NULL|false|FALSE|err\w*|r|rc|rv|ret\w*|res|status|\w*(ERR|FAIL)\w*)\s*\)?;`)
	onePointer   = regexp.MustCompile(`^\([^,*]*\* ?(\w+)\)$`)
	alphanumeric = regexp.MustCompile(`^[[:alnum:]]+$`)
	startsElse   = regexp.MustCompile(`^\s*else(\s|$)`)
)

// function is a definition, as Universal Ctags prints it. Lines start at 1.
type function struct {
	Name, Signature, Path string
	Line, End             int
}

// freesItsParameter reports whether the only parameter goes to something named like free, with no reference count in sight.
func (f function) freesItsParameter(lines []string) bool {
	parameter := onePointer.FindStringSubmatch(f.Signature)
	if parameter == nil {
		return false
	}
	body := strings.Join(lines[f.Line:f.End], "\n")
	return !counted.MatchString(body) &&
		regexp.MustCompile(`(?im)^(\t| {2}| {4}| {8})\w*free\w* ?\(([^();]*, *)?`+parameter[1]+`\);`).MatchString(body)
}

// repeat doubles the function's first call of a releaser. It returns the line to be reported, or 0, and the callee.
func (f function) repeat(lines []string, releasers map[string]bool) (line int, callee string) {
	for n := f.Line; n < f.End && n+1 < len(lines); n++ {
		if call := plainCall.FindStringSubmatch(lines[n]); call != nil && releasers[call[1]] {
			if startsElse.MatchString(lines[n+1]) {
				return 0, ""
			}
			statement := strings.TrimSpace(lines[n])
			lines[n] = "{ " + statement + " " + statement + " }"
			return n + 1, call[1]
		}
	}
	return 0, ""
}

// drop removes the first release of a local variable just before a failing return, which is the line to be reported.
func (f function) drop(lines []string, _ map[string]bool) (line int, callee string) {
	for n := f.Line; n < f.End-2; n++ {
		call := plainCall.FindStringSubmatch(lines[n])
		if call == nil || !releaseName.MatchString(call[1]) || !alphanumeric.MatchString(call[2]) ||
			!failure.MatchString(lines[n+1]) || strings.TrimSpace(lines[n+2]) != "}" {
			continue
		}
		before, variable := strings.Join(lines[f.Line-1:n], "\n"), call[2]
		acquired := regexp.MustCompile(`(^|[^>.\w])` + variable + ` = (\([^()]*\) ?)?\w+ ?\(`).MatchString(before)
		isParameter := regexp.MustCompile(`\b` + variable + `\b`).MatchString(f.Signature)
		handedOn := regexp.MustCompile(`= &?` + variable + `;`).MatchString(before)
		if acquired && !isParameter && !handedOn {
			lines[n] = ";"
			return n + 2, call[1]
		}
	}
	return 0, ""
}

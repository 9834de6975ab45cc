package goengine

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// sourceFile is a file as the user wrote it, which for cgo is not the one that was analyzed.
type sourceFile struct {
	text   []byte
	lines  *token.File
	syntax *ast.File
}

// sources parses, on demand, the files that findings point into.
type sources struct {
	read  func(name string) ([]byte, error)
	files map[string]*sourceFile
}

func (s sources) file(name string) *sourceFile {
	if file, tried := s.files[name]; tried {
		return file
	}
	s.files[name] = nil
	text, err := s.read(name)
	if err != nil {
		return nil
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil
	}
	s.files[name] = &sourceFile{text, fset.File(syntax.Pos()), syntax}
	return s.files[name]
}

func point(site summary.Site) finding.Location {
	return finding.Location{File: site.File, Line: site.Line, Column: site.Column, EndLine: site.Line, EndColumn: site.Column + 1}
}

func (f *sourceFile) span(from, to token.Pos) finding.Location {
	start, end := f.lines.PositionFor(from, false), f.lines.PositionFor(to, false)
	return finding.Location{File: start.Filename, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column}
}

// pos returns the position of a site, kept within its line.
func (f *sourceFile) pos(site summary.Site) token.Pos {
	if site.Line < 1 || site.Line > f.lines.LineCount() {
		return token.NoPos
	}
	return min(f.lines.LineStart(site.Line)+token.Pos(site.Column-1), f.lineEnd(site.Line))
}

func (f *sourceFile) lineEnd(line int) token.Pos {
	if line >= f.lines.LineCount() {
		return token.Pos(f.lines.Base() + f.lines.Size())
	}
	return f.lines.LineStart(line+1) - 1
}

// around returns the nodes that contain pos, the innermost first.
func (f *sourceFile) around(pos token.Pos) []ast.Node {
	var nodes []ast.Node
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		inside := node != nil && node.Pos() <= pos && pos < node.End()
		if inside {
			nodes = append(nodes, node)
		}
		return inside
	})
	slices.Reverse(nodes)
	return nodes
}

// locate widens a site to the call or statement there, as far as that is on the site's line.
func (s sources) locate(program *shape.Package, site summary.Site) finding.Location {
	location := point(site)
	file := s.file(site.File)
	if file == nil || !file.pos(site).IsValid() {
		return location
	}
	// What cgo adds to a line pushes columns past its end.
	pos := min(file.pos(site), file.lineEnd(site.Line)-1)
	location = file.span(pos, pos+1)
	for _, node := range file.around(pos) {
		_, isCall := node.(*ast.CallExpr)
		_, isStatement := node.(ast.Stmt)
		_, isField := node.(*ast.Field)
		if wide := file.span(node.Pos(), min(node.End(), file.lineEnd(site.Line))); wide.Line != site.Line {
			break
		} else if isCall || isStatement || isField {
			location = wide
			break
		}
	}
	if pos, known := program.Positions[site]; known {
		start := summary.Site{File: site.File, Line: location.Line, Column: location.Column}
		if program.Site(pos-token.Pos(site.Column-start.Column)) != start {
			program.Positions[start] = pos
		}
	}
	return location
}

// lastSteps ends a trace, under a headline that has said the rest.
var lastSteps = map[string]string{
	rules.UseAfterClose: "the close and the use collide here",
	rules.DoubleClose:   "the second close comes from here",
	rules.CloseOrder:    "the order goes wrong here",
	rules.FailedInit:    "the cleanup goes wrong here",
	rules.Finalizer:     "the hazard arises here",
	rules.KeepAlive:     "nothing keeps it alive from here",
	rules.Leak:          "it is left behind here",
	rules.HeldLock:      "it is still locked here",
}

func (s sources) findings(program *shape.Package, rulings []docket.Ruling) []finding.Finding {
	var findings []finding.Finding
	// The first release let one caller of a helper that needs a KeepAlive stand for the others.
	firstCallers := map[summary.Site]finding.Identity{}
	for _, ruling := range rulings {
		found := s.finding(program, ruling)
		if ruling.Rule == rules.KeepAlive && ruling.Inner.Line > 0 && ruling.Verdict != doubt.Dropped {
			if first, ok := firstCallers[ruling.Inner]; ok {
				found.Former = &first
			} else {
				firstCallers[ruling.Inner] = found.Identity()
			}
		}
		findings = append(findings, found)
	}
	return findings
}

func (s sources) finding(program *shape.Package, report docket.Ruling) finding.Finding {
	site := program.Site(report.Pos)
	result := finding.Finding{
		Rule: report.Rule, Message: report.Message, Advice: report.Advice,
		Location: s.locate(program, site), Function: functionName(report.Function), Doubts: report.Reasons, Group: report.Group,
	}
	if report.Verdict != doubt.High {
		result.Confidence = finding.Low
	}
	for _, cause := range report.Related {
		step := finding.Step{Location: s.locate(program, cause.Site), Message: cause.Message}
		if cause.Site.Line > 0 && !slices.Contains(result.Related, step) {
			result.Related = append(result.Related, step)
		}
	}
	result.Trace = append(slices.Clone(result.Related), finding.Step{Location: result.Location, Message: lastSteps[report.Rule]})
	if report.Inner.Line > 0 && report.Inner != site {
		step := finding.Step{Location: s.locate(program, report.Inner), Message: "inside the call, this happens here"}
		result.Related, result.Trace = append(result.Related, step), append(result.Trace, step)
	}
	if report.Fix != docket.NoFix && report.Verdict == doubt.High {
		result.Fix = s.fix(program.Types, report.Candidate, result)
	}
	return result
}

// functionName returns "F" or "T.M".
func functionName(function *ssa.Function) string {
	name := function.RelString(function.Package().Pkg)
	return strings.NewReplacer("(", "", ")", "", "*", "").Replace(name)
}

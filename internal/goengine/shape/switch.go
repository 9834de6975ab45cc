package shape

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// IsPastEveryCase reports whether the way from one block to another finds a value to be none of the constants of its type.
func (p *Package) IsPastEveryCase(from, block *ssa.BasicBlock) bool {
	excluded := map[ssa.Value][]constant.Value{}
	for _, control := range p.Info(block.Parent()).Of(block).Controls {
		test, ok := control.Test.Cond.(*ssa.BinOp)
		if !ok || test.Op != token.EQL || control.Taken || !from.Dominates(control.Test.Block()) {
			continue
		}
		if label, ok := test.Y.(*ssa.Const); ok && label.Value != nil {
			excluded[test.X] = append(excluded[test.X], label.Value)
		}
	}
	for subject, labels := range excluded {
		switch subject.(type) {
		case *ssa.Convert, *ssa.ChangeType: // made from a plain number or string, so it may be anything
		default:
			if len(labels) > 1 && coversType(labels, subject.Type()) {
				return true
			}
		}
	}
	return false
}

func coversType(labels []constant.Value, typ types.Type) (covers bool) {
	name := NamedOf(typ)
	if name == nil || name.Pkg() == nil {
		return false
	}
	scope := name.Pkg().Scope()
	for _, declared := range scope.Names() {
		if member, ok := scope.Lookup(declared).(*types.Const); ok && types.Identical(member.Type(), typ) {
			if covers = slices.ContainsFunc(labels, func(label constant.Value) bool { return constant.Compare(label, token.EQL, member.Val()) }); !covers {
				return false
			}
		}
	}
	return covers
}

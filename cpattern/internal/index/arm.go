package index

import "github.com/teardownlint/teardown/cpattern/internal/lex"

// Arm is an arm of a conditional, as far as its macros go. They work
// together, so a choice among definitions is a choice among arms.
type Arm struct {
	outer *Arm
	chain *chain
	depth int
	// Activity is the sum of that of the macros which another arm of the conditional defines too.
	Activity int
}

type chain struct {
	effectsDiffer bool // for some macro, from arm to arm
}

// maxComparedDepth keeps the comparison of arms linear. Macros that lie deeper are compared one by one.
const maxComparedDepth = 16

// Diverge returns the arms of one conditional that hold a and b, or nil if there is no such conditional.
func Diverge(a, b *Macro) (ofA, ofB *Arm) {
	for ofA, ofB = a.arm, b.arm; ofA != nil && ofB != nil && ofA != ofB; {
		switch {
		case ofA.chain == ofB.chain:
			return ofA, ofB
		case ofA.depth > ofB.depth:
			ofA = ofA.outer
		default:
			ofB = ofB.outer
		}
	}
	return nil, nil
}

// EffectsDiffer reports whether some macro releases or jumps in one arm of the conditional, but not in another.
func (a *Arm) EffectsDiffer() bool { return a != nil && a.chain.effectsDiffer }

// compareArms tells each macro among the directives from first up to end which arm it is in.
func (f *File) compareArms(first, end int32, outer *Arm, depth int) {
	for i := first; i < end; i++ {
		d := &f.Directives[i]
		if d.Kind == Define {
			d.Macro.arm = outer
		}
		if d.Kind != If {
			continue
		}
		var starts []int32
		for ; int(i) < len(f.Directives) && f.Directives[i].Kind != Endif; i = f.Directives[i].Next {
			starts = append(starts, i)
		}
		if depth == maxComparedDepth {
			continue
		}
		if len(starts) == 1 {
			f.compareArms(starts[0]+1, i, outer, depth+1)
			continue
		}
		arms := f.scoreArms(starts)
		for n, start := range starts {
			arms[n].outer, arms[n].depth = outer, depth
			f.compareArms(start+1, f.Directives[start].Next, &arms[n], depth+1)
		}
	}
}

func (f *File) scoreArms(starts []int32) []Arm {
	type inArm struct {
		arm      int
		activity Activity
		effects  Effects
	}
	arms, shared := make([]Arm, len(starts)), &chain{}
	definitions := map[lex.Sym][]inArm{}
	for n, start := range starts {
		arms[n].chain = shared
		for _, d := range f.Directives[start:f.Directives[start].Next] {
			if d.Kind != Define {
				continue
			}
			all := definitions[d.Macro.Name]
			if len(all) == 0 || all[len(all)-1].arm != n {
				all = append(all, inArm{arm: n})
			}
			last := &all[len(all)-1]
			last.activity, last.effects = max(last.activity, d.Macro.Activity), last.effects|d.Macro.Effects
			definitions[d.Macro.Name] = all
		}
	}
	for _, all := range definitions {
		for _, d := range all {
			if len(all) > 1 {
				arms[d.arm].Activity += int(d.activity)
				shared.effectsDiffer = shared.effectsDiffer || d.effects != all[0].effects
			}
		}
	}
	return arms
}

package flow

import (
	exact "go/constant"
	"go/token"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const forever = math.MaxInt32

// functionInfo is what can be read off a function without following its paths.
type functionInfo struct {
	slots    map[ssa.Value]int
	lastUse  []int32     // by slot
	order    []int32     // by block: its place in reverse postorder
	watched  []ssa.Value // values that can decide a later branch or the outcome
	writes   []bool      // by captured variable
	excuses  bool        // tests errors for being a particular one
	recovers bool
	standsAt token.Pos // for a closure that cgo wrote around a call, the start of that call
	blocks   []blockInfo
}

type blockInfo struct {
	ready    bool
	live     []int // slots of the watched values
	controls []control
}

// control is a branch that every path to a block takes.
type control struct {
	test     *ssa.If
	taken    bool
	elseEnds bool // the other way fails at once
}

func (p *Program) info(function *ssa.Function) *functionInfo {
	if info := p.infos[function]; info != nil {
		return info
	}
	info := &functionInfo{
		slots: map[ssa.Value]int{}, order: reversePostorder(function),
		writes: make([]bool, len(function.FreeVars)), blocks: make([]blockInfo, len(function.Blocks)),
	}
	p.infos[function], info.standsAt = info, cgoWrapperPos(function)
	for _, parameter := range function.Params {
		info.add(parameter)
	}
	for i, variable := range function.FreeVars {
		info.add(variable)
		info.writes[i] = function.Synthetic == "" && p.isWritten(variable)
	}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if value, ok := instruction.(ssa.Value); ok {
				info.add(value)
			}
			info.note(instruction)
		}
	}
	return info
}

func (info *functionInfo) add(value ssa.Value) {
	info.slots[value] = len(info.lastUse)
	last, watched := int32(-1), false
	for _, user := range *value.Referrers() {
		last = max(last, info.order[user.Block().Index])
		switch user := user.(type) {
		case *ssa.If, *ssa.Return:
			watched = true
		case *ssa.Phi:
			watched = watched || isReference(value.Type()) || isBasic(value.Type(), booleans)
		case *ssa.BinOp:
			watched = watched || user.Op == token.EQL || user.Op == token.NEQ || user.Op == token.LSS
		case *ssa.Defer, *ssa.MakeClosure:
			last = forever
		}
	}
	switch value := value.(type) {
	case *ssa.Alloc:
		element := pointee(value.Type())
		watched = isError(element) || isBasic(element, booleans) || pointee(element) != nil || isInterface(element)
	case *ssa.Phi:
		watched = watched || isReference(value.Type())
	case *ssa.Extract:
		watched = watched || feedsClose(value, 0) // it is nil on a path that only logs the error
	}
	info.lastUse = append(info.lastUse, last)
	if watched {
		info.watched = append(info.watched, value)
	}
}

func (info *functionInfo) note(instruction ssa.Instruction) {
	switch instruction := instruction.(type) {
	case *ssa.UnOp:
		if variable, ok := instruction.X.(*ssa.Global); ok && isError(instruction.Type()) {
			info.excuses = info.excuses || hasWord(variable.Name(), "closed", "done", "ebadf")
		}
	case *ssa.Call:
		switch callee := instruction.Call.Value.(type) {
		case *ssa.Builtin:
			info.recovers = info.recovers || callee.Name() == "recover"
		case *ssa.Function:
			tests := callee.Signature.Results().Len() == 1 && isBasic(instruction.Type(), booleans)
			info.excuses = info.excuses || tests && (callee.Name() == "Contains" || hasWord(callee.Name(), "closed"))
		}
	}
}

// isWritten reports whether a closure may assign a variable that it captures.
func (p *Program) isWritten(variable *ssa.FreeVar) bool {
	return slices.ContainsFunc(*variable.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.FieldAddr:
			return false
		case *ssa.MakeClosure:
			return p.info(user.Fn.(*ssa.Function)).writes[slices.Index(user.Bindings, ssa.Value(variable))]
		}
		_, isStruct := structAt(variable.Type())
		return !isStruct
	})
}

func reversePostorder(function *ssa.Function) []int32 {
	order := make([]int32, len(function.Blocks))
	next := int32(len(order))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		order[block.Index] = -1
		for _, successor := range slices.Backward(block.Succs) {
			if order[successor.Index] == 0 {
				visit(successor)
			}
		}
		order[block.Index] = next
		next--
	}
	if len(order) > 0 {
		visit(function.Blocks[0])
	}
	return order
}

func (info *functionInfo) of(block *ssa.BasicBlock) *blockInfo {
	result := &info.blocks[block.Index]
	if result.ready {
		return result
	}
	result.ready = true
	if len(block.Preds) > 1 {
		for _, value := range info.watched {
			defined, inBlock := value.(ssa.Instruction)
			_, isPhi := value.(*ssa.Phi)
			available := !inBlock || defined.Block().Dominates(block) && (isPhi || defined.Block() != block)
			if slot := info.slots[value]; available && info.lastUse[slot] >= info.order[block.Index] {
				result.live = append(result.live, slot)
			}
		}
	}
	parent := block.Idom()
	if parent == nil {
		return result
	}
	result.controls = info.of(parent).controls
	test, branches := parent.Instrs[len(parent.Instrs)-1].(*ssa.If)
	entries := 0
	for _, predecessor := range block.Preds {
		if !block.Dominates(predecessor) {
			entries++
		}
	}
	if branches && entries == 1 && !leavesLoop(block) {
		taken, other := true, parent.Succs[1]
		if other == block {
			taken, other = false, parent.Succs[0]
		}
		result.controls = append(slices.Clip(result.controls), control{test, taken, endingOf(other) != goesOn})
	}
	return result
}

func leavesLoop(block *ssa.BasicBlock) bool {
	return strings.HasSuffix(block.Comment, ".done") && (block.Comment == "for.done" || strings.HasPrefix(block.Comment, "range"))
}

type ending uint8

const (
	goesOn ending = iota
	failsAtOnce
	panicsAtOnce
)

// endingOf says whether a block ends the function with a panic, or with an error that is not the constant nil.
func endingOf(block *ssa.BasicBlock) ending {
	switch last := block.Instrs[len(block.Instrs)-1].(type) {
	case *ssa.Panic:
		return panicsAtOnce
	case *ssa.Return:
		if len(block.Preds) != 1 || !returnsError(block.Parent().Signature) {
			return goesOn
		}
		result := last.Results[len(last.Results)-1]
		if load, ok := result.(*ssa.UnOp); ok { // a function with defers returns through variables
			for _, instruction := range block.Instrs {
				if store, ok := instruction.(*ssa.Store); ok && store.Addr == load.X {
					result = store.Val
				}
			}
		}
		if isFailure(result, block) {
			return failsAtOnce
		}
	}
	return goesOn
}

func isFailure(err ssa.Value, block *ssa.BasicBlock) bool {
	if followsError(block) {
		_, isNil := err.(*ssa.Const)
		return !isNil
	}
	switch err := err.(type) {
	case *ssa.MakeInterface:
		return true
	case *ssa.UnOp:
		variable, ok := err.X.(*ssa.Global)
		return ok && variable.Name() != "EOF"
	case *ssa.Call:
		callee := err.Call.StaticCallee()
		return callee != nil && callee.Signature.Recv() == nil && hasWord(callee.Name(), "errorf", "error", "new", "wrap", "wrapf", "stack", "trace")
	}
	return false
}

// followsError reports whether block is the body of "if err != nil".
func followsError(block *ssa.BasicBlock) bool {
	before := block.Preds[0]
	test, ok := before.Instrs[len(before.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	compare, ok := test.Cond.(*ssa.BinOp)
	return ok && isError(compare.X.Type()) && (compare.Op == token.NEQ) == (before.Succs[0] == block)
}

// saysClosed reports whether a block names an error, or has a message, about something being closed.
func saysClosed(block *ssa.BasicBlock) bool {
	for _, instruction := range block.Instrs {
		for _, operand := range instruction.Operands(nil) {
			text := ""
			switch operand := (*operand).(type) {
			case *ssa.Global:
				text = operand.Name()
			case *ssa.Const:
				if operand.Value != nil && operand.Value.Kind() == exact.String {
					text = exact.StringVal(operand.Value)
				}
			}
			if hasWord(text, "closed", "released", "freed", "destroyed") {
				return true
			}
		}
	}
	return false
}

package shape

import (
	"go/types"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/names"
)

// Census returns what the functions of the package do with fields. It is empty where nothing is to be reported of types.
func (p *Package) Census() *census.Census {
	if p.census == nil {
		if p.census = new(census.Census); p.TakeCensus != nil {
			p.census = p.TakeCensus()
		}
	}
	return p.census
}

// InterfaceMethods returns the methods of a name in those interfaces of this package that a type implements.
func (p *Package) InterfaceMethods(typ types.Type, name string) (methods []*types.Func) {
	for _, declared := range p.Types.Scope().Names() {
		other, ok := p.Types.Scope().Lookup(declared).(*types.TypeName)
		if !ok || !IsInterface(other.Type()) || IsGeneric(other.Type()) || IsGeneric(typ) || p.isTest(other.Pos()) {
			continue
		}
		contract := other.Type().Underlying().(*types.Interface)
		for method := range contract.ExplicitMethods() {
			if method.Name() == name && contract.NumMethods() > 1 && types.Implements(typ, contract) {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// NetworkKind returns the interface of package net whose methods a type has, or "".
func NetworkKind(typ types.Type) string {
	switch {
	case HasMethod(typ, "Accept") && HasMethod(typ, "Addr"):
		return "net.Listener"
	case !HasMethod(typ, "LocalAddr") || !HasMethod(typ, "SetDeadline"):
		return ""
	case HasMethod(typ, "Read"):
		return "net.Conn"
	case HasMethod(typ, "ReadFrom"):
		return "net.PacketConn"
	}
	return ""
}

// IsDriverConn reports whether a type is a private connection for database/sql, which makes one call of it at a time.
func IsDriverConn(typ types.Type) bool {
	prepare := MethodOf(typ, "Prepare")
	return prepare != nil && !NamedOf(typ).Exported() && TypeKey(FirstResult(prepare.Signature())) == "database/sql/driver.Stmt"
}

// ReadsRecords reports whether a type has a Read that looks up a list of records, as a store does, and no way to step or commit.
func ReadsRecords(typ types.Type) bool {
	read := MethodOf(typ, "Read")
	return read != nil && read.Signature().Params().Len() > 0 && Is[*types.Slice](FirstResult(read.Signature())) && !IsBytes(FirstResult(read.Signature())) &&
		!HasMethod(typ, "Next", "Commit")
}

// ClosesOneWay reports whether the Close of a stream ends only its sending side: it has another way to end both, and none to end one.
func ClosesOneWay(typ types.Type) bool {
	return HasMethod(typ, names.GoOneWayMethods...) ||
		HasMethod(typ, "Reset") && HasMethod(typ, "Read") && HasMethod(typ, "Write") && !HasMethod(typ, "CloseWrite")
}

// OnlyDescribes reports whether a type is an interface whose methods all take nothing, give an answer and cannot fail.
func OnlyDescribes(typ types.Type) bool {
	if !IsInterface(typ) {
		return false
	}
	methods := typ.Underlying().(*types.Interface)
	for method := range methods.Methods() {
		if signature := method.Signature(); signature.Params().Len() > 0 || signature.Results().Len() == 0 || ReturnsError(signature) || NeedsOpenHandle(method) {
			return false
		}
	}
	return methods.NumMethods() > 0
}

// BorrowsArgument returns the standard interface that forbids a method to keep the bytes which it is given, or "".
func BorrowsArgument(object types.Object) string {
	method, ok := object.(*types.Func)
	if !ok {
		return ""
	}
	signature := method.Signature()
	if signature.Recv() == nil || signature.Params().Len() != 1 || !IsBytes(signature.Params().At(0).Type()) || !ReturnsError(signature) {
		return ""
	}
	switch results := signature.Results().Len(); {
	case method.Name() == "Write" && results == 2 && FirstResult(signature) == types.Typ[types.Int]:
		return "io.Writer"
	case method.Name() == "UnmarshalJSON" && results == 1:
		return "json.Unmarshaler"
	case method.Name() == "UnmarshalText" && results == 1:
		return "encoding.TextUnmarshaler"
	}
	return ""
}

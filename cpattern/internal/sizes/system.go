package sizes

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// System headers are not read. These are the sizes of their records, over the common 64-bit systems.
var systemSizes = func() map[ir.Name]interval {
	table := map[ir.Name]interval{}
	for name, size := range map[string]interval{
		"sockaddr": {16, 16}, "sockaddr_in": {16, 16}, "sockaddr_in6": {28, 32}, "sockaddr_un": {106, 110}, "sockaddr_storage": {128, 256},
		"sockaddr_ll": {20, 20}, "sockaddr_nl": {12, 12}, "in_addr": {4, 4}, "in6_addr": {16, 16}, "ether_addr": {6, 6},
		"ip_mreq": {8, 8}, "ipv6_mreq": {20, 20}, "ifreq": {32, 40}, "addrinfo": {48, 48}, "msghdr": {48, 56}, "linger": {4, 8},
		"timeval": {8, 16}, "timespec": {16, 16}, "itimerval": {32, 32}, "itimerspec": {32, 32}, "tm": {36, 56},
		"iovec": {16, 16}, "pollfd": {8, 16}, "epoll_event": {12, 16}, "rlimit": {16, 16}, "winsize": {8, 8},
		"sigaction": {16, 152}, "stat": {48, 224}, "termios": {36, 72},
	} {
		table[ir.Hash(name)] = size
	}
	return table
}()

// systemMembers are the members of those records that get copied, by record and name.
var systemMembers = func() map[[2]ir.Name]ir.Type {
	record := func(tag string) ir.Type { return ir.Type{Kind: ir.Struct, Base: ir.Intern(tag)} }
	text := func(length int32) ir.Type {
		array := ir.Type{Kind: ir.Scalar, Base: ir.Intern("char")}.Derive(ir.Array)
		array.Length = length
		return array
	}
	table := map[[2]ir.Name]ir.Type{}
	for member, t := range map[[2]string]ir.Type{
		{"sockaddr_in", "sin_addr"}: record("in_addr"), {"sockaddr_in6", "sin6_addr"}: record("in6_addr"),
		{"ip_mreq", "imr_multiaddr"}: record("in_addr"), {"ip_mreq", "imr_interface"}: record("in_addr"),
		{"ipv6_mreq", "ipv6mr_multiaddr"}: record("in6_addr"), {"group_req", "gr_group"}: record("sockaddr_storage"),
		{"group_source_req", "gsr_group"}: record("sockaddr_storage"), {"group_source_req", "gsr_source"}: record("sockaddr_storage"),
		{"ifreq", "ifr_name"}: text(16), {"sockaddr_un", "sun_path"}: text(108),
	} {
		table[[2]ir.Name{ir.Hash(member[0]), ir.Hash(member[1])}] = t
	}
	return table
}()

// anyAddress is the record that a pointer to any socket address is declared to point to.
var anyAddress = ir.Hash("sockaddr")

// typeOf is TypeOf that also knows the members of system records.
func (c *checker) typeOf(id ir.ExprID) ir.Type {
	t := c.TypeOf(id)
	if t.Kind != ir.UnknownType {
		return t
	}
	switch e := c.Expr(id); e.Op {
	case ir.OpAddr:
		return c.typeOf(e.X).Derive(ir.Pointer)
	case ir.OpMember, ir.OpArrow:
		if owner := c.Owner(id); owner.Kind == ir.Struct && !link.IsAddress(owner) {
			return systemMembers[[2]ir.Name{owner.Base, e.Name()}]
		}
	default:
	}
	return t
}

// measuredBy returns the type whose size a sizeof gives.
func (c *checker) measuredBy(sizeof *ir.Expr) ir.Type {
	if sizeof.Op == ir.OpSizeofExpr {
		return c.typeOf(sizeof.X)
	}
	return c.Measured(sizeof)
}

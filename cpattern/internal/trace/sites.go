package trace

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// Sites numbers the sites of one function, from 0. Its zero value is empty.
type Sites struct {
	All []Site
	ids ir.Table[SiteID]
}

// Clear empties the table, and keeps its memory.
func (t *Sites) Clear() {
	t.All = t.All[:0]
	t.ids.Clear()
}

// ID adds the site if it is new.
func (t *Sites) ID(s Site) SiteID {
	digest := s.digest()
	id, known := t.ids.Get(digest)
	if !known {
		id, t.All = SiteID(len(t.All)), append(t.All, s)
		t.ids.Set(digest, id)
	}
	return id
}

func (s *Site) digest() ir.Name {
	digest := ir.Combine(ir.Pair(s.Expr, s.Subject), ir.Pair(s.Local, s.Block))
	if s.Inner != (Ref{}) || s.Exit != (Ref{}) {
		digest = ir.Combine(ir.Combine(ir.Combine(digest, s.Inner.Function), s.Exit.Function), ir.Pair(s.Inner.Index, s.Exit.Index))
	}
	if s.Forwarded {
		return ^digest
	}
	return digest
}

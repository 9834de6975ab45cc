package guard

import "sync"

type Chime struct {
	inner sync.Mutex
	rung  int
}

func (c *Chime) Lock()          { c.inner.Lock() }
func (c *Chime) Unlock()        { c.rung++; c.inner.Unlock() }
func (c *Chime) UnlockQuietly() { c.inner.Unlock() }

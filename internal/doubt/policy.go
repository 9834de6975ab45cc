package doubt

// Verdict is what becomes of a candidate. A greater one is more doubtful.
type Verdict uint8

// The verdicts.
const (
	High Verdict = iota
	Low
	Dropped
)

// Decide is the only source of confidence: the strongest doubt that was raised and is not off decides.
func Decide(raised, off Set) Verdict {
	verdict := High
	for id := range raised.Without(off).All() {
		if id.Record().Effect == Drop {
			return Dropped
		}
		verdict = Low
	}
	return verdict
}

// Switches are for measuring what doubts do. The zero value is a normal run.
// They change results, so they belong in every cache key.
type Switches struct {
	// Off holds the doubts that have no effect.
	Off Set
	// ShowDropped reports dropped candidates with low confidence, and changes nothing else.
	ShowDropped bool
}

// On reports whether a doubt is in force. A walker asks this before it lets one steer.
func (s Switches) On(id ID) bool { return !s.Off.Has(id) }

// Shows reports whether a candidate with that verdict becomes a finding.
func (s Switches) Shows(v Verdict) bool { return v != Dropped || s.ShowDropped }

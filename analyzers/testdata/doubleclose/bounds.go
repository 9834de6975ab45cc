package doubleclose

type relay struct{ done chan int }

func (r *relay) channel() chan int {
	// An accessor is followed however long its comments are, and however long the names in it are.
	// Were its size counted in bytes, these lines would push it over the bound, its call would be
	// unknown code, and the two calls below would seem to give two different channels. So a change
	// to nothing but a comment would make a finding come or go, which no user could make sense of.
	// It takes five lines of this length to get there.
	return r.done
}

func commentedAccessorBad(r *relay) {
	close(r.channel())
	close(r.channel()) // want "closed twice"
}

func eitherHandleBad(a, b chan int, flag bool) {
	c := a
	if flag {
		c = b
	}
	close(c)
	close(a) // want "closed twice"
}

func eitherHandleOK(a, b chan int, flag bool) {
	c, other := a, b
	if flag {
		c, other = b, a
	}
	close(c)
	close(other)
}

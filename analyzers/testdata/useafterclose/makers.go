package useafterclose

// The goroutines that two constructors start work on different objects.

type portalOK struct{ faults chan error }

func openPlainPortal(serve func() error) *portalOK {
	p := &portalOK{faults: make(chan error, 1)}
	go func() {
		p.faults <- serve()
		close(p.faults)
	}()
	return p
}

func openSecurePortal(serve func() error) *portalOK {
	p := &portalOK{faults: make(chan error, 1)}
	go func() {
		p.faults <- serve()
		close(p.faults)
	}()
	return p
}

type portalBad struct{ faults chan error }

func openDoublePortal(serve, serveSecure func() error) *portalBad {
	p := &portalBad{faults: make(chan error, 1)}
	go func() {
		p.faults <- serve()
		close(p.faults) // want "closes `faults` without waiting"
	}()
	go func() {
		p.faults <- serveSecure()
	}()
	return p
}

package failedinit

import (
	"database/sql"
	"log"
	"net"

	"fixtures/lib/require"
)

// The path ends before it comes to the cleanup.

func usedFirstOK() {
	db, err := sql.Open("", "")
	if err != nil {
		log.Print(err)
	}
	db.Exec("")
	db.Close()
}

func closedFirstBad() {
	db, err := sql.Open("", "")
	if err != nil {
		log.Print(err)
	}
	db.Close() // want "is nil because the call that makes it has failed"
}

func assertedOK(t require.T, a net.Listener) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		log.Print(err)
	}
	require.NoError(t, err)
	if err := a.Close(); err != nil {
		c.Close()
	}
}

func assertedBad(t require.T, a net.Listener) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		log.Print(err)
	}
	require.Note(t, err)
	if err := a.Close(); err != nil {
		c.Close() // want "is nil because the call that makes it has failed"
	}
}

func usedInLoopOK(turns int) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		log.Print(err)
	}
	for i := 0; i < turns; i++ {
		c.Write(nil)
	}
	c.Close()
}

func loopOnlyOnSuccessBad(turns int) {
	c, err := net.Dial("tcp", "")
	if err == nil {
		for range turns {
			c.Write(nil)
		}
	}
	c.Close() // want "is nil because the call that makes it has failed"
}

func usedInGoroutineOK(done chan bool) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		log.Print(err)
	}
	go func() {
		c.Write(nil)
		done <- true
	}()
	<-done
	c.Close()
}

func otherGoroutineBad(done chan bool) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		log.Print(err)
	}
	go func() { done <- true }()
	<-done
	c.Close() // want "is nil because the call that makes it has failed"
}

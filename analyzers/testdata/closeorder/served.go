package closeorder

import (
	"database/sql"
	"net"
	"net/http"
	"sync"
)

// Closing a server is what ends the goroutine that serves.

type frontDoor struct {
	server http.Server
	group  sync.WaitGroup
}

func (d *frontDoor) Start(listener net.Listener) {
	d.group.Add(1)
	go func() {
		defer d.group.Done()
		d.server.Serve(listener)
	}()
}

func (d *frontDoor) Stop() {
	d.server.Close()
	d.group.Wait()
}

type backOffice struct {
	db    *sql.DB
	group sync.WaitGroup
}

func (o *backOffice) Start() {
	o.group.Add(1)
	go func() {
		defer o.group.Done()
		o.db.Exec("")
	}()
}

func (o *backOffice) Stop() {
	o.db.Close() // want "is closed before the goroutines that use it are waited for"
	o.group.Wait()
}

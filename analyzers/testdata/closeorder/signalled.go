package closeorder

import (
	"os"
	"time"
)

// To tell a goroutine to stop is not to wait for it.

type hastySyncer struct {
	file storage
	stop chan struct{}
}

type storage interface {
	Sync() error
	Close() error
}

func newHastySyncer(file *os.File) *hastySyncer {
	s := &hastySyncer{file, make(chan struct{})}
	go s.loop()
	return s
}

func (s *hastySyncer) loop() {
	for {
		select {
		case <-s.stop:
			return
		case <-time.After(time.Second):
			s.file.Sync()
		}
	}
}

func (s *hastySyncer) Close() error {
	close(s.stop)
	return s.file.Close() // want "closes `file` without waiting for the goroutine"
}

type patientSyncer struct {
	file       storage
	stop, done chan struct{}
}

func newPatientSyncer(file *os.File) *patientSyncer {
	s := &patientSyncer{file, make(chan struct{}), make(chan struct{})}
	go s.loop()
	return s
}

func (s *patientSyncer) loop() {
	defer close(s.done)
	for {
		select {
		case <-s.stop:
			return
		case <-time.After(time.Second):
			s.file.Sync()
		}
	}
}

func (s *patientSyncer) Close() error {
	close(s.stop)
	<-s.done
	return s.file.Close()
}

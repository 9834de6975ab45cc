package useafterclose

import (
	"os"
	"testing"
)

func TestOnPurposeOK(t *testing.T) {
	f, _ := os.Open("file")
	f.Close()
	if _, err := f.Stat(); err == nil {
		t.Fatal("no error")
	}
}

type recordingMock struct {
	log   *os.File
	calls []string
}

func (m *recordingMock) Close() { m.log.Close() }

func exercisedMockOK(log *os.File, exercise func(*recordingMock)) *recordingMock {
	mock := &recordingMock{log: log}
	defer mock.Close()
	exercise(mock)
	return mock
}

func mockCallsOK(log *os.File) int { return len(exercisedMockOK(log, nil).calls) }

package keepalive

import (
	"net"
	"os"
	"syscall"
)

type Volume interface {
	File() *os.File
	Name() string
}

func SyncVolumeBad(volume Volume) error {
	return syscall.Fsync(int(volume.File().Fd())) // want "works on the raw handle"
}

func SyncVolumeOK(volume Volume) string {
	syscall.Fsync(int(volume.File().Fd()))
	return volume.Name()
}

func SocketCopyBad(conn *net.TCPConn) error {
	copied, _ := conn.File()
	syscall.SetNonblock(int(copied.Fd()), true) // want "the raw handle of `copied`"
	return conn.Close()
}

type Journal struct{ file *os.File }

func (j *Journal) Sync() error { return syscall.Fsync(int(j.file.Fd())) }

func SyncFile(file *os.File) error { return syscall.Fsync(int(file.Fd())) }

func GivenFileBad(path string) error {
	file, _ := os.Open(path)
	return SyncFile(file) // want "the raw handle of `file`"
}

func FileInFieldOK(path string) error {
	file, _ := os.Open(path)
	return (&Journal{file}).Sync()
}

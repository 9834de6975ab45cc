# The functions of the standard library and golang.org/x/sys whose caller has to release the result.
# They are apart from the other Go models, since a row there changes what is assumed of a call.

- names: [os.Open, os.OpenFile, os.Create, os.CreateTemp, os.Pipe, os.OpenRoot, os.OpenInRoot, os.Root.Open, os.Root.OpenFile,
    os.Root.Create, os.Root.OpenRoot, io/ioutil.TempFile, archive/zip.OpenReader, debug/elf.Open, debug/macho.Open, debug/pe.Open]
  acquires: result
- names: [net.Dial, net.DialTimeout, net.DialTCP, net.DialUDP, net.DialIP, net.DialUnix, net.Dialer.Dial, net.Dialer.DialContext,
    net.Listen, net.ListenTCP, net.ListenUDP, net.ListenIP, net.ListenUnix, net.ListenUnixgram, net.ListenPacket,
    net.ListenMulticastUDP, net.ListenConfig.Listen, net.ListenConfig.ListenPacket, net.FileConn, net.FileListener,
    net.FilePacketConn, net.Listener.Accept, net.TCPListener.Accept, net.TCPListener.AcceptTCP, net.UnixListener.Accept,
    net.UnixListener.AcceptUnix, net.conn.File, net.TCPListener.File, net.UnixListener.File, crypto/tls.Dial,
    crypto/tls.DialWithDialer, crypto/tls.Dialer.Dial, crypto/tls.Dialer.DialContext, crypto/tls.Listen, net/rpc.Dial,
    net/rpc.DialHTTP, net/smtp.Dial, net/textproto.Dial, log/syslog.Dial, log/syslog.New]
  acquires: result
- names: [net/http.Get, net/http.Post, net/http.PostForm, net/http.Client.Do, net/http.Client.Get, net/http.Client.Post,
    net/http.Client.PostForm, net/http.RoundTripper.RoundTrip, net/http.Transport.RoundTrip, net/http.Hijacker.Hijack]
  acquires: result
# A transaction closes its own statements.
- names: [database/sql.Open, database/sql.OpenDB, database/sql.DB.Conn, database/sql.DB.Begin, database/sql.DB.BeginTx,
    database/sql.DB.Prepare, database/sql.DB.PrepareContext, database/sql.DB.Query, database/sql.DB.QueryContext,
    database/sql.Conn.BeginTx, database/sql.Conn.PrepareContext, database/sql.Conn.QueryContext, database/sql.Stmt.Query,
    database/sql.Stmt.QueryContext, database/sql.Tx.Query, database/sql.Tx.QueryContext]
  acquires: result
- names: [syscall.Open, syscall.Openat, syscall.Creat, syscall.Socket, syscall.Accept, syscall.Accept4, syscall.Dup,
    syscall.EpollCreate, syscall.EpollCreate1, syscall.InotifyInit, syscall.InotifyInit1, syscall.Kqueue, syscall.Mmap,
    syscall.CreateFile, golang.org/x/sys/unix.Open, golang.org/x/sys/unix.Openat, golang.org/x/sys/unix.Openat2,
    golang.org/x/sys/unix.Creat, golang.org/x/sys/unix.Socket, golang.org/x/sys/unix.Accept, golang.org/x/sys/unix.Accept4,
    golang.org/x/sys/unix.Dup, golang.org/x/sys/unix.EpollCreate, golang.org/x/sys/unix.EpollCreate1,
    golang.org/x/sys/unix.Eventfd, golang.org/x/sys/unix.InotifyInit, golang.org/x/sys/unix.InotifyInit1,
    golang.org/x/sys/unix.Kqueue, golang.org/x/sys/unix.MemfdCreate, golang.org/x/sys/unix.PerfEventOpen,
    golang.org/x/sys/unix.PidfdOpen, golang.org/x/sys/unix.TimerfdCreate, golang.org/x/sys/unix.FanotifyInit,
    golang.org/x/sys/unix.Fsopen, golang.org/x/sys/unix.Fsmount, golang.org/x/sys/unix.OpenTree, golang.org/x/sys/unix.Mmap,
    golang.org/x/sys/windows.CreateFile, golang.org/x/sys/windows.OpenProcess, golang.org/x/sys/windows.Socket]
  acquires: result

# A client stream ends with its context. That is known by its methods, since generated code opens it.
modules: [google.golang.org/grpc]
models:
- {names: [.ClientConn.Close], releases: receiver, repeat: fails}
- names: [.ClientConn.GetState, .ClientConn.Target, .ClientConn.CanonicalTarget, .ClientConn.WaitForStateChange]
  ignores: [receiver]
- {names: [.ClientConn.NewStream], wraps: receiver, borrows: arg1}
- {names: [.ClientConn.Invoke]}
- {names: [.Server.Serve], adopts: arg1}
- {names: [/mem.BufferPool.Put], releases: arg1, kind: pooled}

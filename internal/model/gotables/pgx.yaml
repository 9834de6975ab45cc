# Rows read from their connection as they are asked for, under the context of their query.
modules: [github.com/jackc/pgx]
models:
- {names: [.Conn.Close, .Rows.Close, .BatchResults.Close, /pgxpool.Pool.Close, /pgxpool.Conn.Release], releases: receiver}
- {names: [.Tx.Commit, .Tx.Rollback, /pgxpool.Tx.Commit, /pgxpool.Tx.Rollback], releases: receiver, repeat: fails}
- names: [.Conn.IsClosed, .Conn.Config, .Conn.PgConn, .Conn.TypeMap, .Tx.Conn, .Rows.Err, .Rows.CommandTag, .Rows.Conn,
    .Rows.FieldDescriptions, /pgxpool.Pool.Stat, /pgxpool.Pool.Config]
  ignores: [receiver]
- names: [.Conn.Query, .Conn.QueryRow, .Conn.SendBatch, .Tx.Query, .Tx.QueryRow, .Tx.SendBatch,
    /pgxpool.Conn.Query, /pgxpool.Conn.QueryRow, /pgxpool.Conn.SendBatch]
  wraps: receiver
  borrows: arg1
- {names: [/pgxpool.Pool.Query, /pgxpool.Pool.QueryRow, /pgxpool.Pool.SendBatch], borrows: arg1}
- names: [.Conn.Begin, .Conn.BeginTx, .Tx.Begin, .BatchResults.Query, .BatchResults.QueryRow,
    /pgxpool.Conn.Begin, /pgxpool.Conn.BeginTx, /pgxpool.Conn.Conn]
  borrows: receiver
- {names: [.Rows.Next], advances: receiver}
- {names: [.BeginFunc], lends-to: arg3}
- {names: [.BeginTxFunc], lends-to: arg4}
- {names: [/pgxpool.Pool.AcquireFunc], lends-to: arg2}
# These only use their receiver.
- names: [.Conn.Exec, .Conn.Ping, .Conn.CopyFrom, .Tx.Exec, .Tx.CopyFrom, .Tx.Prepare, .Rows.Scan, .Rows.Values, .Row.Scan,
    .BatchResults.Exec, /pgxpool.Pool.Acquire, /pgxpool.Pool.Begin, /pgxpool.Pool.BeginTx, /pgxpool.Pool.Exec,
    /pgxpool.Conn.Exec, /pgxpool.Conn.Ping]

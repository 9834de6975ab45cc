# Buckets, cursors, keys and values are valid for the life of their transaction, which reads them from a mapping.
modules: [go.etcd.io/bbolt]
models:
- {names: [.DB.Close], releases: receiver}
- {names: [.DB.Path, .DB.String, .DB.GoString, .DB.Stats, .DB.IsReadOnly], ignores: [receiver]}
- {names: [.DB.View, .DB.Update, .DB.Batch], lends-to: arg1}
- {names: [.DB.Begin], borrows: receiver}
- {names: [.Tx.Commit, .Tx.Rollback], releases: receiver, repeat: fails}
- {names: [.Tx.ID, .Tx.DB, .Tx.Stats, .Tx.Writable, .Bucket.Tx, .Bucket.Writable], ignores: [receiver]}
- names: [.Tx.Bucket, .Tx.CreateBucket, .Tx.CreateBucketIfNotExists, .Tx.Cursor,
    .Bucket.Bucket, .Bucket.CreateBucket, .Bucket.CreateBucketIfNotExists, .Bucket.Cursor, .Bucket.Get,
    .Cursor.Bucket, .Cursor.First, .Cursor.Last, .Cursor.Next, .Cursor.Prev, .Cursor.Seek]
  borrows: receiver
- {names: [.Tx.ForEach, .Bucket.ForEach, .Bucket.ForEachBucket], lends-to: arg1, borrows: receiver}
# These only use their receiver.
- {names: [.Tx.DeleteBucket, .Bucket.Put, .Bucket.Delete, .Bucket.DeleteBucket, .Bucket.NextSequence, .Cursor.Delete]}

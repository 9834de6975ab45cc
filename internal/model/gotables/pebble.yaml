# Closed iterators and batches go back to pools. What Get returns is covered by the convention for a closer beside bytes.
modules: [github.com/cockroachdb/pebble]
models:
- {names: [.DB.Close, .Snapshot.Close, .Iterator.Close], releases: receiver, repeat: harmful}
- {names: [.Batch.Close], releases: receiver, repeat: fails}
- {names: [.Batch.Repr], borrows: receiver}
- {names: [.Iterator.Key, .Iterator.Value, .Iterator.ValueAndErr], borrows: receiver, until: next}
- {names: [.Iterator.RangeBounds], borrows: receiver}
- names: [.Iterator.First, .Iterator.Last, .Iterator.Next, .Iterator.NextPrefix, .Iterator.NextWithLimit, .Iterator.Prev,
    .Iterator.PrevWithLimit, .Iterator.SeekGE, .Iterator.SeekGEWithLimit, .Iterator.SeekLT, .Iterator.SeekLTWithLimit,
    .Iterator.SeekPrefixGE]
  advances: receiver
# These only use their receiver.
- names: [.DB.Get, .DB.Set, .DB.Delete, .DB.NewIter, .Snapshot.Get, .Snapshot.NewIter, .Batch.Get, .Batch.Set,
    .Batch.Delete, .Batch.Commit, .Iterator.Valid, .Iterator.Error]

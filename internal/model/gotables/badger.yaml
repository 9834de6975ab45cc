# An item is valid for the life of its transaction, or until its iterator moves on.
modules: [github.com/dgraph-io/badger]
models:
- {names: [.DB.Close], releases: receiver}
- {names: [.DB.IsClosed, .DB.Opts, .DB.Size, .Txn.ReadTs], ignores: [receiver]}
- {names: [.DB.View, .DB.Update], lends-to: arg1}
- {names: [.Txn.Commit, .Txn.CommitWith], releases: receiver, repeat: fails}
- {names: [.Txn.Discard, .Iterator.Close], releases: receiver}
- {names: [.Txn.Get, .Txn.NewIterator, .Txn.NewKeyIterator, .Item.Key], borrows: receiver}
- {names: [.Iterator.Item], borrows: receiver, until: next}
- {names: [.Iterator.Next, .Iterator.Seek, .Iterator.Rewind], advances: receiver}
- {names: [.Item.Value], lends-to: arg1}
# These only use their receiver.
- {names: [.Txn.Set, .Txn.SetEntry, .Txn.Delete, .Item.KeyCopy, .Item.ValueCopy, .Iterator.Valid, .Iterator.ValidForPrefix]}

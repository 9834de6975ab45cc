package useafterclose

type spool interface {
	Close() error
	DeleteAll() error
	DeleteEntry(key string) error
}

func deletesTheWholeAfterClose(s spool) error {
	s.Close()
	return s.DeleteAll()
}

func deletesAnEntryAfterClose(s spool) error {
	s.Close()
	return s.DeleteEntry("key") // want `after it was closed`
}

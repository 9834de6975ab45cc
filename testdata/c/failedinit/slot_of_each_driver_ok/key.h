struct key { void *data; };

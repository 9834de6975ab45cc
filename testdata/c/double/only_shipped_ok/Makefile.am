EXTRA_DIST = \
	README \
	sample.c

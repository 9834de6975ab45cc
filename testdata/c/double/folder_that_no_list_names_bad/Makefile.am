app_SOURCES = \
	src/part_a.c \
	src/part_b.c \
	src/part_c.c \
	src/part_d.c \
	src/part_e.c \
	src/part_f.c \
	src/part_g.c \
	src/part_h.c \
	contrib/old/add.c

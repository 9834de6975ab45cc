tool_SOURCES = part_a.c part_b.c part_c.c part_d.c part_e.c part_f.c part_g.c part_h.c
tool_SOURCES += new_legacy.c legacy.h

noinst_PROGRAMS = sample
sample_SOURCES = sample.c
EXTRA_DIST = README

SOURCES += legacy.c

SOURCES += modern.c

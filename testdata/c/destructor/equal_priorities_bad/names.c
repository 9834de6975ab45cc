#include <stdlib.h>

#include "exit.h"

static struct { int *counts; } names;

void names_init(void) { names.counts = calloc(4, sizeof(int)); }
int names_count(void) { return names.counts[0]; }

AT_UNLOAD(names_free, ) { free(names.counts); }

#include "../lib/memory.c"

#include <stdlib.h>

char *shared_table;

__attribute__((destructor)) static void base_unload(void) { free(shared_table); }

#include <stdlib.h>

void report(const char *format, ...) { exit(1); }

#include <stdlib.h>

void report(const char *format, ...) { abort(); }

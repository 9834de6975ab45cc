#include <stdlib.h>

static char *buffer;

static void drop_buffer(void) { free(buffer); }
static void flush_buffer(void) { buffer[0] = 0; } // want c-destructor-order

void start_buffer(void)
{
	buffer = malloc(8);
	atexit(flush_buffer);
	atexit(drop_buffer);
}

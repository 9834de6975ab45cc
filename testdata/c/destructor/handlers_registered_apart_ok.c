#include <stdlib.h>

static char *buffer;

static void drop_buffer(void) { free(buffer); }
static void flush_buffer(void) { buffer[0] = 0; } // held back by c-unknown-order

void start_buffer(void)
{
	buffer = malloc(8);
	atexit(drop_buffer);
}

void start_flushing(void) { atexit(flush_buffer); }

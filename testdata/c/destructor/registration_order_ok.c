#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *cache;

static void cache_free(void) { free(cache); }
static void cache_flush(void) { puts(cache); }

int main(void)
{
	cache = strdup("entries");
	atexit(cache_free);
	atexit(cache_flush);
	return 0;
}

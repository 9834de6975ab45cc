#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *cache;

static void cache_free(void) { free(cache); }
static void cache_flush(void) { puts(cache); } // want c-destructor-order "exit handler `cache_flush`"

int main(void)
{
	cache = strdup("entries");
	atexit(cache_flush);
	atexit(cache_free);
	return 0;
}

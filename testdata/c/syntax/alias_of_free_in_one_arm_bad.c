#include <stdlib.h>

#ifdef WITH_HEAP_TRACKING
#define mem_put(block) heaptrace_put(block, __FILE__, __LINE__)
#else
#define mem_put free
#endif

int drop(char *line)
{
	if (!line[0]) {
		mem_put(line);
	}
	mem_put(line); // want c-double-release
	return 0;
}

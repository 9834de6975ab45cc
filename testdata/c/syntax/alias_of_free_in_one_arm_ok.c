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
		return -1;
	}
	mem_put(line);
	return 0;
}

#include <errno.h>
#include <stdlib.h>

#define KEEPING_ERRNO for (int saved = errno, turns = 2; turns--; errno = saved)

void discard(char *line)
{
	KEEPING_ERRNO {
		free(line); // want c-double-release
	}
}

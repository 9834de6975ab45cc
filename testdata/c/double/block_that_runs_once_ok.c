#include <errno.h>
#include <stdlib.h>

#define KEEPING_ERRNO for (int saved = errno, turns = 1; turns--; errno = saved)

void discard(char *line)
{
	KEEPING_ERRNO {
		free(line);
	}
}

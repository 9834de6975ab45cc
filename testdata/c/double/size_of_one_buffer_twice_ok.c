/* The header that defines LINE_ROOM is absent. */
#include <stdlib.h>

void drop(char *line, size_t length)
{
	char room[LINE_ROOM];

	if (length > sizeof(room))
		free(line);
	if (length <= sizeof(room))
		free(line);
}

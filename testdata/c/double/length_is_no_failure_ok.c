#include <stdlib.h>
#include <string.h>

int ready(void);

static int send_line(char *line)
{
	int length;

	if (!ready())
		return -1;
	length = strlen(line);
	free(line);
	return length;
}

void say(char *line)
{
	if (send_line(line) < 0)
		free(line);
}

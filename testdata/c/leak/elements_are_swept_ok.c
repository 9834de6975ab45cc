#include <stdlib.h>
#include <string.h>

int run(char **words);

int expand(const char *first, const char *second, int mode)
{
	char *words[4], **next = words;
	int status = -1;

	if (mode & 1)
		*next++ = strdup(first);
	if (!(*next++ = strdup(second)))
		goto done;
	if (access(second, 0) < 0)
		goto done;
	status = 0;
done:
	while (next-- != words)
		free(*next);
	return status;
}

#include <stdlib.h>
#include <unistd.h>

static int load(int fd, char **out)
{
	char *line = malloc(16);
	int status;

	if (!line)
		return 1;
	status = fsync(fd);
	if (status == -1) {
		status = 12;
		goto done;
	}
	*out = line;
	if (fd > 9)
		status = 22;
done:
	if (status != 0)
		free(line);
	return status;
}

int run(int fd)
{
	char *line = NULL;
	int status = load(fd, &line);

	if (status != 0)
		goto done;
	line[0] = 0;
done:
	free(line); // want c-close-after-failed-init
	return status;
}

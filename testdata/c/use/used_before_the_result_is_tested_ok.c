#include <stdlib.h>

struct line {
	int busy;
};

int dial(void);

static int redial(struct line *line)
{
	if (dial() < 0) {
		free(line);
		return -1;
	}
	return 0;
}

int recover(struct line *line)
{
	int status = redial(line);

	if (status < 0)
		return status;
	line->busy = 0;
	return status;
}

// Every sender returns 0 or a negative code, so a result that is not 0 always leaves at the second test.
#include <stdlib.h>
#include <unistd.h>

struct port { int (*send)(const char *); };

static int send_out(const char *part) { return write(1, part, 0) < 0 ? -1 : 0; }
static int send_nowhere(const char *part) { return part[0] ? 0 : -2; }

static const struct port ports[] = { { send_out }, { send_nowhere } };

int run(int argc, char **argv)
{
	char *body = calloc(1, 4);
	int rc;

	(void)argv;
	if (!body)
		return 1;
	rc = ports[argc & 1].send(body);
	if (rc != 0) {
		free(body);
		if (rc < 0)
			return 0;
	}
	free(body);
	return 0;
}

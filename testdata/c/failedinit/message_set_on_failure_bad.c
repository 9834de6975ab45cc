#include <stdlib.h>
#include <string.h>

static int apply(int kind, char **message)
{
	if (kind == 1)
		return 0;
	return -1;
}

static void run(int kind)
{
	char *message;

	if (apply(kind, &message) != 0)
		free(message); // want c-close-after-failed-init "has not set it"
}

int main(int argc, char **argv)
{
	run(argc + 1);
	return 0;
}

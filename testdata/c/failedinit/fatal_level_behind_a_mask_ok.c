#include <stdlib.h>

enum { WARNING = 1, FATAL = 2 };

extern unsigned enabled;

static void say(unsigned level)
{
	if (enabled & level && level & FATAL)
		abort();
}

static void complain(unsigned level) { say(level); }

int probe(void);

static int make(char **out)
{
	*out = malloc(8);
	if (probe() == 0)
		return 0;
	free(*out);
	return -1;
}

void run(void)
{
	char *text;

	if (make(&text) != 0)
		complain(FATAL);
	free(text);
}

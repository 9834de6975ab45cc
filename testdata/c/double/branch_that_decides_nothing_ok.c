#include <stdlib.h>

struct settings { int quiet; };

void reload(struct settings *settings);
void say(const char *text);

void finish(struct settings *settings, char *name)
{
	if (settings->quiet)
		say("starting");
	reload(settings);
	free(name);
	if (!settings->quiet)
		say("done");
}

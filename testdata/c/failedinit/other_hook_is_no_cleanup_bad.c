#include <stdlib.h>

static struct { int *list; } settings;

int read_list(const char *text, int *list);

static int on_option(const char *text)
{
	settings.list = malloc(64);
	if (!settings.list)
		return -1;
	if (read_list(text, settings.list) != 0) {
		free(settings.list); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}

static void on_cleanup(void)
{
	if (settings.list)
		free(settings.list);
}

const struct { int (*option)(const char *); void (*last)(void); } tool = { on_option, on_cleanup };

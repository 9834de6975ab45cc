#include <stdlib.h>

struct console { char *screen; };

int console_attach(char *screen);

#ifdef _WIN32
int console_init(struct console *c)
{
	c->screen = malloc(80);
	if (!c->screen)
		return -1;
	if (console_attach(c->screen) < 0) {
		free(c->screen);
		return -1;
	}
	return 0;
}
#elif defined(HAVE_CURSES)

void console_fini(struct console *c)
{
	if (c->screen)
		free(c->screen);
}
#endif

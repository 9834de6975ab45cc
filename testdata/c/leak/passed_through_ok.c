#include <glib.h>

void show_dotted(const char *name)
{
	char *dotted = g_strdelimit(g_strdup(name), "-", '.');

	g_print("%s", dotted);
	g_free(dotted);
} // held back by c-nameless-result

#include <glib.h>

G_LOCK_DEFINE_STATIC(entry);
static GSList *entries;

int forget_first(void)
{
	char *entry;

	G_LOCK(entry);
	if (!entries) {
		G_UNLOCK(entry);
		return -1;
	}
	entry = entries->data;
	entries = entries->next;
	g_free(entry);
	G_UNLOCK(entry);
	return 0;
}

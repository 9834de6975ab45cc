#include <glib.h>

gboolean try_start(GError **error);

gboolean start(GError **error)
{
	g_autoptr(GError) local = NULL;

	if (!try_start(&local)) {
		g_propagate_error(error, g_steal_pointer(&local));
		return FALSE;
	}
	return TRUE;
}

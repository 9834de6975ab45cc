#include <glib.h>

gboolean try_start(GError **error);

gboolean start(GError **error)
{
	g_autoptr(GError) local = NULL;

	if (!try_start(&local)) {
		g_propagate_error(error, local);
		return FALSE; // want c-double-release
	}
	return TRUE;
}

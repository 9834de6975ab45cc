#include <glib.h>

GKeyFile *load_settings(void);

GKeyFile *settings(void)
{
	g_autoptr(GKeyFile) file = load_settings();

	return file; // want c-use-after-release
}

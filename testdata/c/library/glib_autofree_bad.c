#include <glib.h>

char *profile_path(const char *name)
{
	g_autofree char *path = g_strdup_printf("%s.profile", name);

	if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
		g_free(path);
		return NULL; // want c-double-release
	}
	return g_steal_pointer(&path);
}

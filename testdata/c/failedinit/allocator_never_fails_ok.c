#include <glib.h>

void report(const GError *error);

void disconnect(int hung_up)
{
	GError *error = NULL;

	if (hung_up) {
		error = g_error_new(1, 2, "hung up");
		goto failed;
	}
	return;
failed:
	if (error)
		report(error);
	g_error_free(error);
}

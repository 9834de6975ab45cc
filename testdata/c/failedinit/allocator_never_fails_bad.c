#include <glib.h>

void report(const GError *error);

void disconnect(int hung_up)
{
	GError *error = NULL;

	if (hung_up) {
		goto failed;
	}
	return;
failed:
	if (error)
		report(error);
	g_error_free(error); // want c-close-after-failed-init "does not accept null"
}

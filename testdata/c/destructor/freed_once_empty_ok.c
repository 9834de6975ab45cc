#include <stdlib.h>

struct table { int item_count; };

static struct table *windows;

void table_remove(struct table *table, int id);

void windows_init(void) { windows = calloc(1, sizeof(*windows)); }

static void window_close(int id)
{
	table_remove(windows, id);
	if (windows->item_count == 0) {
		free(windows);
		windows = NULL;
	}
}

static int status_close(void) { return windows->item_count; }

void screen_fini(void)
{
	window_close(1);
	status_close();
}

#include <stdio.h>
#include <stdlib.h>

struct sink {
	FILE *file;
	int paused;
};

static int is_active(struct sink *sink)
{
	return !sink->paused;
}

static void sink_close(struct sink *sink)
{
	if (is_active(sink))
		fclose(sink->file);
}

int main(void)
{
	struct sink sink = { 0 };

	sink.file = fopen("/no/such/file", "w");
	if (!sink.file)
		sink_close(&sink); // want c-close-after-failed-init "does not accept null"
	return 0;
}

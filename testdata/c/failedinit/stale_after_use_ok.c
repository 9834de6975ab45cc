#include <stdlib.h>

struct writer {
	char *settings;
	int socket;
};

int dial(const char *settings);

void writer_free(struct writer *writer)
{
	if (writer->settings)
		free(writer->settings);
	free(writer);
}

static void drop_settings(struct writer *writer)
{
	free(writer->settings);
}

int writer_connect(struct writer *writer)
{
	writer->socket = dial(writer->settings);
	if (writer->socket < 0)
		return -1;
	drop_settings(writer);
	writer->settings = NULL;
	return 0;
}

void writer_empty(struct writer *writer)
{
	free(writer->settings); // held back by c-stale-on-success
}

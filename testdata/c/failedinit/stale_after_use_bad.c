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

int writer_connect(struct writer *writer)
{
	writer->socket = dial(writer->settings);
	if (writer->socket < 0) {
		free(writer->settings); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}

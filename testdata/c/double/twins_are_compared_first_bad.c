#include <stdlib.h>

struct reader {
	char *outer, *inner;
};

int reader_open(struct reader *reader)
{
	reader->inner = malloc(8);
	if (!reader->inner)
		return 0;
	reader->outer = reader->inner;
	return 1;
}

void reader_close(struct reader *reader)
{
	if (reader->outer != NULL) {
		free(reader->outer);
		reader->outer = NULL;
	}
	if (reader->inner != NULL) {
		free(reader->inner); // want c-double-release
		reader->inner = NULL;
	}
}

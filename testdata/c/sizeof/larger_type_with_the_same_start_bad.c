#include <stdlib.h>

struct stream {
	int kind, fd;
};

struct pipe {
	int kind;
};

struct stream *pipe_new(void)
{
	struct stream *stream = malloc(sizeof(struct pipe)); // want c-sizeof-mismatch

	return stream;
}

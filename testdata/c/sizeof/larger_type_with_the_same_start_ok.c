#include <stdlib.h>

struct stream {
	int kind, fd;
};

struct pipe {
	int kind, fd, peer;
};

struct stream *pipe_new(void)
{
	struct stream *stream = malloc(sizeof(struct pipe)); // held back by c-other-type

	return stream;
}

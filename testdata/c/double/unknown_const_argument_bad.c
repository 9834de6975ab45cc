// A wrapper that holds the stream as const hands it to a tracing library between two closes of its descriptor.
#include <unistd.h>
#include <tracing.h>

struct stream { int fd; int errors; };

static void stream_trace(const struct stream *s, const char *event)
{
	trace_event(event, s);
}

static int stream_close(struct stream *s)
{
	return s->fd >= 0 ? close(s->fd) : 0;
}

int stream_reset(struct stream *s)
{
	close(s->fd);
	s->errors++;
	stream_trace(s, "reset");
	return stream_close(s); // want c-double-release
}

// The only caller of the table never runs `stop` on an object whose `start` has failed.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct source { int fd; char first; };
struct source_ops { int (*start)(struct source *, const char *); void (*stop)(struct source *); };

static int file_source_init(struct source *s, const char *path)
{
	s->fd = open(path, O_RDONLY);
	if (s->fd < 0)
		return -1;
	if (read(s->fd, &s->first, 1) != 1) {
		close(s->fd);
		return -1;
	}
	return 0;
}

static void file_source_destroy(struct source *s)
{
	if (s->fd >= 0)
		close(s->fd);
}

static int null_source_init(struct source *s, const char *path) { s->first = path[0]; return 0; }
static void null_source_destroy(struct source *s) { (void)s; }

static const struct source_ops kinds[] = {
	{ file_source_init, file_source_destroy },
	{ null_source_init, null_source_destroy },
};

int run(int argc, char **argv)
{
	const struct source_ops *ops = &kinds[argc > 1];
	struct source *s = calloc(1, sizeof(*s));

	(void)argv;
	if (!s)
		return 1;
	if (ops->start(s, "/dev/null") == 0)
		ops->stop(s);
	free(s);
	return 0;
}

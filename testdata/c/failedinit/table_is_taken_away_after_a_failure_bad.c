#include <stdlib.h>

struct box;

struct box_ops {
	int (*load)(struct box *, int);
	void (*destroy)(struct box *);
};

struct box {
	const struct box_ops *ops;
	char *data;
};

int fill(int fd, char *data);

static void blob_destroy(struct box *box)
{
	if (box->data)
		free(box->data);
}

static int blob_load(struct box *box, int fd)
{
	if (!(box->data = malloc(16)))
		return -1;
	if (fill(fd, box->data)) {
		free(box->data); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}

static int skip_load(struct box *box, int fd) { return fill(fd, NULL); }

static const struct box_ops kinds[] = { { blob_load, blob_destroy }, { skip_load, NULL } };

void box_destroy(struct box *box)
{
	if (box->ops && box->ops->destroy)
		box->ops->destroy(box);
	free(box);
}

struct box *box_read(int fd, int kind)
{
	struct box *box = calloc(1, sizeof *box);

	if (!box)
		return NULL;
	box->ops = &kinds[kind];
	if (box->ops->load(box, fd)) {
		box_destroy(box);
		return NULL;
	}
	return box;
}

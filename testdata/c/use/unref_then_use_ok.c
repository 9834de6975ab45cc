// The width is read before the only reference to the image is dropped.
#include <stdio.h>
#include <stdlib.h>

struct image { int refs; int width; };

struct image *image_new(int width)
{
	struct image *im = malloc(sizeof(*im));

	if (!im)
		return NULL;
	im->refs = 1;
	im->width = width;
	return im;
}

void image_ref(struct image *im)
{
	__atomic_add_fetch(&im->refs, 1, __ATOMIC_RELAXED);
}

void image_unref(struct image *im)
{
	if (__atomic_sub_fetch(&im->refs, 1, __ATOMIC_ACQ_REL) == 0)
		free(im);
}

int run(void)
{
	struct image *im = image_new(640);

	if (!im)
		return 1;
	printf("%d\n", im->width);
	image_unref(im);
	return 0;
}

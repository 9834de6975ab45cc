#include <stdlib.h>

static int write_image(char **data)
{
	if (getenv("NO_IMAGES"))
		return -1;
	*data = malloc(1);
	return 0;
}

int save_image(void)
{
	char *data;

	if (write_image(&data) != 0) {
		free(data); // want c-close-after-failed-init
		return -1;
	}
	free(data);
	return 0;
}

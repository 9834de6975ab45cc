#include <stdlib.h>

static int write_image(char **data)
{
#if ENCODER_VERSION < 5
	return -1;
#endif
	*data = malloc(1);
	return 0;
}

int save_image(void)
{
	char *data;

	if (write_image(&data) != 0) {
		free(data); // held back by c-other-build
		return -1;
	}
	free(data);
	return 0;
}

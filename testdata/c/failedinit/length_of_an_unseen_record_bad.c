#include <stdlib.h>
#include <packer.h>

static long pack(const char *text, size_t size, char **packed)
{
	packer_buffer output;
	char *bytes = malloc(size);
	long result;

	if (!bytes)
		return -1;
	packer_run(&output, bytes, text);
	if (output.used < size) {
		*packed = bytes;
		result = packer_finish(&output);
	} else {
		result = -1;
	}
	if (result < 0)
		free(bytes);
	return result;
}

int store(const char *text, size_t size)
{
	char *packed = NULL;
	int status = 0;

	if (pack(text, size, &packed) < 0)
		status = -1;
	free(packed); // want c-close-after-failed-init
	return status;
}

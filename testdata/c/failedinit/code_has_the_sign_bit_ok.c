#include <errno.h>
#include <stdint.h>
#include <stdio.h>

#define FAILED(result) (((uint32_t)(result) & 0x80000000) != 0)

int32_t stream_open(FILE **stream, const char *path)
{
	FILE *file = fopen(path, "r");

	if (!file)
		return (int32_t)(0x80000000 + errno);
	*stream = file;
	return 0;
}

int32_t touch(const char *path)
{
	FILE *stream;
	int32_t result = stream_open(&stream, path);

	if (FAILED(result))
		return result;
	fclose(stream);
	return 0;
}

#include <stdio.h>
#include <stdlib.h>

struct sink { int is_file; union { char *buffer; FILE *file; }; };

void sink_close(struct sink *sink, int buffered, int streamed)
{
	if (buffered)
		free(sink->buffer);
	if (streamed)
		puts(sink->buffer); // want c-use-after-release
}

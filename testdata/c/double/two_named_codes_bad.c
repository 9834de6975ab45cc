// A value that equals one constant of an absent header does not equal another.
#include <stdlib.h>
#include <stream.h>

void on_event(int event, char *buffer)
{
	if (event == STREAM_ENDED)
		free(buffer);
	if (event == STREAM_ENDED)
		free(buffer); // want c-double-release
}

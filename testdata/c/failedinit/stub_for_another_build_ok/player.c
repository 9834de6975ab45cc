#include "audio.h"

#include <stdlib.h>

void play(void)
{
	FILE *device = audio_device();

	if (!getenv("TRACK"))
		goto out;
	return;
out:
	fclose(device);
}

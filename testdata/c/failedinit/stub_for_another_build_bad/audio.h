#include <stdio.h>

static inline FILE *audio_device(void)
{
	return NULL;
}

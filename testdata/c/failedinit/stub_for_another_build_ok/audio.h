#include <stdio.h>

#ifdef HAVE_AUDIO
FILE *audio_device(void);
#else
static inline FILE *audio_device(void)
{
	return NULL;
}
#endif

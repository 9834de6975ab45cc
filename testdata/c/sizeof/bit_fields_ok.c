#include <stdint.h>
#include <string.h>

struct header { uint32_t kind : 8, flags : 8, length : 16; };

uint32_t pack(const struct header *header)
{
	uint32_t word;

	memcpy(&word, header, sizeof(*header));
	return word;
}

#include <stdint.h>
#include <string.h>

struct header { uint32_t kind, flags, length; };

uint32_t pack(const struct header *header)
{
	uint32_t word;

	memcpy(&word, header, sizeof(*header)); // want c-sizeof-mismatch
	return word;
}

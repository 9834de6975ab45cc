#include <stdlib.h>
#include <string.h>

typedef struct { char name[64]; } record;

int main(void)
{
	record *r = malloc(sizeof(*r));
	memset(&r, 0, sizeof(*r)); // want c-sizeof-mismatch "address of a pointer"
	free(r);
	return 0;
}

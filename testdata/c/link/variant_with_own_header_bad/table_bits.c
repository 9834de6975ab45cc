#include <string.h>
#include "table.h"

void bits_clear(struct table *table)
{
	memset(table->cells, 0, sizeof(table->cells)); // want c-sizeof-mismatch
}

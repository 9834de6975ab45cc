#include <string.h>
#include "table.h"

void bits_clear(struct table *table)
{
	memset(table->cells, 0, 32 * sizeof(*table->cells));
}

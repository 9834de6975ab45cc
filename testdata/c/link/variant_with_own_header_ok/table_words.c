#include <string.h>
#include "table.h"

void words_clear(struct table *table)
{
	memset(table->cells, 0, sizeof(table->cells));
}

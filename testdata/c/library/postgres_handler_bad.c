#include "postgres.h"
#include <stdlib.h>

void run(char *query)
{
	PG_TRY();
	{
		SPI_execute(query, true, 0);
	}
	PG_CATCH();
	{
		free(query);
	}
	PG_END_TRY();
	free(query); // want c-double-release
}

#include <stdio.h>
#include <stdlib.h>

#include "exit.h"

static void report(void) { printf("%d\n", names_count()); }

AT_UNLOAD(report_at_exit, ) { report(); } // want c-destructor-order "`names.counts`"

int main(void)
{
	names_init();
	return 0;
}

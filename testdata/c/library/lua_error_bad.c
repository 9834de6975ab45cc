#include <lauxlib.h>
#include <stdlib.h>

void check_block(lua_State *L, char *block, size_t got)
{
	if (got == 0) {
		free(block);
		lua_warning(L, "nothing to read", 0);
	}
	free(block); // want c-double-release
}

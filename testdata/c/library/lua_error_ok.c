#include <lauxlib.h>
#include <stdlib.h>

void check_block(lua_State *L, char *block, size_t got)
{
	if (got == 0) {
		free(block);
		luaL_error(L, "nothing to read");
	}
	free(block);
}

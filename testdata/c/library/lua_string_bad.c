#include <lauxlib.h>
#include <stdio.h>

void give_up(lua_State *L)
{
	const char *message = lua_tostring(L, -1);

	lua_close(L);
	fprintf(stderr, "%s\n", message); // want c-release-order
}

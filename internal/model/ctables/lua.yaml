# Lua 5.1 to 5.4. Strings, userdata and threads belong to the state. Raising an error jumps out of the function.
- {names: [luaL_newstate], acquires: result, fails: null-pointer}
- {names: [lua_newstate], acquires: result, fails: null-pointer, keeps: [arg2], ignores: [arg2]}
- {names: [lua_close], releases: arg1}

- {names: [lua_error, luaL_argerror, luaL_typeerror, luaL_typerror], no-return: true}
- {names: [luaL_error], format: arg2, no-return: true}

- {names: [lua_tostring, luaL_checkstring, lua_pushstring, lua_pushlstring, lua_newthread], borrows: arg1}
- {names: [lua_tolstring, luaL_checklstring, luaL_tolstring], borrows: arg1, writes: [arg3]}
- {names: [lua_newuserdata, lua_newuserdatauv], borrows: arg1, buffers: [result], size: [arg2]}
- {names: [lua_pushlightuserdata], keeps: [arg2], ignores: [arg2]}
- {names: [luaL_loadbuffer, luaL_loadbufferx], fails: nonzero, buffers: [arg2], size: [arg3]}
- {names: [luaL_loadfile, luaL_loadfilex, luaL_loadstring, luaL_dofile, luaL_dostring, lua_pcall], fails: nonzero}
- {names: [luaL_openlibs, lua_call, lua_gettop, lua_settop, lua_pop, lua_type, lua_pushnil, lua_pushboolean, lua_pushinteger, lua_pushnumber, lua_pushvalue,
    lua_toboolean, lua_tointeger, lua_tonumber, lua_newtable, lua_createtable, lua_getfield, lua_setfield, lua_getglobal, lua_setglobal, lua_gettable, lua_settable,
    lua_rawgeti, lua_rawseti, lua_next, luaL_ref, luaL_unref, luaL_checkinteger, luaL_checknumber, luaL_checktype]}

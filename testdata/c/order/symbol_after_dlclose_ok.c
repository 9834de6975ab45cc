#include <dlfcn.h>

struct plugin { void *library; struct hooks { void (*detach)(void); } *hooks; };

void plugin_load(struct plugin *p, const char *path)
{
	p->library = dlopen(path, RTLD_NOW);
	p->hooks = dlsym(p->library, "hooks");
}

void plugin_unload(struct plugin *p)
{
	p->hooks->detach();
	dlclose(p->library);
}

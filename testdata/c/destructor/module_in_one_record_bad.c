// One record holds a module and a function that was looked up in it.
#include <dlfcn.h>

static struct { void *module; void (*disconnect)(void); } backend;

void backend_init(void)
{
	backend.module = dlopen("libbackend.so", RTLD_NOW);
	backend.disconnect = dlsym(backend.module, "disconnect");
}

void backend_terminate(void)
{
	dlclose(backend.module);
	backend.disconnect(); // want c-release-order
}

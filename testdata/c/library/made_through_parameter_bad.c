// A library fills a pointer, and has a release of the same nouns for it.
#include <mesh.h>

int configure(mesh_t *mesh)
{
	mesh_config_t *config;
	int err;

	if (mesh_config_read(mesh, &config) != 0)
		return -1;
	err = mesh_apply(mesh, config);
	mesh_config_release(config);
	if (err)
		goto fail;
	return 0;
fail:
	mesh_config_release(config); // want c-double-release
	return err;
}

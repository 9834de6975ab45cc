#include <stdlib.h>
#include <wayland-server.h>

extern const struct wl_interface seat_interface;

void unbind(struct wl_client *client)
{
	struct wl_resource *resource = wl_resource_create(client, &seat_interface, 1, 0);

	if (resource)
		wl_resource_destroy(resource);
}

int bind_seat(struct wl_client *client, int id, int is_busy)
{
	char *name = calloc(1, 8);
	struct wl_resource *resource = wl_resource_create(client, &seat_interface, 1, id);

	if (!resource || is_busy) {
		free(name);
		return -1;
	}
	wl_resource_set_user_data(resource, name);
	return 0;
}

void refuse(struct wl_client *client, int id)
{
	struct wl_resource *resource = wl_resource_create(client, &seat_interface, 1, id);

	if (!resource || id < 0)
		return;
	wl_resource_destroy(resource);
}

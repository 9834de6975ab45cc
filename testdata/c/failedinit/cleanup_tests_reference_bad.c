// A cleanup that tests for null accepts a reference that was taken to null.
#include <glib-object.h>

GObject *device_find(int id);

static GObject *device_of(int id) { return id < 0 ? NULL : device_find(id); }

static void device_drop(GObject **slot)
{
	g_object_unref(*slot);
}

int device_check(int id)
{
	GObject *device = device_of(id);
	GObject *held = g_object_ref(device);

	if (device == NULL) {
		device_drop(&held); // want c-close-after-failed-init
		return -1;
	}
	device_drop(&held);
	return 0;
}

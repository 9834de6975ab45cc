void gate_lock(void *gate);
void gate_unlock(void *gate);
void gate_destroy(void *gate);
int fill(void);

static void *gate, *spare;

int start(void)
{
	gate_lock(gate);
	if (fill() < 0) {
		gate_destroy(spare);
		return -1; // want c-held-lock
	}
	gate_unlock(gate);
	return 0;
}

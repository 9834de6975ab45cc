extern char *shared_table;

__attribute__((destructor)) static void client_unload(void) { shared_table[0] = 0; } // want c-destructor-order

int part_a(void) { return 0; }

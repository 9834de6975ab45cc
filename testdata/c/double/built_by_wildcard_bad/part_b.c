int part_b(void) { return 0; }

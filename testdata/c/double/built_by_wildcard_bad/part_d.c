int part_d(void) { return 0; }

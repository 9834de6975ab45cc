int part_e(void) { return 0; }

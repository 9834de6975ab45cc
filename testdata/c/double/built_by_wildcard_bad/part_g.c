int part_g(void) { return 0; }

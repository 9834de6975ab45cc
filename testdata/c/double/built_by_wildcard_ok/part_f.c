int part_f(void) { return 0; }

int part_h(void) { return 0; }

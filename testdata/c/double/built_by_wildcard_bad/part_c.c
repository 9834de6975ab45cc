int part_c(void) { return 0; }

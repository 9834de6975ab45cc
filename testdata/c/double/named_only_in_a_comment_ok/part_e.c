int part_e;

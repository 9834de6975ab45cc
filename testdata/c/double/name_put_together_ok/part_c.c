int part_c;

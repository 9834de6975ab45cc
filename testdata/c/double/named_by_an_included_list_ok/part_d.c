int part_d;

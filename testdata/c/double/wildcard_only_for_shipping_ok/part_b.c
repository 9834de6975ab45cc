int part_b;

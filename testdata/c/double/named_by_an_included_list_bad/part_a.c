int part_a;

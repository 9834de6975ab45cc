int part_g;

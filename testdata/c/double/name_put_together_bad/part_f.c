int part_f;

int part_h;

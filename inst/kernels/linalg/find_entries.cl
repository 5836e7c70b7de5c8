// Finds which entry of a sparse matrix, from 1, is at each of `length` places, or 0 if none is.
// Their rows and columns count from 0. A row that is below 0, as NA is, has none.

KERNEL find_entries(SLICE, global const int *restrict starts, global const int *restrict columns,
                    global const int *restrict wanted_rows,
                    global const int *restrict wanted_columns, global int *restrict found,
                    position_t length, position_t chunk) {
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, length);
  for (position_t k = GROUP_ID * chunk + get_local_id(0); k < end; k += GROUP_ITEMS) {
    const int row = wanted_rows[k];
    const int last = row < 0 ? 0 : starts[row + 1];
    int low = row < 0 ? 0 : starts[row];
    for (int high = last; low < high;) {
      const int middle = low + (high - low) / 2;
      const bool is_before = columns[middle] < wanted_columns[k];
      low = is_before ? middle + 1 : low;
      high = is_before ? high : middle;
    }
    found[k] = low < last && columns[low] == wanted_columns[k] ? low + 1 : 0;
  }
}

// Finds which entry of compressed rows, from 1, is at a row and a column, from 0. Gives 0 if none
// is, as for a row that is NA.
static inline int r_find_entry(int row, int column, global const int *starts, ulong n_starts,
                               global const int *columns, ulong n_entries) {
  const int last = row < 0 ? 0 : starts[row + 1];
  int low = row < 0 ? 0 : starts[row];
  for (int high = last; low < high;) {
    const int middle = low + (high - low) / 2;
    const bool is_before = columns[middle] < column;
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return low < last && columns[low] == column ? low + 1 : 0;
}

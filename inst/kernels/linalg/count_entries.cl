// Counts the entries in some `rows` of the product of two sparse matrices. Rows count from 1.
//
// A work-group takes a row at a time, and marks each column that it reaches with the row's number,
// among `width` marks of its own. Its work-items share a row of b, whose columns all differ.

KERNEL count_entries(SLICE, global const int *restrict a_starts,
                     global const int *restrict a_columns, global const int *restrict b_starts,
                     global const int *restrict b_columns, global const int *restrict rows,
                     global int *marks, global int *counts, position_t n_rows, position_t width) {
  marks += GROUP_ID * width;
  for (position_t k = GROUP_ID; k < n_rows; k += N_GROUPS) {
    const int row = rows[k];
    int found = 0;
    for (int entry = a_starts[row - 1]; entry < a_starts[row]; entry++) {
      const uint end = b_starts[a_columns[entry] + 1];
      for (uint i = b_starts[a_columns[entry]] + get_local_id(0); i < end; i += GROUP_ITEMS) {
        const int column = b_columns[i];
        found += marks[column] != row;
        marks[column] = row;
      }
#if GROUP_ITEMS > 1
      barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
    atomic_add(counts + k, found);
  }
}

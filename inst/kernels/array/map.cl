// Stores every element. A work-group takes `chunk` of them.

KERNEL map(PARAMETERS global value_t *restrict out, position_t length, position_t chunk) {
  value_t values[LANES];
  position_t first = get_group_id(0) * chunk + get_local_id(0);
#if CPU
  for (const position_t end = min(first + chunk, length); first < end; first += LANES) {
    evaluate(ARGUMENTS first, 1, length, values);
    if (first + LANES <= length) {
      vstore8(VECTOR(values), 0, out + first);
    } else {
      for (position_t l = 0; first + l < length; l++) {
        out[first + l] = values[l];
      }
    }
  }
#else
  evaluate(ARGUMENTS first, GROUP_ITEMS, length, values);
  EACH_LANE {
    if (first + l * GROUP_ITEMS < length) {
      out[first + l * GROUP_ITEMS] = values[l];
    }
  }
#endif
}

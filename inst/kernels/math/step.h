// Gives `first` + i `by`, for numbers that are each the sum of a float and a small rest, with
// little more than one rounding.
static inline float r_step_float(float first, float first_rest, float by, float by_rest, long i) {
  const float count = i;
  const float count_rest = i - (long)count;
  const float rough = fma(count, by, first);
  // The product's rounding error is exact, and so is Knuth's sum of two.
  const float product = count * by;
  const float sum = first + product;
  const float taken = sum - first;
  const float lost = fma(count, by, -product) + ((first - (sum - taken)) + (product - taken));
  const float value = sum + (lost + first_rest + count * by_rest + count_rest * by);
  return isfinite(value) ? value : rough;
}

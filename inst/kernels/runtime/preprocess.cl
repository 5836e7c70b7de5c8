// Starts a probe of a source's directives: see R/runtime-preprocess.R.

// The text that some macros expand to, as a string literal.
#define ROPENCL_QUOTE(words) #words
#define ROPENCL_TEXT(words) ROPENCL_QUOTE(words)

// Gives the size of a report, and as much of its text as there is room for.
void ropencl_copy(global uchar *text, global int *size, int room, constant char *report) {
  int at = 0;
  for (; report[at] != 0; at++) {
    if (at < room) {
      text[at] = report[at];
    }
  }
  *size = at;
}

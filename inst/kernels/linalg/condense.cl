// Takes a panel of reflections towards a condensed form: tridiagonal if the matrix is SYMMETRIC,
// and else upper bidiagonal. Reflections are as in householder.cl.
//
// Reflection t of a symmetric matrix clears column t below its subdiagonal. Otherwise the even ones
// clear a column of `a`, and the odd ones a column of its transpose `b`, so all read columns.
// The matrix itself is not updated. It stands for a - left right', and each reflection adds a
// column to those two, or two columns if it is symmetric. For `b` they change places.
//
// The panel has `count` reflections, with `done` before it. Each takes two steps: one finishes the
// last one's columns and brings its own column up to date, and one multiplies the rest by its
// vector. One more step finishes the last. `band` gets the diagonal and its neighbour in turn.
// `leads` has those of the odd reflections after `columns` others.
#include "matrix.h"
#include "steps.h"
#include "team.h"

// A work-group updates ROWS rows at a time, and its PARTS share the panel's columns.
#define ROWS (GROUP_ITEMS < 32 ? GROUP_ITEMS : 32)
#define PARTS (GROUP_ITEMS / ROWS)

// The matrix is scaled to about 1. A column whose squares add up to less counts as zeros.
#if VALUE_BITS == 64
#define NEGLIGIBLE 1e-280
#else
#define NEGLIGIBLE 1e-28f
#endif

KERNEL condense(SLICE, OUTPUT(a), OUTPUT(b), OUTPUT(left), OUTPUT(right), global real *work,
                global real *band, global real *leads, long rows, long columns, long done,
                long count, STEP_PARAMETERS) {
  local real shares[SHARES];
  local real parts[2][PARTS][ROWS];
  const uint id = get_local_id(0);
  const int n_groups = N_GROUPS;
  const int pitch = left_at.z;
  // The column that is reflected, the products of its vector with the panel and the matrix, and
  // each work-group's share of two sums.
  global real *x = work;
  global real *with_panel = x + rows;
  global real *products = with_panel + WIDTH;
  global real *squares = products + rows;
  global real *curvatures = squares + n_groups;
  EACH_STEP(step) {
    if (step > first_step) {
      AWAIT_GROUPS()
    }
    const int t = done + step / 2;
    const int k = SYMMETRIC ? t : t / 2;
    const bool is_odd = !SYMMETRIC && t % 2 == 1;
    const int height = is_odd ? columns : rows;
    const int first = SYMMETRIC || is_odd ? k + 1 : k;
    const int held = SYMMETRIC ? step / 2 * 2 : step / 2;
    global real *m = is_odd ? b + b_at.x : a + a_at.x;
    const long m_pitch = is_odd ? b_at.z : a_at.z;
    global real *own = is_odd ? right : left;
    global real *other = is_odd ? left : right;
    if (step % 2 == 0) {
      const bool finishes = step > 0;
      const bool starts = step / 2 < count;
      const int older = max(held - (SYMMETRIC ? 2 : 1), 0);
      const real lead = !finishes   ? 0
                        : SYMMETRIC ? leads[t - 1]
                                    : leads[(t - 1) / 2 + (is_odd ? 0 : columns)];
      const real tau = lead == 0 ? 0 : 1 / lead;
      // The symmetric update's vector is tau times the product, less `shift` times the
      // reflection's.
      real shift = 0;
      real at_k = 0;
      if (SYMMETRIC && finishes) {
        for (int c = id; c < max(older, n_groups); c += GROUP_ITEMS) {
          shift += (c < n_groups ? curvatures[c] : 0) -
                   (c < older ? with_panel[c] * with_panel[c ^ 1] : 0);
          at_k += c < older && k < height ? own[k + c * pitch] * with_panel[c ^ 1] : 0;
        }
        const real product = k < height ? products[k] : 0;
        shift = team_sum(shift, GROUP_ITEMS, shares) * tau * tau / 2;
        at_k = tau * (product - team_sum(at_k, GROUP_ITEMS, shares)) - shift * lead;
      }
      real tail = 0;
      for (int base = first - SYMMETRIC + GROUP_ID * ROWS; base < height; base += n_groups * ROWS) {
        const int i = base + id % ROWS;
        const bool leads_row = id < ROWS && i < height;
        real value = leads_row && starts ? m[i + k * m_pitch] : 0;
        real y = leads_row && finishes ? products[i] : 0;
        const real v = SYMMETRIC && leads_row && finishes ? own[i + older * pitch] : 0;
        real from_y = 0;
        real from_value = 0;
#pragma unroll 4
        for (int c = id / ROWS; c < (i < height ? older : 0); c += PARTS) {
          from_y = fma(own[i + c * pitch], with_panel[c ^ SYMMETRIC], from_y);
          from_value = fma(own[i + c * pitch], other[k + c * pitch], from_value);
        }
        SYNC();
        parts[0][id / ROWS][id % ROWS] = from_y;
        parts[1][id / ROWS][id % ROWS] = from_value;
        SYNC();
        if (leads_row) {
          UNROLLED(part, PARTS) {
            y -= parts[0][part][id];
            value -= parts[1][part][id];
          }
          y = tau * y - shift * v;
          value -= y * lead + v * at_k;
          if (finishes) {
            own[i + (held - 1) * pitch] = y;
          }
          if (finishes && SYMMETRIC) {
            other[i + older * pitch] = y;
          }
          if (starts) {
            *(i < first ? band + 2 * k : x + i) = value;
          }
          tail = i > first ? fma(value, value, tail) : tail;
        }
      }
      tail = team_sum(tail, ROWS, shares);
      if (id == 0) {
        squares[GROUP_ID] = tail;
      }
    } else {
      real tail = 0;
      for (int group = id; group < n_groups; group += GROUP_ITEMS) {
        tail += squares[group];
      }
      const real top = first < height ? x[first] : 0;
      tail = team_sum(tail, GROUP_ITEMS, shares);
      const bool changes = tail > NEGLIGIBLE;
      const real norm = copysign(sqrt(fma(top, top, tail)), top);
      const real scale = changes ? 1 / norm : 0;
      const real lead = changes ? 1 + top * scale : 0;
      if (GLOBAL_ID == 0) {
        leads[k + (is_odd ? columns : 0)] = lead;
        band[SYMMETRIC ? 2 * k + 1 : t] = changes ? -norm : top;
      }
#define ELEMENT(i) ((i) == first ? lead : x[i] * scale)
      for (int i = first + GLOBAL_ID; i < height; i += n_groups * GROUP_ITEMS) {
        const real v = ELEMENT(i);
        own[i + held * pitch] = v;
        if (SYMMETRIC) {
          other[i + (held + 1) * pitch] = v;
        }
        *(is_odd ? &AT(a, k, i) : &AT(a, i, k)) = v;
      }
      // A team takes a column: one of the panel's, or one of the matrix after column k.
      const int lines = held + (is_odd ? rows : columns) - (k + 1);
      uint team = GROUP_ITEMS;
      while (team > ROWS && (team > height - first || n_groups * (GROUP_ITEMS / team) < lines)) {
        team /= 2;
      }
      const int teams = GROUP_ITEMS / team;
      const int member = id & (team - 1);
      real curvature = 0;
      for (int base = GROUP_ID; base < lines; base += n_groups * teams) {
        const int line = base + (int)(id / team) * n_groups;
        const int j = k + 1 + line - held;
        const int end = line < lines ? height : 0;
        global const real *column = line < held ? own + line * pitch : m + j * m_pitch;
        const real head = member == 0 && first < end ? column[first] : 0;
        const real weight = SYMMETRIC && member == 0 && line >= held && j < end ? ELEMENT(j) : 0;
        real total = 0;
        for (int i = first + 1 + member; i < end; i += team * AHEAD) {
          real values[AHEAD];
          UNROLLED(l, AHEAD) values[l] = i + l * team < end ? column[i + l * team] : 0;
          real part = 0;
          UNROLLED(l, AHEAD) part = fma(values[l], i + l * team < end ? x[i + l * team] : 0, part);
          total += part;
        }
        total = fma(team_sum(total, team, shares), scale, head * lead);
        if (member == 0 && line < lines) {
          *(line < held ? with_panel + line : products + j) = total;
          curvature = fma(total, weight, curvature);
        }
      }
      if (SYMMETRIC) {
        curvature = team_sum(curvature, GROUP_ITEMS, shares);
        if (id == 0) {
          curvatures[GROUP_ID] = curvature;
        }
      }
    }
  }
}

# A seeded generator of functions for the compiler. Each has the scalars `a`, `b` and `k`, vectors
# `p` and `q` of three elements, a vector `w` of any length, and a matrix `m`. All may be NA, and
# change their types. Numbers stay small multiples of 1/8, so floats hold them exactly.

# In a form, `S`, `V`, `W` and `M` stand for such values, `I` for an index from 1 to 3, `C` for a
# condition, and `B` for a block.
program_forms <- list(
  S = alist(
    S + S, S - S, S * I, -S, abs(S), S %% 4L, S %/% 2L, S > S, S == S, S & S, !S, is.na(S),
    floor(S), as.integer(S), min(S, S), max(V), ifelse(S > 0, S, S), if (C) S else S, V[I], W[I],
    M[I, I], sum(V), sum(W, na.rm = TRUE), length(W), any(V > S), median(V), sum(M), S %in% V,
    sum(diag(M)), switch(I, S, S, 2L), twice(S), clipped_sum(W, S), isTRUE(S), is.logical(S),
    (function(u, by = S) u - by)(S), Reduce(`+`, V), list(u = S, v = V)$u, is.integer(V[I])
  ),
  V = alist(
    V + V, V * I, V - S, c(S, S, S), rev(V), V > S, pmax(V, S), cumsum(V), V[c(I, I, I)],
    M[I, ], M[, I], rowSums(M), drop(M %*% c(1, 0, -1)), order(V), sort(V, na.last = TRUE),
    rank(V), W[1:3], if (C) V else V, sapply(V, function(u) u + S), apply(M, 2, max), diag(M),
    rep(S, 3), c(V[-I], S), replace(V, I, S), twice(V), rotated(V, I), match(V, W), tabulate(+V, 3)
  ),
  W = alist(
    V, c(W, S), W[which(W > S)], V[!is.na(V)], which(V > S), unique(V), rep(S, I), seq_len(I),
    W * I, rev(W), W[-1], head(W, 2), sort(W), append(V, S, I), if (C) W else W, I:I, diff(W),
    V[seq_len(I)], twice(W), cumsum(W), rep(V, c(I, 0, 1)), W[W > S], V[c(I - 1, 2)]
  ),
  M = alist(
    t(M), M + S, M - M, matrix(V, 3, 3), matrix(c(V, V, V), 3, byrow = TRUE), outer(V, V, "-"),
    M[c(I, I, I), ], unname(cbind(V, V, 1L)), unname(rbind(V, S, V)), diag(3) %*% M, M > S,
    if (C) M else M
  ),
  I = alist(1L, 2, 3L, i, 4L - i, 1L + C, 1 + length(W) %% 3),
  C = alist(isTRUE(S > S), is.na(S), isTRUE(S > 0) && C, C || C, length(W) > 2L, anyNA(V)),
  B = alist(
    a <- S %% 16L, b <- S %% 16L, k <- S > S, k <- is.na(S), a <- I, p <- V %% 16L, q <- V > S,
    q <- V %% 16L, w <- head(W, 8) %% 16L, m <- M %% 16L, p[I] <- S %% 16L, q[-I] <- S > 0,
    p[which(V > S)] <- 1L, w[I] <- S %% 16L, m[I, I] <- S %% 16L, m[I, ] <- V %% 16L,
    m[, I] <- I, state$total <- (state$total + S) %% 16L, state$last[I] <- S > 0, bump(S),
    if (C) B, if (C) B else B, for (i in 1:3) B, for (i in seq_len(I)) B,
    for (b in c(W, 1L) %% 16L) B,
    if (C) return(summary()),
    for (i in 3:1) {
      B
      if (C) break
      if (C) next
      B
    },
    while (fuel > 0L && C) {
      fuel <- fuel - 1L
      B
    },
    {
      B
      B
    },
    {
      kept <- p
      p <- q
      q <- kept
    }
  )
)

program_leaves <- list(
  S = alist(a, b, k, i, 2L, 0.5, -3, TRUE, NA, NA_integer_, state$total),
  V = alist(p, q, state$last),
  W = alist(w, p), M = alist(m), I = alist(1L, 2, i), C = alist(isTRUE(a > b), is.na(k)),
  B = program_forms$B[1:20]
)

random_code <- function(kind, depth) {
  forms <- if (depth <= 0) program_leaves[[kind]] else program_forms[[kind]]
  filled <- function(code) {
    if (is.name(code) && as.character(code) %in% names(program_forms)) {
      inner <- as.character(code)
      # A statement's expressions have a depth of their own.
      random_code(inner, if (kind == "B" && inner != "B") sample(0:2, 1) else depth - sample(2, 1))
    } else if (is.call(code)) {
      as.call(lapply(code, filled))
    } else if (is.pairlist(code)) {
      as.pairlist(lapply(code, filled))
    } else {
      code
    }
  }
  filled(forms[[sample(length(forms), 1)]])
}

program_home <- list2env(parent = globalenv(), list(
  twice = function(x) x + x,
  rotated = function(x, by) {
    for (k in seq_len(by)) x <- c(x[-1], x[1])
    x
  },
  clipped_sum = function(x, limit) {
    total <- 0L
    for (item in x) if (isTRUE(item > limit)) return(total) else total <- total + item
    total
  }
))
for (name in ls(program_home)) environment(program_home[[name]]) <- program_home

random_program <- function(seed) {
  blocks <- withr::with_seed(seed, replicate(4, random_code("B", 2), simplify = FALSE))
  has_bump <- "bump" %in% unlist(lapply(blocks, all.names))
  body <- bquote(splice = TRUE, {
    i <- 1L
    fuel <- 3L
    p <- c(a, b, 1)
    q <- c(k, 2L, 3L)
    w <- p[seq_len(1L + is.na(k))]
    m <- matrix(1:9, 3)
    state <- list(total = 0L, last = c(TRUE, FALSE, NA))
    ..(alist(bump <- function(by) k <<- (k + by) %% 16L)[has_bump])
    summary <- function() {
      as.numeric(
        c(a, b, k, p, q, length(w), w[1:4], m, unlist(state), is.logical(k), is.integer(p))
      )
    }
    ..(blocks)
    summary()
  })
  as.function(c(formals(function(a, b, k) NULL), body), program_home)
}

# Gives what goes wrong for some seeds, as text. Their programs share a kernel.
program_faults <- function(seeds) {
  programs <- lapply(seeds, random_program)
  calls <- lapply(programs, function(program) bquote(.(program)(a, b, k)))
  f <- as.function(
    c(formals(function(case, a, b, k) NULL), as.call(c(quote(switch), quote(case), calls)))
  )
  rows <- withr::with_seed(seeds[[1]], data.frame(
    case = rep(seq_along(seeds), each = 12), a = sample(c(-8:8 / 2, NA), 12, TRUE),
    b = sample(c(-8:8 / 2, NA), 12, TRUE), k = sample(c(-3:3, NA), 12, TRUE)
  ))
  expected <- suppressWarnings(t(do.call(mapply, c(f, rows))))
  actual <- tryCatch(do.call(cl_function(f), rows), error = identity)
  if (inherits(actual, "error") && length(seeds) > 1) {
    return(unlist(lapply(seeds, program_faults)))
  }
  if (inherits(actual, "error")) {
    return(paste0("seed ", seeds, ": ", conditionMessage(actual)))
  }
  is_wrong <- rowSums(is.na(actual) != is.na(expected) | actual != expected, na.rm = TRUE) > 0
  sprintf("seed %d gives other values", unique(seeds[rows$case[is_wrong]]))
}

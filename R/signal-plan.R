# Plans a Fourier transform as passes over the array. docs/signals.md has the method, and
# inst/kernels/signal/pass.h what a pass's numbers mean.

# A length is *smooth* if it has no other prime factors than these.
radix_primes <- c(31, 29, 23, 19, 17, 13, 11, 7, 5, 3, 2)

# A work-item of a GPU holds about so many numbers, and one of a CPU lines of at most so many.
usual_slots <- 16
max_slots <- 20
max_cpu_size <- 512

#' List the prime factors of a length, largest first, or give `NULL` if it is not smooth
#' @param n Number: the length.
#' @noRd
smooth_factors <- function(n) {
  factors <- numeric()
  for (prime in radix_primes) {
    while (n %% prime == 0) {
      factors <- c(factors, prime)
      n <- n / prime
    }
  }
  if (n == 1) factors
}

#' Find a length that is quick to transform, at most an eighth above a given one
#' @param least Number: the shortest that would do.
#' @noRd
quick_length <- function(least) {
  odd <- c(1, 3, 5, 7, 9, 15, 25, 27, 45)
  min(odd * 2^base::pmax(ceiling(log2(least / odd)), 1))
}

#' Write a smooth number as a product of few factors of about one size, largest first
#' @param n Number: what they multiply to.
#' @param limit Number: the largest that one may be, unless it is prime.
#' @noRd
even_factors <- function(n, limit) {
  primes <- smooth_factors(n)
  for (count in seq_along(primes)) {
    factors <- rep(1, count)
    for (prime in primes) factors[[which.min(factors)]] <- min(factors) * prime
    if (all(factors <= limit | factors %in% primes)) break
  }
  sort.int(factors, decreasing = TRUE, method = "shell")
}

#' Work out roots of unity, each to within a rounding
#' @param j Numeric vector: which of them, from 0.
#' @param n Number: how many make a turn.
#' @noRd
roots_of_unity <- function(j, n) {
  quarters <- round(4 * j / n)
  rest <- 4 * j - quarters * n
  sine <- base::ifelse(3 * abs(rest) == n, sign(rest) / 2, sin(rest / n * (pi / 2)))
  base::complex(0, cos(rest / n * (pi / 2)), -sine) * c(1, -1i, -1, 1i)[quarters %% 4 + 1]
}

#' Give the buffer of all the roots of a short length
#' @param n Number: that length.
#' @param type String: a complex element type.
#' @param context A context: where it is kept.
#' @noRd
root_table <- function(n, type, context) {
  kept_in(
    context, paste("roots", n, type),
    table_buffer(context, c_types[[type]], roots_of_unity(seq_len(n) - 1, n))
  )
}

#' Give the roots of any length, as turn_of() in roots.h reads them
#' @param n,type,context As for root_table().
#' @return A list of the buffer, `turns`, and its `fine_bits`.
#' @noRd
turn_table <- function(n, type, context) {
  kept_in(context, paste("turns", n, type), {
    bits <- ceiling(log2(n) / 2)
    halves <- roots_of_unity(seq_len(2^bits) - 1, 2 * n)
    values <- c(2i * Im(halves) * halves, roots_of_unity(seq.int(0, n - 1, 2^bits), n))
    list(turns = table_buffer(context, c_types[[type]], values), fine_bits = bits)
  })
}

#' Find how many numbers a work-group can transform at once
#' @param config A list, from launch_config().
#' @param type String: a complex element type.
#' @return A list of the most in all, `tile`, and the fewest `lines` that read well side by side.
#' @noRd
pass_limits <- function(config, type) {
  if (config$cpu) {
    return(list(tile = max_cpu_size, lines = 1))
  }
  part_bytes <- real_bits[[type]] / 8
  # Padding takes up to 40% more.
  fitting <- 2^floor(log2(config$local_bytes / part_bytes / 1.4))
  list(tile = min(usual_slots * config$group_items, fitting), lines = 32 / part_bytes)
}

#' Choose the sizes of the passes along one dimension
#' @param n Number: its extent.
#' @param is_first A flag: whether its elements are neighbours.
#' @param is_real A flag: whether they are reals, of which a first pass takes twice as many.
#' @param limits A list, from pass_limits().
#' @noRd
pass_sizes <- function(n, is_first, is_real, limits) {
  if (is_first && n <= limits$tile * (1 + (is_real && n %% 2 == 0))) {
    return(n)
  }
  sizes <- even_factors(n, limits$tile / limits$lines)
  even <- which.max(sizes %% 2 == 0)
  c(sizes[even], sizes[-even])
}

#' Choose the kernel of a pass, and how many lines a work-group takes
#' @param size Number: the complex numbers in a line.
#' @param flags A named list: the options of fourier_teams.cl that tell what the pass does.
#' @param config,limits Lists, from launch_config() and pass_limits().
#' @return A list of the `kernel`, the `lines`, the `group_items` and any further `arguments`.
#' @noRd
pass_layout <- function(size, flags, config, limits) {
  packed <- function(radices) sum(radices * 32^(seq_along(radices) - 1))
  if (config$cpu) {
    primes <- smooth_factors(size)
    twos <- sum(primes == 2)
    radices <- c(primes[primes != 2], rep(2, twos %% 2), rep(4, twos %/% 2))
    kernel <- kernel_spec(
      "signal/fourier_lanes.cl", "fourier", PACKED = flags$PACKED, MAX_SIZE = max_cpu_size
    )
    return(
      list(
        kernel = kernel, lines = 8 * ceiling(1024 / size), group_items = 1,
        arguments = list(radices = packed(radices))
      )
    )
  }
  # Several work-items must share a short line whose elements are neighbours, to read it well.
  is_along <- flags$READS_ALONG || flags$WRITES_ALONG
  wanted <- min(usual_slots, if (is_along) max(size / 8, 4))
  radices <- even_factors(size, wanted)
  # A few more registers are worth a stage less, as in 200 = 20 x 10.
  if (wanted == usual_slots && length(even_factors(size, max_slots)) < length(radices)) {
    radices <- even_factors(size, wanted <- max_slots)
  }
  teams <- seq_len(config$group_items / if (flags$READS_ALONG) 1 else limits$lines)
  slots <- do.call(base::pmax, lapply(radices, function(r) ceiling(size / r / teams) * r))
  team <- which.max(slots <= max(wanted, min(slots)))
  least <- if (flags$READS_ALONG) 1 else 2 * limits$lines * (1 + (flags$PACKED || flags$MIRRORS))
  most <- min(config$group_items / team, limits$tile / size)
  lines <- 2^floor(log2(min(most, max(least, 128 / team))))
  kernel <- kernel_spec(
    "signal/fourier_teams.cl", "fourier",
    SIZE = size, RADICES = packed(radices), SLOTS = slots[[team]], LINES = lines
  )
  kernel$options <- c(kernel$options, flags)
  list(kernel = kernel, lines = lines, group_items = lines * team)
}

#' List the passes of a transform, with what each reads and writes
#' @param extents Numeric vector: the extent before the dimensions that are transformed, each of
#'   those, and the extent after them. They are smooth, and above 1.
#' @param is_real A flag: whether the input is real. The first extent is then 1.
#' @param limits A list, from pass_limits().
#' @return A list of lists: the `size` of a line, the `extent` of its dimension, the dimensions
#'   `before` that, and the `span` of earlier passes along it.
#' @noRd
passes_through <- function(extents, is_real, limits) {
  unlist(recursive = FALSE, lapply(seq_along(extents)[-c(1, length(extents))], function(d) {
    before <- extents[seq_len(d - 1)]
    sizes <- pass_sizes(extents[[d]], prod(before) == 1, is_real, limits)
    Map(list, size = sizes, span = strides_of(sizes), extent = extents[[d]], before = list(before))
  }))
}

#' Plan a transform
#' @param extents,is_real As for passes_through().
#' @param type String: the complex type of its result.
#' @param context A context: where it runs.
#' @return A list with a list for each pass: its `kernel` and `grid`, the `arguments` that stay the
#'   same, and the `length` that it writes. It is empty if a length is not smooth.
#' @noRd
fourier_plan <- function(extents, is_real, type, context) {
  if (0 %in% lengths(lapply(extents[-c(1, length(extents))], smooth_factors))) {
    return(list())
  }
  config <- launch_config(context)
  limits <- pass_limits(config, type)
  passes <- passes_through(extents, is_real, limits)
  period <- if (is_real) passes[[1]]$size else 1
  # A few more than half keep a GPU's reads aligned.
  unit <- if (config$cpu || period < 64) 1 else 2
  kept <- if (length(passes) == 1) period else ceiling((period %/% 2 + 1) / unit) * unit
  lapply(seq_along(passes), function(k) {
    pass <- passes[[k]]
    pass$is_real <- is_real && k == 1
    pass$mirrors <- k == length(passes) && kept < period
    planned_pass(pass, prod(extents), kept, period, type, context)
  })
}

#' Work out one pass of a plan
#' @param pass A list, from passes_through(), that also says whether its input `is_real` and whether
#'   it `mirrors`.
#' @param length Number: the elements of the whole transform.
#' @param kept,period Numbers, as in pass.h.
#' @param type,context As for fourier_plan().
#' @noRd
planned_pass <- function(pass, length, kept, period, type, context) {
  stored <- function(count) if (pass$is_real) count else count / period * kept
  inner <- prod(pass$before)
  arguments <- list(
    roots = root_table(pass$size, type, context), turns = NULL, fine_bits = 0,
    extents = if (pass$mirrors) table_buffer(context, "ulong", c(pass$before[pass$before > 1], 0)),
    n_lines = stored(length / pass$size), in_stride = stored(inner * pass$extent / pass$size),
    out_stride = stored(inner * pass$span), inner = inner, kept = kept, period = period,
    turn_step = pass$extent / pass$span / pass$size
  )
  if (pass$span > 1) arguments[c("turns", "fine_bits")] <- turn_table(pass$extent, type, context)
  flags <- list(
    PACKED = pass$is_real && period %% 2 == 0 && period > 2, TWIDDLES = pass$span > 1,
    MIRRORS = pass$mirrors, READS_ALONG = arguments$in_stride == 1,
    WRITES_ALONG = arguments$out_stride == 1
  )
  config <- launch_config(context)
  size <- pass$size / (1 + flags$PACKED)
  layout <- pass_layout(size, flags, config, pass_limits(config, type))
  grid <- list(
    context = context, n_groups = ceiling(arguments$n_lines / layout$lines),
    max_position = length + 2^14,
    group_items = layout$group_items, lanes = 4, group_work = 64 * layout$lines * size
  )
  list(
    kernel = layout$kernel, grid = grid, arguments = c(arguments, layout$arguments),
    length = if (pass$mirrors) length else length / period * kept
  )
}

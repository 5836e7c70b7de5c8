# The product of two sparse matrices. One pass counts each row's entries and a second writes them,
# so it needs no memory for the terms. The kernels are in sparse_product.cl.

# A CPU's launch takes about so many terms, and a GPU's so many of each row.
max_launch_terms <- 2^26
max_row_terms <- 2^22

#' Multiply two sparse matrices
#' @param x,y Sparse matrices of one type that conform.
#' @noRd
product_of_sparse <- function(x, y) {
  shape <- matrix_shape(c(nrow(x), ncol(y)), unname(product_labels(x, y)))
  a <- parts_of(x)
  b <- parts_of(y)
  if (.Call(ffi_holds_active, list(a$values, b$values))) {
    fail_no_derivative("A product of two sparse matrices")
  }
  if (length(a$values) == 0 || length(b$values) == 0) {
    return(empty_sparse(a$values, shape))
  }
  found <- apply_primitive(sparse_multiply_primitive, a = a, b = b)
  new_sparse(found$starts, found$columns, found$values, shape)
}

#' Find the `starts`, `columns` and `values` of a product, whose lengths the data decide
#' @param a,b Lists, from parts_of(): the two factors, which have entries.
#' @noRd
sparse_multiply_primitive <- list(
  name = "sparse_multiply",
  is_eager = TRUE,
  result = function(a, b) NULL,
  lower = function(a, b) {
    job <- narrow_job(a, b) %||% product_job(a, b)
    if (is.null(job$n_teams) && job$n_terms > .Machine$integer.max) {
      check_entries(min_entries(a, b, as.vector(job$terms), row_counter(job), .Machine$integer.max))
    }
    batches <- row_batches(job)
    counts <- entry_counts(job, batches)
    n_entries <- sum(counts)
    check_entries(n_entries)
    starts <- cl_compute(cumsum(counts))
    result <- list(
      c_starts = .Call(ffi_array_buffer, starts),
      c_columns = work_buffer(job$context, "int", n_entries),
      c_values = work_buffer(job$context, cl_type(a$values), n_entries)
    )
    if (n_entries > 0) run_batches(job, batches, result)
    columns <- input_array(result$c_columns)
    if (!is.null(job$used)) columns <- gather(job$used, columns + 1L)
    list(starts = starts, columns = columns, values = input_array(result$c_values))
  },
  derivative = NULL
)

# The sums that a work-group holds for a narrow result.
narrow_capacity <- 3400

#' Plan a product that is so narrow and so full that a GPU adds its rows up densely
#' @param a,b As for `sparse_multiply_primitive`.
#' @return A list like product_job()'s, with the `n_teams` of a work-group, a guess at `n_terms`,
#'   and no more counts. `NULL` for any other product.
#' @noRd
narrow_job <- function(a, b) {
  context <- context_of(a$values)
  config <- launch_config(context)
  extents <- as.double(c(a$shape[["dim"]][[1]], b$shape[["dim"]][[2]]))
  met <- length(b$values) / b$shape[["dim"]][[1]]
  n_terms <- length(a$values) * met
  is_full <- n_terms >= prod(extents) / 4 || extents[[1]] <= 16 * config$compute_units
  if (!config$cpu && is_full && extents[[2]] <= narrow_capacity && prod(extents) < 2^31) {
    n_teams <- max(min(narrow_capacity %/% extents[[2]], config$group_items %/% max(met, 2)), 1)
    list(
      a = a, b = b, context = context, width = extents[[2]], n_terms = n_terms, n_teams = n_teams
    )
  }
}

#' Count the terms of a product
#' @param a,b As for `sparse_multiply_primitive`.
#' @return A list of `a` and `b`, their `context`, the `ends` of sparse_product.cl, each row's
#'   `terms`, and their sum `n_terms`. `b` has `width` columns, which are those that are `used` if
#'   that is given.
#' @noRd
product_job <- function(a, b) {
  context <- context_of(a$values)
  job <- list(a = a, b = b, context = context, width = b$shape[["dim"]][[2]])
  if (job$width > max(length(b$columns), 2^20)) {
    job$used <- cl_compute(unique(sort(b$columns)))
    job$b$columns <- cl_compute(count_below(b$columns, job$used))
    job$width <- length(job$used)
  }
  met <- gather(b$starts, a$columns + 2L) - gather(b$starts, a$columns + 1L)
  is_first <- last_places(a$starts + 1L, length(met)) > 0L
  job$ends <- cl_compute(cumulative(met, "cumsum", is_first))
  count <- length(a$starts) - 1
  last <- view(a$starts, count, 1, offset = 1)
  job$terms <- cl_compute(ifelse(last > view(a$starts, count, 1), gather(job$ends, last), 0L))
  c(job, n_terms = sum(job$terms))
}

#' Give the terms that a GPU's work-item sorts, and that its work-group does
#' @param context A context.
#' @noRd
sorted_terms <- function(context) {
  own <- if (has_warps(context)) 8 else 4
  list(own = own, capacity = own * launch_config(context)$group_items)
}

#' Cut rows of a product into batches, each of which one kernel takes
#'
#' On a GPU those of a batch need as many slots, which is a power of two, or else are long.
#' @param job A list, from product_job().
#' @param rows Integer vector: distinct rows. `NULL` stands for all.
#' @return A list of the array of `rows`, and for each batch how many come `first` before it, its
#'   `n_rows`, and its `slots`. For a CPU, or for long rows, that is 0.
#' @noRd
row_batches <- function(job, rows = NULL) {
  if (!is.null(job$n_teams)) {
    return(list(first = 0, n_rows = job$a$shape[["dim"]][[1]]))
  }
  rows <- if (is.null(rows)) {
    counting(length(job$terms), job$context)
  } else {
    upload(rows, "integer", job$context)
  }
  terms <- gather(job$terms, rows)
  if (launch_config(job$context)$cpu) {
    sizes <- length(rows)
    if (job$n_terms > max_launch_terms) {
      sizes <- rle(cumsum(as.double(terms)) %/% max_launch_terms)$lengths
    }
    slots <- double(length(sizes))
  } else {
    slots <- 2^(3:log2(sorted_terms(job$context)$capacity))
    bins <- cl_compute(count_below(terms, as.integer(slots)) + 1L)
    sizes <- as.vector(tally(bins, length(slots) + 1))
    if (max(sizes) < length(rows)) rows <- gather(rows, ordering_of(list(bins)))
    slots <- c(slots, 0)
  }
  is_used <- sizes > 0
  list(
    rows = cl_compute(rows), first = (cumsum(sizes) - sizes)[is_used], n_rows = sizes[is_used],
    slots = slots[is_used]
  )
}

#' Count the entries in some rows of a product
#' @param job,batches Lists, from product_job() and row_batches().
#' @return An integer array with a 0, and then each row's count. It is 0 for the other rows.
#' @noRd
entry_counts <- function(job, batches) {
  counts <- work_buffer(job$context, "int", length(job$a$starts), zeroed = TRUE)
  run_batches(job, batches, list(c_starts = counts, c_columns = NULL, c_values = NULL))
  input_array(counts)
}

#' Make a function that counts the entries in each of some distinct rows of a product
#' @param job A list, from product_job().
#' @noRd
row_counter <- function(job) {
  function(rows) as.double(entry_counts(job, row_batches(job, rows))[rows + 1L])
}

#' Make one pass over some rows of a product
#' @param job,batches As for entry_counts().
#' @param result A list of the buffers `c_starts`, `c_columns` and `c_values`. In the pass that
#'   counts, the last two are `NULL`.
#' @noRd
run_batches <- function(job, batches, result) {
  fills <- !is.null(result$c_values)
  type <- cl_type(job$a$values)
  grid <- launch_grid(1, job$context)
  factors <- c(job$a[1:3], job$b[1:3])
  names(factors) <- paste0(rep(c("a_", "b_"), each = 3), names(factors))
  launch <- function(k, name, n_groups, group_terms, options, ...) {
    kernel <- kernel_spec("linalg/sparse_product.cl", name, BITS = real_bits[[type]], FILLS = fills)
    kernel$options <- c(kernel$options, options)
    grid[c("n_groups", "group_work")] <- list(n_groups, 16 * group_terms)
    do.call(launch_kernel, c(
      list(
        kernel, grid, rows = batches$rows, first = batches$first[[k]], n_rows = batches$n_rows[[k]],
        ...
      ),
      factors, result
    ))
  }
  if (!is.null(job$n_teams)) {
    return(launch(
      1, "accumulate_teams", batches$n_rows, job$n_terms / batches$n_rows,
      list(OWN = 16, CAPACITY = narrow_capacity), width = job$width, n_teams = job$n_teams
    ))
  }
  if (!grid$config$cpu) {
    return(sort_batches(job, batches, launch, fills))
  }
  n_groups <- max(min(grid$config$compute_units, job$n_terms %/% job$width), 1)
  marks <- work_buffer(job$context, "int", n_groups * job$width, zeroed = TRUE)
  sums <- work_buffer(job$context, type, fills * n_groups * job$width)
  on.exit(lapply(list(marks, sums), cl_release))
  for (k in seq_along(batches$first)) {
    terms <- min(job$n_terms, max_launch_terms) / n_groups / 8
    launch(
      k, "accumulate_rows", n_groups, terms, NULL, marks = marks, sums = if (fills) sums,
      width = job$width
    )
  }
}

#' Make that pass on a GPU
#' @param job,batches As for entry_counts().
#' @param launch A function, from run_batches().
#' @param fills A flag: whether this is the pass that writes the entries.
#' @noRd
sort_batches <- function(job, batches, launch, fills) {
  sorted <- sorted_terms(job$context)
  add_terms <- function(k, n_groups, terms, slots, begin = 0) {
    options <- list(
      OWN = sorted$own, LONG = batches$slots[[k]] == 0,
      KEY_BITS = if ((job$width + 1) * slots <= 2^32) 32 else 64
    )
    launch(
      k, "sort_terms", n_groups, terms, options,
      ends = job$ends, slots = slots, begin = begin, end = begin + max_row_terms
    )
  }
  for (k in seq_along(batches$first)) {
    count <- batches$n_rows[[k]]
    slots <- batches$slots[[k]]
    if (slots > 0) {
      add_terms(k, ceiling(count * slots / sorted$capacity), sorted$capacity, slots)
      next
    }
    longest <- max(job$terms)
    launch(k, "mark_columns", count, longest, list(OWN = 23), ends = job$ends)
    for (begin in if (fills) seq(0, longest - 1, max_row_terms)) {
      add_terms(k, count, min(longest, max_row_terms), sorted$capacity, begin)
    }
  }
}

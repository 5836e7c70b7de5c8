# Operations that round exactly, so that no difference can be magnified on the way up a tree.
tree_operations <- list(
  c("-", "abs", "sqrt", "floor", "sign", "!", "is.na", "is.finite"),
  c("+", "-", "*", "/", "<", ">=", "==", "&", "|", "pmin", "pmax"),
  "ifelse"
)

random_tree <- function(depth, leaves) {
  if (depth == 0 || runif(1) < 0.1) {
    return(as.name(sample(leaves, 1)))
  }
  arity <- sample(3, 1, prob = c(3, 6, 1))
  operands <- lapply(seq_len(arity), function(i) random_tree(depth - 1, leaves))
  if (arity > 1 && runif(1) < 0.25) operands[[arity]] <- sample(list(2L, 0.5, -3, TRUE, NA), 1)[[1]]
  as.call(c(as.name(sample(tree_operations[[arity]], 1)), operands))
}

works_in_float <- function(name, operands) {
  types <- vapply(operands, `[[`, "", "type")
  has_real <- any(vapply(operands, function(operand) is.double(operand$value), NA))
  is_real <- has_real || name %in% c("/", "sqrt", "floor", "sign")
  ("float" %in% types && !"double" %in% types) || (!has_doubles() && is_real)
}

# R's value of a tree, with the design's rules for `float` and for the type of ifelse().
value_in_r <- function(tree, leaves) {
  if (!is.call(tree)) {
    return(if (is.name(tree)) leaves[[as.character(tree)]] else list(value = tree, type = "number"))
  }
  name <- as.character(tree[[1]])
  operands <- lapply(as.list(tree)[-1], value_in_r, leaves)
  values <- lapply(operands, `[[`, "value")
  mixed <- if (name == "ifelse") -1 else seq_along(values)
  in_float <- works_in_float(name, operands[mixed])
  if (in_float && !name %in% c("&", "|")) values[mixed] <- lapply(values[mixed], as_float)
  value <- suppressWarnings(do.call(get(name, baseenv()), values))
  if (name == "ifelse") storage.mode(value) <- typeof(unlist(values[-1]))
  is_float <- in_float && is.double(value)
  list(
    value = if (is_float) as_float(value) else value,
    type = if (is_float) "float" else typeof(value)
  )
}

test_that("random expressions give R's bits, at awkward lengths", {
  types <- array_types_here()
  withr::local_seed(2024)
  for (round in seq_len(if (is_thorough()) 30 else 6)) {
    tree <- random_tree(sample(2:4, 1), types)
    for (n in c(0, 1, 7, 257, 1031)) {
      leaves <- sapply(types, simplify = FALSE, function(type) {
        list(value = sample(awkward_values(type), n, replace = TRUE), type = type)
      })
      result <- eval(tree, lapply(leaves, function(leaf) cl_array(leaf$value, leaf$type)))
      expected <- value_in_r(tree, leaves)
      expect_identical(cl_type(result), expected$type, info = deparse1(tree))
      expect_like_r(result, expected$value, info = deparse1(tree))
    }
  }
})

test_that("an expression is one kernel, whose numbers are arguments", {
  real_type()
  local_context()
  x <- cl_array(1:5, real_type())
  shared <- exp(x * 1.2345)
  source <- cl_explain(shared * shared + shared)
  count <- function(pattern) lengths(regmatches(source, gregexpr(pattern, source, fixed = TRUE)))
  expect_identical(c(count("KERNEL map("), count("exp("), count("1.2345")), c(1L, 1L, 0L))
  expect_output(print(source), "evaluate(FUSED_PARAMETERS", fixed = TRUE)
  expect_match(cl_explain(x), "nothing to run")
  expect_identical(count_builds(for (i in 1:20) cl_compute(x * i + x / (i + 0.5))), 1)
})

test_that("the code for GPUs gives the same answers as that for CPUs", {
  seen <- in_child(env = c(with_pocl(), faulty("nvidia")), {
    m <- matrix(as.double(1:70000 %% 113), 700)
    x <- cl_array(m)
    flat <- cl_array(matrix(m, 2))
    all.equal(
      lapply(
        list(t(x) * 2, sum(x), which.max(x), colSums(x), rowSums(x), rowSums(flat)), cl_collect
      ),
      list(t(m) * 2, sum(m), which.max(m), colSums(m), rowSums(m), rowSums(matrix(m, 2))),
      tolerance = 0
    )
  })
  expect_true(seen)
})

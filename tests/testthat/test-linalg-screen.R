test_that("a screen loses no neighbour, also far from the origin and among ties", {
  skip_on_cran()
  for_each_backend(function(type) {
    near <- round(random_matrix(1300, 9) * 4)
    far <- if (type == "float") 2^16 else 2^40
    apart <- near + rep_len(c(0, far), 1300)
    for (points in list(near, near + far, apart, replace(near, 5, far), near[rep(1:13, 100), ])) {
      queries <- points[seq(1, 1300, 10), ] + 1
      trace <- cl_trace(found <- lapply(cl_knn(cl_array(points, type), queries, 5), cl_collect))
      squares <- apply(queries, 1, function(query) colSums((t(points) - query)^2))
      index <- t(apply(squares, 2, order)[1:5, ])
      expect_identical(found$index, index)
      expected <- sqrt(matrix(squares[cbind(c(index), seq_len(130))], 130))
      expect_like_r(found$distance, expected, 2 * epsilon_for(type))
      expect_true("axpby" %in% trace$name)
    }
    expect_output(print(cl_explain(cl_knn(cl_array(near, type), k = 2)$distance)), "nearest")
  })
})

# Distributions and special functions beside base R, with the time of each first call, and
# likelihoods beside their formulas.
# Usage, from the project's root: Rscript bench/distributions.R [length] [rounds] [rounds of base R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(1e7, 15, 0) else c(1e6, 5, 1))
n <- settings$n
pattern <- Sys.getenv("FUNCTIONS", ".")
families <- list(
  beta = list(2, 3.5), binom = list(40, 0.3), cauchy = list(), chisq = list(5), exp = list(2),
  f = list(4, 30), gamma = list(3.5), geom = list(0.2), hyper = list(200, 300, 60), lnorm = list(),
  logis = list(), nbinom = list(size = 3, mu = 8), norm = list(), pois = list(5), t = list(7),
  unif = list(), weibull = list(1.7)
)
work <- c(
  unlist(lapply(names(families), function(family) {
    funs <- paste0(c("d", "p", "q"), family)
    firsts <- lapply(c(rep(paste0("x_", family), 2), "units"), as.name)
    Map(function(fun, first) as.call(c(as.name(fun), first, families[[family]])), funs, firsts)
  })),
  alist(
    lbeta = lbeta(x_gamma, 2.5), lchoose = lchoose(40, x_binom), psigamma = psigamma(x_gamma, 2),
    besselI = besselI(x_gamma, 1.3), besselK = besselK(x_gamma, 1.3)
  )
)
work <- work[grepl(pattern, names(work))]
host <- c(list(units = stats::runif(n)), lapply(names(families), function(family) {
  rep_len(as.double(do.call(paste0("r", family), c(min(n, 1e6), families[[family]]))), n)
}))
names(host)[-1] <- paste0("x_", names(families))
device <- lapply(host, cl_array)

# This fills the pool.
invisible(bench$time_each(alist(units + 1), device, 200))
first <- bench$time_each(work, device, 1, 0)
table <- data.frame(ropencl = bench$time_each(work, device, settings$times, 1))
if (settings$in_r > 0) table$base_r <- bench$time_each(work, host, settings$in_r, 0)
for (call in work) {
  few <- lapply(host, `[`, 1:1000)
  stopifnot(all.equal(cl_collect(eval(call, device)[1:1000]), eval(call, few), tolerance = 1e-10))
}
bench$report(table, settings)
cat(sprintf("slowest first call: %s, %.1f s\n", names(which.max(first)), max(first)))

likelihoods <- bench$time_each(data = device, times = 4 * settings$times, alist(
  dgamma = sum(dgamma(x_gamma, 2.5, log = TRUE)),
  formula = sum(1.5 * log(x_gamma) - x_gamma - lgamma(2.5)),
  dbeta = sum(dbeta(x_beta, 2, 3.5, log = TRUE)),
  formula = sum(log(x_beta) + 2.5 * log1p(-x_beta) - lbeta(2, 3.5)),
  dt = sum(dt(x_t, 7, log = TRUE)),
  formula = sum(-4 * log1p(x_t^2 / 7) - lbeta(3.5, 0.5) - log(7) / 2),
  dpois = sum(dpois(x_pois, 4.5, log = TRUE)),
  formula = sum(x_pois * log(4.5) - 4.5 - lgamma(x_pois + 1)),
  dnbinom = sum(dnbinom(x_nbinom, 2.5, 0.3, log = TRUE)),
  formula = sum(lgamma(x_nbinom + 2.5) - lgamma(x_nbinom + 1) + x_nbinom * log(0.7) - 3.29)
))
is_ours <- names(likelihoods) != "formula"
cat("Likelihoods, over the time of their formulas:\n")
print(round(likelihoods[is_ours] / likelihoods[!is_ours], 2))

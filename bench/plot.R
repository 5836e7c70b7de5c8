# Draws the README's plot from the table of jobs in docs/performance.md.
# Usage, from the project's root: Rscript bench/plot.R

lines <- readLines("docs/performance.md", encoding = "UTF-8")
lines <- lines[-seq_len(grep("^\\| Job ", lines) + 1)]
table <- utils::read.table(
  text = gsub("\u00d7 \\|", "|", lines[seq_len(match("", lines) - 1)]), sep = "|", quote = "",
  strip.white = TRUE, row.names = 2
)
written <- table$V7
best <- ifelse(is.na(table$V8), written, table$V8)
stopifnot(length(best) > 0, !anyNA(best))
order <- order(best)
colours <- ifelse(best[order] < 1, "#D55E00", "#0072B2")

png("man/figures/speed.png", width = 900, height = 110 + 20 * length(best), res = 100)
par(mar = c(3.5, 19, 0.5, 1), mgp = c(2.2, 0.7, 0), cex = 0.9)
places <- barplot(
  log2(best[order]), names.arg = rownames(table)[order], horiz = TRUE, las = 1, border = NA,
  axes = FALSE, col = colours, xlim = range(log2(c(best, written))) + c(-0.2, 0.3),
  xlab = "Times as fast as the faster of JAX and CuPy, on an NVIDIA H200"
)
axis(1, -1:1, 2^(-1:1))
has_jit <- !is.na(table$V8[order])
points(log2(written[order])[has_jit], places[has_jit], pch = 21, bg = "white")
legend("bottomright", "without cl_jit()", pch = 21, bty = "n")
invisible(dev.off())

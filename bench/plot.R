# Draws the README's plot from the table in docs/performance.md: every row with CuPy for its peer.
# Usage, from the project's root: Rscript bench/plot.R

lines <- grep("^\\| ", readLines("docs/performance.md", encoding = "UTF-8"), value = TRUE)
table <- utils::read.table(text = lines, sep = "|", header = TRUE, strip.white = TRUE, quote = "")
table <- table[table$Peer == "CuPy", ]
ratios <- sort(structure(
  as.numeric(sub("\u00d7", "", table$Speed.up)), names = gsub("`", "", table$Work)
))
stopifnot(length(ratios) == nrow(table), length(ratios) > 0)

dir.create("man/figures", showWarnings = FALSE)
png("man/figures/speed.png", width = 900, height = 90 + 20 * length(ratios), res = 100)
par(mar = c(3.5, 16, 0.5, 1), mgp = c(2.2, 0.7, 0), cex = 0.9)
places <- barplot(
  log2(ratios), horiz = TRUE, las = 1, border = NA, axes = FALSE, yaxs = "i",
  col = ifelse(ratios < 1, "#D55E00", "#0072B2"), xlim = range(log2(ratios)) + c(-0.8, 0.8),
  xlab = "Times as fast as CuPy, on an NVIDIA H100"
)
ticks <- seq(floor(min(log2(ratios))), max(log2(ratios)))
axis(1, ticks, 2^ticks)
text(log2(ratios), places, signif(ratios, 2), pos = ifelse(ratios < 1, 2, 4), cex = 0.85)
invisible(dev.off())

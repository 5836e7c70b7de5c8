# Describes any R value in a few words, for error messages.

#' Describe any value in a short phrase, to follow "but got"
#' @param x Any R value: the one to describe. C code calls this too.
#' @noRd
describe <- function(x) {
  kind <- handle_kind(x)
  if (kind %in% c("buffer", "image") && is_live(x)) {
    noun <- if (kind == "image") "an image" else "a buffer"
    paste0(noun, " of `", buffer_layout(x)$element_type, "`")
  } else if (nzchar(kind)) {
    paste0("a cl_", kind)
  } else if (is.null(x)) {
    "NULL"
  } else if (is.object(x)) {
    paste("an object of class", quoted(class(x)[[1]]))
  } else if (is.atomic(x)) {
    describe_vector(x)
  } else {
    paste("a value of type", quoted(typeof(x)))
  }
}

#' Show a short vector's values, or a longer one's type and length
#' @param x Atomic vector: the one to describe, which has no class.
#' @noRd
describe_vector <- function(x) {
  if (length(x) == 0 || length(x) > 3 || is.raw(x)) {
    article <- if (is.integer(x)) "an" else "a"
    return(paste(article, typeof(x), "vector of length", format(length(x), scientific = FALSE)))
  }
  shown <- if (is.character(x)) {
    text <- valid_text(x)
    long <- !is.na(text) & nchar(text) > 60
    text[long] <- paste0(substr(text[long], 1, 57), "...")
    encodeString(text, quote = "\"")
  } else {
    vapply(x, format, "", digits = 15)
  }
  if (length(x) == 1) shown[[1]] else paste0("c(", toString(shown), ")")
}

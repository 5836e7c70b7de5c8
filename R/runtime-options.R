# Build options and defines. Only known options reach the driver, since a stray word crashes some.

known_options <- c(
  "-w", "-Werror", "-g",
  paste0("-cl-", c(
    "single-precision-constant", "denorms-are-zero", "fp32-correctly-rounded-divide-sqrt",
    "opt-disable", "strict-aliasing", "uniform-work-group-size", "no-subgroup-ifp", "mad-enable",
    "no-signed-zeros", "unsafe-math-optimizations", "finite-math-only", "fast-relaxed-math",
    "kernel-arg-info"
  )),
  paste0("-cl-std=CL", c("1.1", "1.2", "2.0", "3.0"))
)

vendor_options <- c(
  NVIDIA = "^-cl-nv-(verbose|(maxrregcount|opt-level)=[0-9]+)$",
  Intel = "^-cl-intel-[-A-Za-z0-9]+$"
)

#' Split build options into words
#' @param options Character vector: the options, each of which may hold several.
#' @return Its words, where quotes keep spaces within one, and -D and -I are joined to their value.
#' @noRd
option_words <- function(options) {
  word <- "(?:-[DI]\\s+)?(?:\"[^\"]*\"|'[^']*'|\\S)+"
  words <- unlist(regmatches(options, gregexpr(word, options, perl = TRUE)))
  words <- gsub("\"([^\"]*)\"|'([^']*)'", "\\1\\2", sub("^(-[DI])\\s+", "\\1", words))
  bare <- which(words[-length(words)] %in% c("-D", "-I"))
  words[bare + 1] <- paste0(words[bare], words[bare + 1])
  words[!seq_along(words) %in% bare]
}

#' Check build options, and set -D and -I apart from the driver's flags
#' @param options Any R value: the user's `options`, not yet checked.
#' @param context Context: a live one, whose vendor decides which options there are.
#' @return A list of the `flags` for the driver, and the `defines` and `include` among the options.
#' @noRd
parse_options <- function(options, context) {
  words <- option_words(as_strings(options, "options"))
  is_define <- grepl("^-D.", words)
  is_folder <- grepl("^-I.", words)
  flags <- words[!is_define & !is_folder]
  unknown <- setdiff(flags, known_options)
  if (length(unknown)) {
    vendor <- cl_info(ancestor(first_device(context), "platform"), "vendor")
    for (pattern in vendor_options[vapply(names(vendor_options), grepl, NA, vendor)]) {
      unknown <- unknown[!grepl(pattern, unknown)]
    }
  }
  if (length(unknown)) {
    fail(
      "argument", "`options` has ", describe(unknown[[1]]), ", which is no build option for this ",
      "device. Use `defines` for macros and `include` for folders. The options are: ",
      paste(known_options, collapse = " ")
    )
  }
  macros <- substring(words[is_define], 3)
  values <- base::ifelse(grepl("=", macros), sub("^[^=]*=", "", macros), "1")
  list(
    flags = paste(unique(c("-cl-kernel-arg-info", flags)), collapse = " "),
    defines = structure(as.list(values), names = sub("=.*", "", macros)),
    include = substring(words[is_folder], 3)
  )
}

#' Write a number as a literal of OpenCL C
#' @param x Number or flag: the value, which is not NA.
#' @param fp64 Flag: whether the devices take double literals.
#' @noRd
number_literal <- function(x, fp64) {
  text <- if (inherits(x, "integer64")) {
    paste0(as.character(x), "L")
  } else if (!is.finite(x)) {
    if (is.nan(x)) "NAN" else if (x > 0) "INFINITY" else "-INFINITY"
  } else if (x == floor(x) && abs(x) < 2^63) {
    sprintf("%.0f", as.double(x))
  } else {
    paste0(sprintf("%.17g", as.double(x)), if (!fp64) "f")
  }
  if (startsWith(text, "-")) paste0("(", text, ")") else text
}

#' Check the value of one define, and write it as a macro's text
#' @param value Any R value: a member of `defines`.
#' @param label String: what errors call the value.
#' @param fp64 Flag: whether the devices take double literals.
#' @noRd
define_value <- function(value, label, fp64) {
  if (is_string(value)) {
    text <- as_utf8(value)
    # Each of these would reach past the end of the macro's own line.
    if (grepl("[\n\r]", text) || runs_on(text)) {
      fail_argument(label, "one line, with no open comment or final backslash", value)
    }
    return(text)
  }
  number <- is.atomic(value) && length(value) == 1 && (is.numeric(value) || is.logical(value))
  if (!number || (is.na(value) && !is.nan(value))) {
    fail_argument(label, "one string, number or flag, and not NA", value)
  }
  number_literal(value, fp64)
}

#' Check a list of defines, and write a #define line for each
#' @param defines Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param context Context: a live one, whose devices decide whether fractions are doubles.
#' @noRd
define_lines <- function(defines, name, context) {
  if (!is.null(defines) && !is.list(defines) && !is.atomic(defines)) {
    fail_argument("defines", "a named list or vector", defines)
  }
  if (length(defines) == 0) {
    return(character())
  }
  names <- valid_text(names(defines) %||% "")
  macro <- "^[A-Za-z_][A-Za-z0-9_]*(\\([A-Za-z0-9_,. ]*\\))?\\z"
  invalid <- !grepl(macro, names, perl = TRUE) | duplicated(names)
  if (any(invalid)) {
    fail(
      "argument", "The macros in `", name, "` must have distinct C identifiers for names, as in ",
      "`defines = list(N = 16)`, but one has ", describe(names[invalid][[1]]), "."
    )
  }
  fp64 <- all(vapply(context_devices(context), has_fp64, NA))
  labels <- paste0(name, "$", names)
  values <- vapply(seq_along(names), function(i) define_value(defines[[i]], labels[[i]], fp64), "")
  paste("#define", names, values)
}

#' Check that the folders to include from exist, and make their paths absolute
#' @param include Character vector: the folders, in UTF-8.
#' @noRd
include_folders <- function(include) {
  folders <- native_path(include)
  absent <- !suppressWarnings(dir.exists(folders))
  if (any(absent)) {
    fail("argument", "`include` has ", describe(include[absent][[1]]), ", which is not a folder.")
  }
  normalizePath(folders, "/")
}

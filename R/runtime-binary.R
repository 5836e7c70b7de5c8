#' Save and load a built program
#'
#' Saves the driver's binary with what is needed to call its kernels, so that loading needs no
#' source. Drivers cache their builds anyway: this is for shipping kernels without their source, or
#' to many machines of one kind.
#'
#' A changed or foreign binary crashes some drivers. So a file is refused unless it matches its
#' checksum and was saved for the same device, platform and driver version. The checksum finds
#' damage, not malice: like any compiled code, load only what you trust.
#'
#' @param program A program whose kernels can run, or a kernel for its program.
#' @param file A string: a path. `cl_save_program()` replaces a file only once the new one is
#'   whole, and with `NULL` gives the bytes. `cl_load_program()` also takes those, as a raw vector.
#' @param context A context, or a device for its context.
#' @return `cl_save_program()` gives `file` invisibly, or a raw vector. `cl_load_program()` gives a
#'   program. Damage is a `ropencl_argument_error`, and another device a `ropencl_device_error`.
#' @examplesIf cl_available()
#' path <- tempfile()
#' cl_save_program(cl_program("kernel void f(global int *x) { x[get_global_id(0)] += 1; }"), path)
#' cl_kernel(cl_load_program(path))(1:3)$x
#' unlink(path)
#' @export
cl_save_program <- function(program, file = NULL) {
  if (missing(program)) fail_missing("program")
  if (!is.null(file) && !(is_string(file) && nzchar(file))) fail_argument("file", "a path", file)
  if (handle_kind(program) == "kernel") program <- handle_fields(program, "program")$program
  check_executable(as_handle(program, "program", "program"), "program")
  names <- cl_info(program, "kernel_names")
  if (length(names) == 0) fail("argument", "`program` has no kernel to save.")
  saved <- list(
    devices = lapply(cl_info(program, "devices"), device_identity),
    # PoCL has one for all the sub-devices of a device.
    binaries = rep_len(cl_info(program, "binaries"), cl_info(program, "num_devices")),
    flags = program_spec(program)$flags,
    signatures = lapply(structure(names, names = names), function(name) {
      kernel <- .Call(ffi_kernel_new, program, name)
      on.exit(cl_release(kernel))
      kernel_parameters(kernel, program)
    })
  )
  if (any(lengths(saved$binaries) == 0)) fail("device", "This driver gives out no binaries.")
  body <- c(writeBin(binary_format, raw(), endian = "big"), serialize(saved, NULL, version = 2))
  bytes <- c(binary_magic, checksum(body), body)
  if (is.null(file)) bytes else invisible(replace_file(file, bytes))
}

#' @rdname cl_save_program
#' @export
cl_load_program <- function(file, context = cl_current()) {
  if (missing(file)) fail_missing("file")
  saved <- read_saved_program(file_bytes(file, "file"))
  context <- as_context(context)
  program_from_binary(c(saved, list(kind = "binary")), context)
}

# A saved program is the magic text, the MD5 sum of the rest in 32 hex digits, the format as a
# big-endian 32-bit number, and a serialized list: see cl_save_program(). Files of every version
# must open, so the names in that list stay as they are.
binary_magic <- charToRaw("ropencl program\n")
binary_format <- 1L

#' Name a device, its driver and the machine, which a binary must all match
#' @param device Device: a live one that a binary is for.
#' @noRd
device_identity <- function(device) {
  platform <- ancestor(device, "platform")
  c(
    device = cl_info(device, "name"), device_version = cl_info(device, "version"),
    driver = cl_info(device, "driver_version"), platform = cl_info(platform, "name"),
    platform_version = cl_info(platform, "version"), machine = R.version$arch
  )
}

#' Give the MD5 sum of some bytes, as the bytes of its 32 hex digits
#' @param bytes Raw vector: the data to sum.
#' @noRd
checksum <- function(bytes) {
  # Before R 4.5, only a file can be summed.
  path <- tempfile(tmpdir = tempdir(check = TRUE))
  on.exit(unlink(path))
  replace_file(path, bytes)
  charToRaw(unname(tools::md5sum(path)))
}

#' Check a saved program's header and checksum, and give the list in it
#' @param bytes Raw vector: all of the file.
#' @noRd
read_saved_program <- function(bytes) {
  header <- length(binary_magic) + 32
  if (!identical(bytes[seq_along(binary_magic)], binary_magic)) {
    fail("argument", "`file` was not written by `cl_save_program()`, or its start is damaged.")
  }
  body <- bytes[-seq_len(header)]
  if (length(body) < 4 || !identical(checksum(body), bytes[length(binary_magic) + 1:32])) {
    fail("argument", "`file` is damaged or cut short: it does not match its checksum.")
  }
  format <- readBin(body, "integer", endian = "big")
  if (!identical(format, binary_format)) {
    fail("argument", "`file` has format ", format, ", from a newer ropencl. Update the package.")
  }
  unserialize(body[-(1:4)])
}

#' Build a saved program, unless it was saved for other devices
#' @param spec List: what cl_save_program() saves, and a `kind`.
#' @param context Context: where to build it.
#' @noRd
program_from_binary <- function(spec, context) {
  binaries <- lapply(context_devices(context), function(device) {
    own <- device_identity(device)
    position <- Position(function(saved) identical(saved, own), spec$devices)
    if (is.na(position)) {
      saved <- spec$devices[[1]]
      differs <- names(own)[own != saved[names(own)]][[1]]
      fail(
        "device", "The program was saved for another ", sub("_", " ", differs), ": \"",
        saved[[differs]], "\", where this is \"", own[[differs]], "\". Build it from source here."
      )
    }
    spec$binaries[[position]]
  })
  build_or_release(.Call(ffi_program_from_binaries, context, binaries, spec))
}

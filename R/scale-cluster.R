# Both ends of cl_chunked() on a cluster.

#' Run a task on each piece of the data, on workers
#'
#' Each slot has one piece at a time, so this process never holds a second copy of all the data.
#' @param engine List: the workers' engine, from as_engine().
#' @param x,task,size,progress As for run_pieces().
#' @return A list of the collected results.
#' @noRd
run_on_workers <- function(engine, x, task, size, progress) {
  stream <- new_stream()
  own <- globalenv()$.Random.seed
  # An engine may draw numbers of its own.
  on.exit(list2env(list(.Random.seed = own), globalenv()))
  settings <- options()[startsWith(names(options()), "ropencl.")]
  free <- shared_free_bytes(engine, settings)
  size <- size %||% max(min(fitting_rows(x, free), ceiling(NROW(x) / engine$count)), 1)
  total <- max(ceiling(NROW(x) / size), 1)
  payload <- serialize(payload_of_task(task), NULL, xdr = FALSE)
  key <- new_call("")$token
  rows <- function(k) min(size, NROW(x) - (k - 1) * size)
  slot_of <- function(k) (k - 1) %% engine$count + 1
  calls <- waits <- vector("list", engine$count)
  on.exit(engine$settle(), add = TRUE)
  results <- vector("list", total)
  for (k in seq_len(total + engine$count)) {
    slot <- slot_of(k)
    earlier <- k - engine$count
    if (earlier >= 1) {
      reply <- naming_piece(
        earlier, (earlier - 1) * size, rows(earlier), x,
        reply_from(waits[[slot]], calls[[slot]], "Its worker")
      )
      results[earlier] <- list(reply_value(reply))
      progress(min(earlier * size, NROW(x)), "")
    }
    if (k <= total) {
      place <- list(stream = stream, before = (k - 1) * size, number = k)
      call <- new_call(
        "work_on_piece", block = rows_of(x, place$before, rows(k)), place = place, key = key,
        payload = if (!engine$is_pinned || earlier < 1) payload, settings = settings,
        is_last = k + engine$count > total
      )
      waits[[slot]] <- engine$start(slot, call)
      calls[[slot]] <- call["token"]
      stream <- parallel::nextRNGStream(stream)
    }
  }
  do.call(c, results)
}

#' Give the least device memory that any worker can count on
#'
#' Workers on one device share what it has free.
#' @param engine List: the workers' engine, from as_engine().
#' @param settings List: the caller's options of ropencl.
#' @noRd
shared_free_bytes <- function(engine, settings) {
  answers <- ask_everywhere(engine, new_call("worker_memory", settings = settings))
  devices <- vapply(answers, `[[`, "", "device")
  min(vapply(answers, `[[`, 0, "free") / as.vector(table(devices)[devices]))
}

#' Report a worker's free device memory
#' @param request List: the caller's options of ropencl, as `settings`.
#' @return A list of this worker's `free` bytes, and a name for its host and `device`.
#' @noRd
worker_memory <- function(request) {
  old <- options(request$settings)
  on.exit(options(old))
  context <- cl_current()
  position <- which(among(cl_devices(), cl_devices(context)[1]))
  list(free = free_bytes(context, Inf), device = paste(worker_name()$host, toString(position)))
}

#' Run a task on one piece, on a worker
#'
#' A worker keeps the task between pieces, with its arrays uploaded and its functions compiled.
#' @param request List: the `block` of rows, its `place`, the job's `key`, the `payload` unless the
#'   worker has it, the caller's `settings`, and whether the piece `is_last` for this worker.
#' @return A list of results: several if the piece had to be split.
#' @noRd
work_on_piece <- function(request) {
  old <- options(request$settings)
  on.exit(options(old))
  place <- c(request$place, advance = parallel::nextRNGSubStream)
  block <- request$block
  kept <- session$task
  session$task <- NULL
  if (!identical(kept$key, request$key)) {
    task <- naming_piece(
      place$number, place$before, NROW(block), block, task_of_payload(unserialize(request$payload))
    )
    kept <- list(key = request$key, task = task)
  }
  results <- run_pieces(block, kept$task, max(NROW(block), 1), place, function(...) NULL)
  if (!request$is_last) session$task <- kept
  results
}

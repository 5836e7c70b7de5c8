# A driver's first build can take long enough for a bar to show.
withr::local_options(cli.progress_show_after = Inf, .local_envir = teardown_env())

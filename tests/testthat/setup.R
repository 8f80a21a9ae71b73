# Fits report progress by the clock, except in a knitted document. Posing as one
# keeps a slow machine from adding messages to a test.
withr::local_options(knitr.in.progress = TRUE, .local_envir = teardown_env())

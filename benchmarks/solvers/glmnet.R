# Times glmnet on request, with the protocol of worker.py. The arguments are a mode (its
# type.gaussian or type.logistic) and the families.
suppressMessages(library(glmnet))
mode <- commandArgs(trailingOnly = TRUE)[1]

read_doubles <- function(folder, name) {
  file <- file.path(folder, name)
  readBin(file, "double", file.size(file) / 8)
}

resident_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.numeric(gsub("\\D", "", line))
}

solve <- function(work, x, y, lams, ratio, family) {
  settings <- list(quote(x), quote(y), alpha = ratio, lambda = lams, family = family)
  if (family == "gaussian") settings$type.gaussian <- mode
  if (family == "binomial") settings$type.logistic <- mode
  # Few times are tied, if any, so it gets the simpler and quicker rule.
  if (family == "cox" && packageVersion("glmnet") >= "5.0") settings$cox.ties <- "breslow"
  if (work != "cv") return(do.call(glmnet, settings))
  settings$foldid <- (seq_len(nrow(x)) - 1) %% 10 + 1
  do.call(cv.glmnet, settings)$glmnet.fit
}

measure <- function(work, lams, ratio, limit, folder, family) {
  before <- resident_bytes("VmRSS")
  times <- c()
  while (sum(times) < min(0.6, limit) && length(times) < 12) {
    start <- Sys.time()
    fit <- solve(work, x, y, lams, ratio, family)
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    if (length(times) == 1) {
      extra <- resident_bytes("VmHWM") - before
      file.create(file.path(folder, "in-time"))
    }
  }
  beta <- as.matrix(fit$beta)
  intercepts <- switch(family, gaussian = NULL, cox = 0, fit$a0 + colMeans(x) %*% beta)
  answer <- rbind(fit$lambda, intercepts, beta * read_doubles(folder, "scales.bin"))
  writeBin(as.vector(answer), file.path(folder, "answer.bin"))
  paste(min(times), extra)
}

x <- matrix(rnorm(300), 60)
outcomes <- list(gaussian = x[, 1], binomial = 1 * (x[, 1] > 0), poisson = 1 * (x[, 1] > 0),
  cox = cbind(time = exp(x[, 1]), status = 1))
for (family in commandArgs(trailingOnly = TRUE)[-1]) {
  for (work in c("path", "cv", "cv")) solve(work, x, outcomes[[family]], c(0.5, 0.3), 1, family)
}
cat("glmnet", format(packageVersion("glmnet")), "\n")

loaded <- ""
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  request <- strsplit(line, "\t")[[1]]
  folder <- request[1]
  family <- request[6]
  if (folder != loaded) {
    y <- read_doubles(folder, "y.bin")
    if (family == "cox") y <- matrix(y, ncol = 2, byrow = TRUE, dimnames = dimnames(outcomes$cox))
    x <- read_doubles(folder, "X-by-column.bin")
    dim(x) <- c(NROW(y), length(x) / NROW(y))
    loaded <- folder
    gc()
  }
  unlink(file.path(folder, "in-time"))
  lams <- read_doubles(folder, "lams.bin")
  limit <- as.numeric(request[5])
  ratio <- as.numeric(request[3])
  job <- parallel::mcparallel(measure(request[2], lams, ratio, limit, folder, family))
  reply <- parallel::mccollect(job, wait = FALSE, timeout = limit)
  if (is.null(reply)) {
    if (!file.exists(file.path(folder, "in-time"))) tools::pskill(job$pid, tools::SIGKILL)
    reply <- suppressWarnings(parallel::mccollect(job))
  }
  reply <- reply[[1]]
  cat(if (is.null(reply)) "stopped" else if (inherits(reply, "try-error")) "failed" else reply, "\n")
}

# Runs a source while R starts, so that `scan()` and `readLines()` find the input on the console.
# R has not yet attached its usual packages, nor turned its compiler on.
invisible(.First.sys())
invisible(compiler::enableJIT(3))
options(width = 10000)
source(Sys.getenv("CADDIE_SOURCE"), print.eval = TRUE)
base::quit()
